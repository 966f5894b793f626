import { execFileSync } from 'node:child_process';
import axe from 'axe-core';
import { type Browser, type BrowserContextOptions, chromium, type Locator, type Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import type { Needs } from './needs.ts';

export const needsChromium: Needs = { Chromium: ['chromium', '--version'] };

interface VisitOptions extends BrowserContextOptions {
  /** Console errors that the test causes on purpose. */
  expectedErrors?: RegExp;
  /** True for a test that goes to other origins on purpose. */
  mayLeave?: boolean;
}

/**
 * One Chromium for a suite. Returns how to open a URL in a fresh profile. The test fails if the page
 * logs an error, which a breach of its content security policy does too, or asks another host for anything.
 */
export function sharedBrowser(): (url: string, options?: VisitOptions) => Promise<Page> {
  let browser: Browser;
  beforeAll(async () => {
    const executablePath = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
    browser = await chromium.launch({ executablePath });
  });
  afterAll(() => browser?.close());

  return async (url, { expectedErrors, mayLeave, ...options } = {}) => {
    const { origin } = new URL(url);
    const page = await browser.newPage({ baseURL: origin, ...options });
    const faults: string[] = [];
    page.on('pageerror', (error) => faults.push(String(error)));
    page.on('console', (message) => {
      if (message.type() === 'error' && !expectedErrors?.test(message.text())) faults.push(message.text());
    });
    page.on('request', (request) => {
      if (!mayLeave && new URL(request.url()).origin !== origin) faults.push(`It asked for ${request.url()}`);
    });
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}

export const button = (within: Page | Locator, name: string): Locator =>
  within.getByRole('button', { name, exact: true });
export const link = (within: Page | Locator, name: string): Locator =>
  within.getByRole('link', { name, exact: true });
export const card = (page: Page, name: string): Locator => page.getByRole('region', { name, exact: true });
export const row = (page: Page, text: string): Locator => page.getByRole('row').filter({ hasText: text });

/** Waits for an element's text, as in `await textOf(row).toContain('Active')`. */
export const textOf = (element: Locator) => expect.poll(() => element.innerText());

/** Replaces the editor's code, as a paste would. */
export async function writeCode(page: Page, code: string): Promise<void> {
  await page.getByLabel('Source code').press('ControlOrMeta+a');
  await page.keyboard.insertText(code);
}

/** Fails on every violation, however minor. */
export async function expectAccessible(page: Page): Promise<void> {
  await page.evaluate(`window.axe ? 0 : void (() => { ${axe.source} })()`);
  const { violations } = await page.evaluate<axe.AxeResults>(`axe.run({ resultTypes: ['violations'] })`);
  expect(
    violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}: ${node.failureSummary}`)),
  ).toEqual([]);
}
