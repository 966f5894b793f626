import { AsyncLocalStorage } from 'node:async_hooks';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type axe from 'axe-core';
import { type Browser, type BrowserContextOptions, chromium, type Locator, type Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, vi } from 'vitest';
import type { Needs } from './needs.ts';

/** The headless shell is the same engine without a window, which the whole browser would build for each profile. */
const [executablePath] = spawnSync('which', ['chromium-headless-shell', 'chromium'], {
  encoding: 'utf8',
}).stdout.split('\n');

export const needsChromium: Needs = { Chromium: [executablePath || 'chromium', '--version'] };

interface VisitOptions extends BrowserContextOptions {
  /** Console errors that the test causes on purpose. */
  expectedErrors?: RegExp;
  /** True for a test that goes to other origins on purpose. */
  mayLeave?: boolean;
}

const flags = [
  '--disable-gpu',
  '--disable-software-rasterizer',
  // No page lives long enough to repay the optimising compilers.
  '--js-flags=--max-opt=1',
];

/**
 * One Chromium for a suite. Returns how to open a URL in a fresh profile. The test fails if the page
 * logs an error, which a breach of its content security policy does too, or asks another host for anything.
 */
export function sharedBrowser(): (url: string, options?: VisitOptions) => Promise<Page> {
  let browser: Browser;
  let storages: AsyncLocalStorage<unknown>[] = [];
  beforeAll(async () => {
    const run = vi.spyOn(AsyncLocalStorage.prototype, 'run');
    browser = await chromium.launch({ executablePath, args: flags });
    storages = [...run.mock.contexts];
    run.mockRestore();
  });
  afterAll(async () => {
    await browser?.close();
    // Until Playwright next uses it. It would slow down every promise of the files that this worker runs later.
    for (const storage of storages) storage.disable();
  });

  return async (url, { expectedErrors, mayLeave, ...options } = {}) => {
    const { origin } = new URL(url);
    // A spinner would keep the processor drawing.
    const profile = await browser.newContext({ baseURL: origin, reducedMotion: 'reduce', ...options });
    const faults: string[] = [];
    profile.on('weberror', (fault) => faults.push(String(fault.error())));
    profile.on('console', (message) => {
      if (message.type() === 'error' && !expectedErrors?.test(message.text())) faults.push(message.text());
    });
    profile.on('request', (request) => {
      if (!mayLeave && new URL(request.url()).origin !== origin) faults.push(`It asked for ${request.url()}`);
    });
    onTestFinished(async () => {
      await profile.close();
      expect(faults).toEqual([]);
    });
    const page = await profile.newPage();
    await page.goto(url);
    return page;
  };
}

/** Opens a path in another tab of the same profile. It shares `localStorage`, and is watched for the same faults. */
export async function anotherTab(page: Page, path: string): Promise<Page> {
  const tab = await page.context().newPage();
  await tab.goto(path);
  return tab;
}

export const button = (within: Page | Locator, name: string): Locator =>
  within.getByRole('button', { name, exact: true });
export const link = (within: Page | Locator, name: string): Locator =>
  within.getByRole('link', { name, exact: true });
export const card = (page: Page, name: string): Locator => page.getByRole('region', { name, exact: true });
export const row = (page: Page, text: string): Locator => page.getByRole('row').filter({ hasText: text });

/** Waits for an element's text, as in `await textOf(row).toContain('Active')`. */
export const textOf = (element: Locator) => expect.poll(() => element.innerText());

/** Makes the page ask for everything again, as it does when its tab is shown. It saves waiting for a poll. */
export const refresh = (page: Page) =>
  page.evaluate(`document.dispatchEvent(new Event('visibilitychange', { bubbles: true }))`);

/** Replaces the editor's code, as a paste would. */
export async function writeCode(page: Page, code: string): Promise<void> {
  await page.getByLabel('Source code').press('ControlOrMeta+a');
  await page.keyboard.insertText(code);
}

const axeSource = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

/** Fails on every violation, however minor. */
export async function expectAccessible(page: Page): Promise<void> {
  if (!(await page.evaluate(`'axe' in window`))) await page.evaluate(`void (() => { ${axeSource} })()`);
  // Text that is fading in would lack contrast.
  await page.evaluate('for (const animation of document.getAnimations()) animation.finish()');
  // Finding each node's selector is costly, and so is handing back the results that passed.
  const options = `{ resultTypes: ['violations'], selectors: false }`;
  const { violations } = await page.evaluate<axe.AxeResults>(
    `axe.run(${options}).then(({ violations }) => ({ violations }))`,
  );
  expect(
    violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}: ${node.failureSummary}`)),
  ).toEqual([]);
}
