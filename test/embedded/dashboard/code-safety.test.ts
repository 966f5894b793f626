import { randomBytes } from 'node:crypto';
import { utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from 'playwright-core';
import { expect, test } from 'vitest';
import * as op from '../../generated/operations.ts';
import { answering, call } from '../../support/api.ts';
import { temporaryDirectory } from '../../support/backend.ts';
import {
  button,
  card,
  expectAccessible,
  link,
  needsChromium,
  row,
  textOf,
  writeCode,
} from '../../support/browser.ts';
import { zipped } from '../../support/builds.ts';
import { sharedDashboard, zipFile } from '../../support/dashboard.ts';
import { hold } from '../../support/held-requests.ts';
import { suiteNeeding } from '../../support/needs.ts';

const zipAnswering = (word: string, more = {}) => zipped({ 'index.js': answering(`'${word}'`), ...more });
const editor = (page: Page) => page.getByLabel('Source code');
const lostRequests = { expectedErrors: /Failed to load resource/ };

suiteNeeding('deploys and typed code in the dashboard', needsChromium, () => {
  const { server, open, openFunction } = sharedDashboard();

  test('an upload that is cancelled part-way is cut off, in the dialog and on New function', async () => {
    const { page, url } = await openFunction('hasty');
    const large = zipFile(zipAnswering('zipped', { ballast: randomBytes(2_000_000).toString('base64') }));
    const network = await page.context().newCDPSession(page);
    await network.send('Network.emulateNetworkConditions', {
      offline: false,
      latency: 0,
      downloadThroughput: -1,
      uploadThroughput: 50_000,
    });

    async function cancelPartWay(): Promise<void> {
      await page.getByLabel('Zip file').setInputFiles(large);
      await button(page, 'Deploy').last().click();
      await textOf(page.locator('.upload-progress')).toMatch(/^[1-9]\d?%$/);
      const cutOff = page.waitForEvent('requestfailed', (request) => request.url().endsWith('/uploads'));
      await button(page, 'Cancel').click();
      expect((await cutOff).failure()?.errorText).toBe('net::ERR_ABORTED');
    }

    await button(page, 'Upload zip').click();
    await cancelPartWay();
    await textOf(card(page, 'Messages')).toContain('Deploy a zip to hello: cancelled. Nothing was changed.');
    await button(page, 'Dismiss').click();
    await link(page, 'hasty').click();
    await link(page, 'New function').click();
    await button(page, 'Upload zip').click();
    await page.getByLabel('Name').fill('packed');
    await cancelPartWay();
    await textOf(card(page, 'Messages')).toContain('Create packed: cancelled.');
    expect(await server.admin.fn('hasty', 'packed')).toBeNull();
    expect((await call(url)).body).toBe('first');

    await page.getByLabel('Name').fill('hello');
    await button(page, 'Deploy').click();
    await textOf(page.locator('.field:has([aria-invalid=true])')).toMatch(/^Name.*already exists/s);

    await page.getByLabel('Name').fill('packed');
    await page.getByLabel('Zip file').setInputFiles(zipFile(zipAnswering('small')));
    await button(page, 'Deploy').click();
    await page.getByText('Serving revision 1').waitFor();
    expect(await card(page, 'Messages').innerText()).toBe('');
  });

  test('what was sent is said to go on, and its end leaves the user where they have gone', async () => {
    const { page, url } = await openFunction('restless');
    const [dialog, messages] = [page.getByRole('dialog'), card(page, 'Messages')];

    async function walkAway(
      operation: string,
      send: () => Promise<void>,
      leave: () => Promise<void>,
      outcome: string,
    ) {
      const held = await hold(page, operation);
      await send();
      await held.arrived;
      await page.getByText(/^Sent\. .* does not stop it\.$/).waitFor();
      await leave();
      await textOf(messages).toContain('already sent, so it goes on.');
      const address = page.url();
      held.release();
      await textOf(messages).toContain(outcome);
      expect(page.url()).toBe(address);
      await button(messages, 'Dismiss').click();
    }
    const close = () => button(dialog, 'Close').click();

    await writeCode(page, answering(`'second'`));
    await walkAway(
      'Deploy',
      () => button(page, 'Deploy').click(),
      () => link(page, 'Revisions').click(),
      'Revision 2 of hello gets the calls now.',
    );
    await button(page, 'Roll back to revision 1').click();
    await walkAway(
      'RollbackFunction',
      () => button(dialog, 'Roll back').click(),
      close,
      'Revision 1 of hello gets the calls now.',
    );

    // The changes that were deployed are no draft any more.
    await link(page, 'Code').click();
    await textOf(editor(page)).toBe(answering(`'first'`));
    await writeCode(page, answering(`'third'`));
    await button(page, 'Deploy as canary').click();
    await walkAway(
      'Deploy',
      () => button(dialog, 'Start canary').click(),
      close,
      'Revision 3 of hello gets 10% of the calls.',
    );
    await button(page, 'Upload zip').click();
    await page.getByLabel('Zip file').setInputFiles(zipFile(zipAnswering('zipped')));
    await walkAway(
      'Deploy',
      () => button(dialog, 'Deploy').click(),
      close,
      'Revision 4 of hello gets the calls now.',
    );
    expect((await call(url)).body).toBe('zipped');

    await link(page, 'restless').click();
    await link(page, 'New function').click();
    await page.getByLabel('Name').fill('late');
    await walkAway(
      'CreateFunction',
      () => button(page, 'Deploy').click(),
      () => link(page, 'restless').click(),
      'Revision 1 of late gets the calls now.',
    );
  });

  test('a zip that was replaced on disk can be chosen again, and a lost answer is not called a failure', async () => {
    await server.admin.onboard('fickle');
    const { url } = await server.admin.deploy({ namespace: 'fickle', name: 'hello', code: answering('1') });
    const page = await open('/tenants/fickle/functions/hello', lostRequests);
    const dialog = page.getByRole('dialog');
    const path = join(temporaryDirectory(), 'code.zip');
    writeFileSync(path, zipFile(zipAnswering('old')).buffer);
    utimesSync(path, 1e9, 1e9);
    await button(page, 'Upload zip').click();
    await page.getByLabel('Zip file').setInputFiles(path);
    await page.route('**/uploads', (route) => route.abort(), { times: 1 });
    await button(dialog, 'Deploy').click();
    await textOf(dialog.getByRole('alert')).toBe('The upload was cut off. Nothing was deployed.');

    writeFileSync(path, zipFile(zipAnswering('replaced')).buffer);
    await button(dialog, 'Deploy').click();
    await textOf(dialog.getByRole('alert')).toBe(
      'code.zip has changed or moved since you chose it. Choose it again.',
    );

    await page.getByLabel('Zip file').setInputFiles(path);
    await page.route('**/graphql', async (route) => {
      if (!route.request().postData()?.includes('mutation Deploy')) return route.fallback();
      await route.fetch();
      await route.abort();
    });
    await button(dialog, 'Deploy').click();
    await textOf(dialog.getByRole('alert')).toContain('may or may not have been done');
    await page.getByText('Serving revision 2').waitFor();
    expect((await call(url)).body).toBe('replaced');
  });

  test('New function keeps what was typed, for its author alone, until it is deployed or discarded', async () => {
    await server.admin.onboard('typist');
    const own = await server.admin.withNewToken('typist');
    const page = await open('/tenants/typist', {}, own.token);
    await link(page, 'New function').click();
    await writeCode(page, answering(`'mine'`));
    await page.getByLabel('Name').fill('kept');
    await page.getByLabel('Language').selectOption('Python');
    await page.goBack();
    await link(page, 'New function').click();
    await page.reload();
    await textOf(editor(page)).toBe(answering(`'mine'`));
    expect(await page.getByLabel('Name').inputValue()).toBe('kept');

    const followLink = (token: string) => page.goto(`/tenants/typist/new-function#token=${token}`);
    await followLink(server.admin.token);
    await textOf(editor(page)).toContain('greeting');
    await followLink(own.token);
    await textOf(editor(page)).toBe(answering(`'mine'`));

    await button(page, 'Discard your code').click();
    await button(page.getByRole('dialog'), 'Discard').click();
    await textOf(editor(page)).toContain('def main');
    await page.getByLabel('Language').selectOption('Node.js');
    await button(page, 'Deploy').click();
    await page.getByText('Serving revision 1').waitFor();
    await page.goBack();
    await expect.poll(() => page.getByLabel('Name').inputValue()).toBe('');
  });

  test("the editor's changes outlast a bad link, other people's deploys, a deletion and a namesake, and replace none unasked", async () => {
    await server.admin.onboard('shared');
    const fn = { namespace: 'shared', name: 'hello' };
    const { url } = await server.admin.deploy({ ...fn, code: answering('1') });
    const page = await open('/tenants/shared/functions/hello', lostRequests);
    const [source, mine] = [card(page, 'Source'), answering(`'mine'`)];
    await writeCode(page, mine);
    await page.goto(`${page.url()}#token=tnt_outdated`);
    await textOf(page.getByRole('alert')).toContain('still signed in');
    const held = await hold(page, 'Deploy');
    await button(page, 'Deploy').click();
    await held.arrived;
    await server.admin.change(op.UpdateFunctionDocument, { ...fn, code: answering(`'theirs'`) });
    held.release();
    await textOf(source).toContain('has moved to revision 2');
    await textOf(source.getByRole('deletion')).toContain('theirs');
    await textOf(source.getByRole('insertion')).toContain('mine');
    expect(await button(page, 'Deploy').isDisabled()).toBe(true);
    expect((await call(url)).body).toBe('theirs');
    await expectAccessible(page);

    await server.admin.change(op.UpdateFunctionDocument, { ...fn, ...zipAnswering('zipped') });
    await textOf(source).toMatch(/has moved to revision 3.*replaces all of its files/s);
    await textOf(editor(page)).toBe(mine);

    await server.admin.change(op.DeleteFunctionDocument, fn);
    await page.getByText('The function hello has been deleted').waitFor();
    await textOf(editor(page)).toBe(mine);

    await server.admin.deploy({ ...fn, code: answering(`'namesake'`) });
    await textOf(source).toContain('were for a function of this name that has been deleted');
    await button(source, 'Keep mine').click();
    await button(page, 'Deploy').click();
    await page.getByText('Serving revision 2').waitFor();
    expect((await call(url)).body).toBe('mine');
  });

  test('a deploy or a save that is on its way leaves alone a function that has taken the name', async () => {
    const { page, fn, url } = await openFunction('twins');
    async function replaceDuring(operation: string, send: Locator): Promise<void> {
      const held = await hold(page, operation);
      await send.click();
      await held.arrived;
      await server.admin.change(op.DeleteFunctionDocument, fn);
      await server.admin.deploy({ ...fn, code: answering(`'namesake'`) });
      held.release();
      await textOf(card(page, 'Messages')).toContain('has been deleted and created again');
      await button(page, 'Dismiss').click();
    }

    await writeCode(page, answering(`'mine'`));
    await replaceDuring('Deploy', button(page, 'Deploy'));
    await textOf(editor(page)).toBe(answering(`'mine'`));
    expect((await call(url)).body).toBe('namesake');

    await link(page, 'Settings').click();
    await card(page, 'Route').getByLabel('Public').uncheck();
    await replaceDuring('UpdateFunction', button(card(page, 'Route'), 'Save'));
    expect((await call(url)).body).toBe('namesake');
  });

  test("beside a canary, the settings show the revision that a change is made to, and rows keep the keyboard's place", async () => {
    const { page, fn } = await openFunction('trying', '/settings');
    const code = `exports.other = async () => ({ status: 200, body: 'other' });`;
    const canary = { ...fn, code, entrypoint: 'index.other', canary: { percent: 10 } };
    await server.admin.change(op.UpdateFunctionDocument, canary);
    await textOf(card(page, 'Runtime')).toContain('the settings of the canary, revision 2');
    expect(await page.getByLabel('Entrypoint').inputValue()).toBe('index.other');

    await button(page, 'Add variable').press('Enter');
    await page.keyboard.type('TYPED');
    expect(await page.getByLabel('Name of variable 1').inputValue()).toBe('TYPED');
    await button(page, 'Remove variable 1').press('Enter');
    await textOf(page.locator(':focus')).toBe('Add variable');
  });

  test('closing the tab or signing out asks first while it holds code, whose CRLF is kept', async () => {
    const code = `${answering(`'first'`)}\r\n// one\r\n`;
    const { page, fn } = await openFunction('wary', '', { code });
    async function declined(act: () => Promise<void>): Promise<string> {
      const asked = page.waitForEvent('dialog').then(async (dialog) => {
        await dialog.dismiss();
        return `${dialog.type()} ${dialog.message()}`;
      });
      await act();
      return asked;
    }

    await editor(page).press('ControlOrMeta+End');
    await page.keyboard.type('// two');
    await link(page, 'wary').click();
    await textOf(row(page, 'hello')).toContain('Undeployed changes');
    expect(await declined(() => page.close({ runBeforeUnload: true }))).toContain('beforeunload');
    expect(await declined(() => button(page, 'Sign out').click())).toContain('code for wary/hello?');

    await link(page, 'hello').click();
    await button(page, 'Deploy').click();
    await page.getByText('Serving revision 2').waitFor();
    const read = `{ function(namespace: "wary", name: "${fn.name}") { code } }`;
    expect(await server.admin.send(read)).toEqual({ code: `${code}// two` });
    await button(page, 'Upload zip').waitFor();
    page.on('dialog', (dialog) => void dialog.dismiss());
    await page.close({ runBeforeUnload: true });
    await expect.poll(() => page.isClosed()).toBe(true);
  });

  test('the invoke panel keeps its input but stores no credential, and links to the lines of its call', async () => {
    const code = answering(`(console.log('called'), 'answered')`);
    const { page } = await openFunction('caller', '', { code });
    const [headers, body] = [
      page.getByLabel('Headers', { exact: true }),
      page.getByLabel('Body', { exact: true }),
    ];
    let sourceReads = 0;
    await textOf(editor(page)).toBe(code);
    page.on('request', (request) => {
      if (request.postData()?.includes('query FunctionSource')) sourceReads++;
    });
    await page.getByLabel('Method').selectOption('POST');
    await body.fill('{"a":1}');
    await headers.fill('nameless');
    await button(page, 'Invoke').click();
    await textOf(page.locator('.field:has([aria-invalid=true])')).toMatch(/^Headers.*Name: value/s);
    await headers.fill('X-Plain: kept\nX-Api-Key: hunter2');
    await button(page, 'Invoke').click();
    await textOf(page.getByLabel('Response body')).toBe('answered');
    expect(sourceReads).toBe(0);
    await link(page, 'Logs of this call').click();
    await page.waitForURL(/\/logs\?request=/);
    await textOf(page.getByLabel('Log lines')).toContain('called');

    await link(page, 'Code').click();
    expect(await headers.inputValue()).toBe('X-Plain: kept\nX-Api-Key: hunter2');
    expect(await page.evaluate('JSON.stringify([sessionStorage, localStorage])')).not.toContain('hunter2');
    await page.reload();
    expect(await body.inputValue()).toBe('{"a":1}');
    expect(await headers.inputValue()).toBe('X-Plain: kept\nX-Api-Key: ');
  });
});
