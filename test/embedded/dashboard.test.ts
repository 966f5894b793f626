import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { adminToken } from '../support/backend.ts';
import {
  button,
  card,
  expectAccessible,
  link,
  needsChromium,
  row,
  sharedBrowser,
  textOf,
  writeCode,
} from '../support/browser.ts';
import { builtBy, zipped } from '../support/builds.ts';
import { startBuiltServer } from '../support/built-server.ts';
import { startGate } from '../support/gate.ts';
import { suiteNeeding } from '../support/needs.ts';
import { sharedServer, startServer } from '../support/server.ts';
import { freePorts } from '../support/tools.ts';

const markup = '<img src=x onerror=alert(1)>';
const failingToLoad = `throw new Error('no database\\n${markup}');`;
const zipFile = ({ archiveBase64 }) => ({
  name: 'code.zip',
  mimeType: 'application/zip',
  buffer: Buffer.from(archiveBase64, 'base64'),
});
const brokenTenants = new Set<string>();
const billing = {
  name: 'billing',
  async add({ name }) {
    if (brokenTenants.has(name)) throw new Error(`The ledger refused ${markup}`);
  },
  async resync() {},
  async remove() {},
};

suiteNeeding('the dashboard', needsChromium, () => {
  const server = sharedServer({ subscribers: [billing] });
  const visit = sharedBrowser();
  const open = (path: string, options = {}, token = adminToken) =>
    visit(`${server.admin.url}${path}#token=${token}`, options);

  test("the banner's link signs the admin in, and the token stays out of the address and the log", async () => {
    const built = await startBuiltServer({ TENANTRY_ADMIN_TOKEN: '' });
    const page = await visit(/Dashboard +(\S+)/.exec(built.stdout)[1]);
    await page.getByText('No tenants yet').waitFor();
    expect(page.url()).toBe(`${built.admin.url}/`);
    expect(built.stderr).not.toContain(built.admin.token);

    await page.reload();
    await button(page, 'Sign out').click();
    await page.reload();
    await page.getByLabel('Token').waitFor();
    await expectAccessible(page);
  });

  test('a tenant is onboarded by keyboard, and turns active with no reload', async () => {
    const page = await open('/');
    const dialog = page.getByRole('dialog');
    await button(page, 'Onboard tenant').press('Enter');
    await page.keyboard.type('Not valid\n');
    await dialog.getByRole('alert').waitFor();
    expect(await dialog.getByRole('textbox', { name: 'Name' }).getAttribute('aria-invalid')).toBe('true');

    await page.keyboard.press('ControlOrMeta+a');
    await page.keyboard.type('acme\n');
    await textOf(dialog).toMatch(/ready for its first function.*provisioner\s+[\d.]+ m?s/s);
    await page.keyboard.press('Escape');
    await textOf(row(page, 'acme')).toContain('Active');
    await textOf(page.getByRole('button', { name: /^Active/ })).toMatch(/\s1$/);
    await expectAccessible(page);
  });

  test("a retired tenant's name is onboarded only on purpose, and its page says when it is purged", async () => {
    const { name } = await server.admin.onboard('former');
    await server.admin.change(op.RetireTenantDocument, { name, purgeAfterSeconds: 86_400, wait: true });
    await (await open('/tenants/former')).getByText('until they are purged at').waitFor();

    const page = await open('/');
    const dialog = page.getByRole('dialog');
    await button(page, 'Onboard tenant').press('Enter');
    await page.keyboard.type('former\n');
    await textOf(dialog.getByRole('alert')).toContain('a retired tenant whose data is kept');
    await dialog.getByLabel('The name exists already').check();
    await button(dialog, 'Onboard').click();
    await textOf(dialog).toContain('ready for its first function');
  });

  test('a failing part shows its cause as text, counts down, and can be retried', async () => {
    brokenTenants.add('flaky');
    await server.admin.change(op.OnboardTenantDocument, { name: 'flaky', wait: true });
    const page = await open('/?phase=failed', { colorScheme: 'dark' });
    await link(page, 'flaky').click();
    const parts = card(page, 'Parts');
    await textOf(parts).toContain(`The ledger refused ${markup}`);
    await textOf(parts).toMatch(/next in \d+ s/);
    await expectAccessible(page);

    const retried = page.waitForResponse((response) =>
      response.request().postData()?.includes('resyncTenant'),
    );
    await button(page, 'Retry now').click();
    expect(await (await retried).json()).toEqual({ data: { resyncTenant: { userErrors: [] } } });
    brokenTenants.clear();
    await server.admin.change(op.ResyncTenantDocument, { name: 'flaky' });
    await textOf(card(page, 'Timeline')).toMatch(/Active.*Failed/s);
  });

  test('a function is written, checked, deployed, invoked, changed and rolled back', async () => {
    await server.admin.onboard('writer');
    const page = await open('/tenants/writer');
    await link(page, 'Write the first one').click();
    await writeCode(page, 'const = 1;');
    await page.locator('.cm-lint-marker-error').waitFor();
    await writeCode(page, answering(`(console.log('said ${markup}'), 'first')`));
    await page.getByLabel('Name').fill('hello');
    await page.getByLabel('Public').check();
    await button(page, 'Deploy').click();

    await button(page, 'Invoke').click();
    await textOf(page.getByLabel('Response body')).toBe('first');
    await textOf(page.getByLabel('Log lines')).toContain(`said ${markup}`);
    await expectAccessible(page);

    await writeCode(page, answering(`'second'`));
    await page.reload();
    await textOf(page.getByLabel('Source code')).toContain('second');
    await page.getByLabel('Source code').press('ControlOrMeta+s');
    await page.getByText('Serving revision 2').waitFor();
    const url = `${server.routerUrl}/writer/hello`;
    expect((await call(url)).body).toBe('second');
    await link(page, `http://writer.localhost:${new URL(url).port}/hello`).waitFor();

    await link(page, 'Activity').click();
    await page.getByRole('img', { name: /Calls 2, Errors 0/ }).waitFor();
    await link(page, 'Revisions').click();
    await button(page, 'Roll back to revision 1').click();
    await button(page.getByRole('dialog'), 'Roll back').click();
    await textOf(row(page, 'Revision 1')).toMatch(/Serving\s+1\s+0/);
    expect((await call(url)).body).toBe('first');
  });

  test('a zip is uploaded, and its build is shown', async () => {
    await server.admin.onboard('builder');
    const page = await open('/tenants/builder/new-function');
    await button(page, 'Upload zip').click();
    await page.getByLabel('Zip file').setInputFiles(zipFile(builtBy('', answering(`'built'`))));
    await page.getByLabel('Name').fill('packed');
    await button(page, 'Deploy').click();
    await textOf(card(page, 'Build')).toMatch(/Succeeded.*node build\.js/s);
    await button(page, 'Invoke').click();
    await textOf(page.getByLabel('Response body')).toBe('built');
  });

  test('a style is chosen for a new function, and shown on its page', async () => {
    await server.admin.onboard('stylist');
    const page = await open('/tenants/stylist/new-function');
    await button(page, 'Upload zip').click();
    const code = 'export default (request) => new Response(new URL(request.url).pathname);';
    await page.getByLabel('Zip file').setInputFiles(zipFile(zipped({ 'index.mjs': code })));
    await page.getByLabel('Name').fill('paths');
    await page.getByLabel('Style').selectOption('Fetch handler');
    await page.getByLabel('Public').check();
    await button(page, 'Deploy').click();
    await textOf(page.locator('.page-header')).toMatch(/Node\.js\s*Fetch handler/);
    expect((await call(`${server.routerUrl}/stylist/paths/a/b`)).body).toBe('/a/b');
  });

  /** Opens a page of a new tenant's one function, which answers `first`. */
  async function openFunction(namespace: string, section = '', input = {}) {
    await server.admin.onboard(namespace);
    const fn = { namespace, name: 'hello' };
    const { url } = await server.admin.deploy({ ...fn, code: answering(`'first'`), ...input });
    return { fn, url, page: await open(`/tenants/${namespace}/functions/hello${section}`) };
  }

  test('an answer that is no text is offered for download as it is', async () => {
    const code = 'module.exports = () => ({ status: 200, body: Buffer.from([255, 0, 128]) });';
    const { page } = await openFunction('binary', '', { code });
    await button(page, 'Invoke').click();
    const [download] = await Promise.all([page.waitForEvent('download'), link(page, 'Download it').click()]);
    expect(readFileSync(await download.path(), 'hex')).toBe('ff0080');
  });

  test('a new function that fails to load is not created, and its code stays in the editor', async () => {
    await server.admin.onboard('novice');
    const page = await open('/tenants/novice/new-function');
    await writeCode(page, failingToLoad);
    await page.getByLabel('Name').fill('hello');
    await button(page, 'Deploy').click();
    await textOf(page.getByRole('alert')).toMatch(/failed to load.*no database.*was not created/s);
    await textOf(page.getByRole('alert')).toContain(markup);
    await textOf(page.getByLabel('Source code')).toContain(failingToLoad);
    expect(await server.admin.fn('novice', 'hello')).toBeNull();

    await page.getByLabel('Skip the check').check();
    await button(page, 'Deploy').click();
    await page.getByRole('heading', { name: 'hello' }).waitFor();
  });

  test('a deploy that fails to load keeps its draft and the serving revision, unless it is forced', async () => {
    const gate = await startGate();
    const { page, url } = await openFunction('careful');
    const source = card(page, 'Source');
    await writeCode(page, `await fetch('${gate.url}'); ${failingToLoad} export default () => {};`);
    await button(page, 'Deploy').click();
    await textOf(source).toContain('Revision 2: checking');
    expect(await page.getByText('Serving revision 1').isVisible()).toBe(true);
    gate.open();
    await textOf(source.getByRole('alert')).toMatch(
      /Revision 2 failed to load.*Revision 1 is still serving/s,
    );
    await textOf(page.getByLabel('Source code')).toContain('no database');
    expect((await call(url)).body).toBe('first');
    await expectAccessible(page);

    await button(page, 'Deploy without the check').click();
    await expect.poll(async () => (await call(url)).status).toBe(502);
    await link(page, 'Revisions').click();
    await textOf(row(page, 'Revision 2')).toMatch(/Failed.*no database/s);
    await textOf(row(page, 'Revision 3')).toMatch(/Failed\s+Gets the calls/);
  });

  test('a zip or a rollback that fails to load says so in its dialog, where the check can be skipped', async () => {
    const { page, url } = await openFunction('zipper');
    const dialog = page.getByRole('dialog');
    const refused = /failed to load.*no database.*Revision 1 is still serving/s;
    await button(page, 'Upload zip').click();
    await dialog.getByLabel('Zip file').setInputFiles(zipFile(zipped({ 'index.js': failingToLoad })));
    await button(dialog, 'Deploy').click();
    await textOf(dialog.getByRole('alert')).toMatch(refused);
    await button(dialog, 'Cancel').click();

    await link(page, 'Revisions').click();
    await button(page, 'Roll back to revision 2').click();
    await button(dialog, 'Roll back').click();
    await textOf(dialog.getByRole('alert')).toMatch(refused);
    await dialog.getByLabel('Skip the check').check();
    await button(dialog, 'Roll back').click();
    await dialog.waitFor({ state: 'detached' });
    expect((await call(url)).status).toBe(502);
  });

  test('a canary is started from the editor, followed live, aborted, and promoted', async () => {
    const { page, url, fn } = await openFunction('miner');
    const [dialog, canary] = [page.getByRole('dialog'), card(page, 'Canary')];
    await writeCode(page, answering(`'second'`));
    await button(page, 'Deploy as canary').click();
    await dialog.getByLabel('Share of the calls').fill('25');
    await button(dialog, 'Start canary').click();
    await textOf(canary).toMatch(/Revision 2 gets 25% of the calls.*more than 10% of its calls/s);
    expect(await page.getByText('Serving revision 1').isVisible()).toBe(true);
    await server.admin.change(op.PromoteCanaryDocument, { ...fn, percent: 60 });
    await textOf(canary).toContain('gets 60%');
    await expectAccessible(page);
    await button(canary, 'Abort revision 2').click();
    await button(dialog, 'Abort').click();
    await canary.waitFor({ state: 'detached' });
    expect((await call(url)).body).toBe('first');

    await link(page, 'Revisions').click();
    const code = answering(`'third'`);
    await server.admin.change(op.UpdateFunctionDocument, { ...fn, code, canary: { percent: 5 } });
    await textOf(row(page, 'Revision 3')).toContain('Canary');
    await button(canary, 'Promote revision 3').click();
    await button(dialog, 'Promote').click();
    await textOf(row(page, 'Revision 3')).toContain('Serving');
    expect((await call(url)).body).toBe('third');
  });

  test('a function that only a shared route makes public shows that, and saves only what was changed', async () => {
    const { page, fn, url } = await openFunction('sharer', '/routes', { public: false });
    await server.admin.deploy({ ...fn, name: 'other', code: answering('2') });
    const functions = [
      { name: 'hello', weight: 90 },
      { name: 'other', weight: 10 },
    ];
    await server.admin.change(op.CreateHttpTriggerDocument, {
      ...fn,
      name: 'split',
      public: true,
      functions,
    });
    await textOf(row(page, '/sharer/split')).toMatch(/Public\s+90 of 100, shared with other/);
    await textOf(row(page, '/sharer/hello')).toMatch(/Private\s+All calls/);
    await textOf(page.locator('.page-header')).toMatch(/needs a token.*Public/s);
    expect(await link(page, url).count()).toBe(0);

    await link(page, 'Settings').click();
    await page.getByLabel('Timeout').fill('7');
    await page.getByLabel('POST').check();
    await page.getByLabel('POST').uncheck();
    await server.admin.change(op.UpdateFunctionDocument, { ...fn, idleSeconds: 33 });
    await expect.poll(() => page.getByLabel('Idle time').inputValue()).toBe('33');
    const saving = page.waitForRequest((request) => request.postData()?.includes('updateFunction'));
    await button(page, 'Save').click();
    expect((await saving).postDataJSON().variables.input).toEqual({ ...fn, timeoutSeconds: 7 });
    await page.getByText('Saved.').waitFor();

    const memory = page.getByLabel('Memory limit');
    const query = '{ function(namespace: "sharer", name: "hello") { memory } }';
    await memory.fill('256');
    await button(page, 'Save').click();
    await textOf(page.getByRole('alert')).toContain('Did you mean 256Mi?');
    expect(await memory.getAttribute('aria-invalid')).toBe('true');
    for (const [typed, stored] of [
      ['256Mi', '256Mi'],
      ['', null],
    ]) {
      await memory.fill(typed);
      await button(page, 'Save').click();
      await page.getByText('Saved.').waitFor();
      expect(await server.admin.send(query)).toEqual({ memory: stored });
      expect(await memory.inputValue()).toBe(typed);
    }
  });

  test('on a phone, a secret is set and given to a function, and a schedule is made', async () => {
    await server.admin.onboard('mobile');
    await server.admin.deploy({ namespace: 'mobile', name: 'job', code: answering('1') });
    const page = await open('/tenants/mobile/secrets', { viewport: { width: 375, height: 700 } });
    const dialog = page.getByRole('dialog');
    await button(page, 'Set secret').click();
    for (const [label, text] of Object.entries({ Name: 'database', Key: 'password', Value: 'hunter2' }))
      await dialog.getByLabel(label).fill(text);
    await button(dialog, 'Save').click();
    await textOf(row(page, 'database')).toContain('password');

    await link(page, 'Schedules').click();
    await button(page, 'New schedule').click();
    await dialog.getByLabel('Name').fill('yearly');
    await dialog.getByLabel('Function').selectOption('job');
    await dialog.getByLabel('Schedule').fill('0 12 * * ? *');
    await textOf(dialog).toMatch(/Next runs:(\s*[^\n]*:12[^\n]*){3}/);
    await dialog.getByLabel('Schedule').fill('@yearly');
    await dialog.getByLabel('Attempts').fill('2');
    await button(dialog, 'Create').click();
    await textOf(row(page, 'yearly')).toContain('@yearly');
    const yearly = { namespace: 'mobile', name: 'yearly' };
    const saved = await server.admin.change(op.UpdateTimeTriggerDocument, { ...yearly, cron: '@every 1s' });
    expect(saved.timeTrigger.maxAttempts).toBe(2);
    await button(page, 'History of yearly').click();
    await textOf(dialog).toContain('Succeeded');
    await button(dialog, 'Close').click();
    await server.admin.change(op.UpdateTimeTriggerDocument, { ...yearly, cron: '@yearly' });
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(375);

    await link(page, 'job').click();
    await page.getByRole('heading', { name: 'job' }).waitFor();
    await link(page, 'Settings').click();
    await page.getByLabel('database').check();
    await button(page, 'Save').click();
    await page.getByText('Saved.').waitFor();
    const read = await server.admin.send('{ function(namespace: "mobile", name: "job") { secrets } }');
    expect(read).toEqual({ secrets: ['database'] });
  });

  test('a tenant is suspended, and purged only once its name is typed', async () => {
    await server.admin.onboard('doomed');
    const page = await open('/tenants/doomed/settings');
    const dialog = page.getByRole('dialog');
    await button(page, 'Suspend doomed').click();
    await button(dialog, 'Suspend').click();
    await page.getByText('This tenant is suspended').waitFor();

    await button(page, 'Retire').click();
    await dialog.getByLabel('Purge its data').check();
    await dialog.getByLabel('Type doomed to confirm').fill('doome');
    expect(await button(dialog, 'Purge').isDisabled()).toBe(true);
    await page.keyboard.type('d\n');
    await page.getByRole('heading', { name: 'Tenants' }).waitFor();
    await expect.poll(async () => (await server.admin.tenant('doomed'))?.phase ?? 'REMOVED').toBe('REMOVED');
  });

  test('the timeline says who did what, and keeps its older entries as new ones come', async () => {
    await server.admin.onboard('storied');
    const { created } = await server.admin.change(op.CreateAdminTokenDocument, { name: 'alice' });
    const alice = server.admin.as(created.secret);
    for (let pods = 1; pods <= 20; pods++) {
      const quota = [{ resource: 'pods', limit: String(pods) }];
      await alice.change(op.UpdateTenantQuotaDocument, { name: 'storied', quota });
    }
    const page = await open('/tenants/storied');
    const timeline = card(page, 'Timeline');
    const entries = timeline.getByRole('listitem');
    await textOf(entries.first()).toMatch(/^Quota changed.*pods: 19 to 20\s+By admin:alice$/s);
    expect(await entries.count()).toBe(20);
    await expectAccessible(page);

    await button(timeline, 'Show older entries').click();
    await textOf(entries.last()).toContain('Discovered');
    await server.admin.change(op.SuspendTenantDocument, { name: 'storied' });
    await textOf(entries.first()).toMatch(/^Suspended.*By admin$/s);
    expect([await entries.count(), await timeline.getByRole('button').count()]).toEqual([24, 0]);
  });

  test('while the history store is away, each page says so in place of what it lacks', async () => {
    const away = await startServer();
    await away.admin.onboard('acme');
    await away.admin.deploy({ namespace: 'acme', name: 'hello', code: answering('console.log("called")') });
    const [port] = await freePorts(1);
    await away.restart({ TENANTRY_DATABASE_URL: `postgres://tenantry@127.0.0.1:${port}/tenantry` });
    const unavailable = 'The history is unavailable';

    const page = await visit(`${away.admin.url}/#token=${adminToken}`);
    await link(page, 'acme').click();
    for (const title of ['Traffic', 'Timeline']) await textOf(card(page, title)).toContain(unavailable);
    await textOf(card(page, 'Quota')).toMatch(/Functions.*does not enforce: CPU limits/s);

    await link(page, 'hello').click();
    await textOf(page.getByLabel('Log lines')).toContain('Earlier lines cannot be read');
    await button(page, 'Invoke').click();
    await textOf(page.getByLabel('Log lines')).toContain('called');
    await link(page, 'Activity').click();
    await textOf(card(page, 'Traffic and recent calls')).toContain(unavailable);
    await textOf(card(page, 'Instances')).toContain('Calls in flight');
    await link(page, 'Revisions').click();
    await textOf(card(page, 'Revisions')).toContain(unavailable);
    await textOf(row(page, 'Revision 1')).toContain('Serving');
  });

  test('a tenant signs in with a token, sees only its own, and is signed out when that is revoked', async () => {
    await Promise.all([server.admin.onboard('mine'), server.admin.onboard('theirs')]);
    await server.admin.deploy({ namespace: 'mine', name: 'report', code: answering('1') });
    const admin = await open('/tenants/mine/tokens');
    await button(admin, 'New token').click();
    await admin.getByLabel('Name').fill('auditor');
    await admin.getByRole('radio', { name: /^Read/ }).check();
    await button(admin, 'Create').click();
    const secret = await admin.getByRole('dialog').getByText(/^tnt_/).innerText();
    await button(admin, 'Done').click();

    const page = await visit(`${server.admin.url}/tenants/theirs`, { expectedErrors: /status of 401/ });
    await page.getByLabel('Token').fill('tnt_mistyped');
    await button(page, 'Sign in').click();
    await textOf(page.getByRole('alert')).toContain('not valid');
    await page.getByLabel('Token').fill(secret);
    await button(page, 'Sign in').click();
    await page.getByText('There is no tenant named theirs').waitFor();
    await link(page, 'Back to the start').click();
    await link(page, 'report').click();
    await textOf(card(page, 'Invoke')).toContain('can read, but not call');
    expect(await page.getByRole('button', { name: /Deploy|Upload|Invoke/ }).count()).toBe(0);

    await button(admin, 'Revoke auditor').click();
    await button(admin.getByRole('dialog'), 'Revoke').click();
    await page.getByText('You were signed out').waitFor();
  });

  test('a token that can only call is made for named functions, and is shown nothing', async () => {
    await server.admin.onboard('shop');
    const admin = await open('/tenants/shop/tokens');
    await button(admin, 'New token').click();
    await admin.getByLabel('Name').fill('till');
    await admin.getByRole('radio', { name: /^Call/ }).check();
    await admin.getByLabel('Only these functions').fill('orders quote,');
    await button(admin, 'Create').click();
    const secret = await admin.getByRole('dialog').getByText(/^tnt_/).innerText();
    await button(admin, 'Done').click();
    await textOf(row(admin, 'till')).toMatch(/Call\s+orders, quote/);

    const page = await open('/', {}, secret);
    await page.getByText('This token can only call functions').waitFor();
  });

  test('without a sandbox, a tenant is told why it cannot deploy, and is not offered to', async () => {
    const { admin } = await startServer({ lacksSandbox: true });
    await admin.onboard('acme');
    await admin.deploy({ namespace: 'acme', name: 'report', code: answering('1') });
    const page = await visit(`${admin.url}/#token=${(await admin.withNewToken('acme')).token}`);
    await page.getByText(/^Only an admin may deploy code.*sandbox/).waitFor();
    await link(page, 'report').waitFor();
    expect(await link(page, 'New function').count()).toBe(0);
    await link(page, 'report').click();
    await button(page, 'Invoke').waitFor();
    expect(await page.getByRole('button', { name: /Deploy|Upload/ }).count()).toBe(0);
  });

  test('a long fleet draws only the rows in view, and can be scrolled and searched', async () => {
    const tenants = Array.from({ length: 120 }, (_, index) => ({ name: `many-${1000 + index}` }));
    await server.admin.change(op.OnboardTenantsDocument, { tenants, wait: true });
    const page = await open('/?search=many');
    await page.getByText('Showing 120 of').waitFor();
    expect(await page.getByRole('row').count()).toBeLessThan(40);
    await page.getByLabel('Table of tenants').press('End');
    await link(page, 'many-1119').waitFor();

    await page.keyboard.press('/');
    await page.getByLabel('Search tenants').press('End');
    await page.keyboard.type('-105');
    await page.getByText('Showing 10 of').waitFor();
    expect(new URL(page.url()).search).toBe('?search=many-105');
  });

  test('it says that it is reconnecting while the server restarts, and then is live again', async () => {
    await server.admin.onboard('steady');
    await server.admin.deploy({ namespace: 'steady', name: 'before', code: answering('1') });
    const page = await open('/tenants/steady', {
      expectedErrors: /ERR_CONNECTION_|ERR_EMPTY_RESPONSE|WebSocket connection|status of 503/,
    });
    const connection = page.getByRole('status', { name: 'Connection' });
    await link(page, 'before').waitFor();

    await server.restart({}, async () => {
      await textOf(connection).toContain('Reconnecting');
      expect(await link(page, 'before').isVisible()).toBe(true);
    });
    await server.admin.deploy({ namespace: 'steady', name: 'after', code: answering('2') });
    await link(page, 'after').waitFor();
    await textOf(connection).toContain('Live');
    await link(page, 'Tenantry').click();
    await page.getByLabel('Search tenants').fill('newcomer');
    await server.admin.onboard('newcomer');
    await textOf(row(page, 'newcomer')).toContain('Active');
  });
});
