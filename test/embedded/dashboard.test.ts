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
import { builtBy } from '../support/builds.ts';
import { startBuiltServer } from '../support/built-server.ts';
import { suiteNeeding } from '../support/needs.ts';
import { sharedServer, startServer } from '../support/server.ts';
import { freePorts } from '../support/tools.ts';

const markup = '<img src=x onerror=alert(1)>';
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
    expect(await dialog.getByLabel('Name').getAttribute('aria-invalid')).toBe('true');

    await page.keyboard.press('ControlOrMeta+a');
    await page.keyboard.type('acme\n');
    await textOf(dialog).toMatch(/ready for its first function.*provisioner\s+[\d.]+ m?s/s);
    await page.keyboard.press('Escape');
    await textOf(row(page, 'acme')).toContain('Active');
    await textOf(page.getByRole('button', { name: /^Active/ })).toMatch(/\s1$/);
    await expectAccessible(page);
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
    await page.getByText('Revision 2', { exact: true }).waitFor();
    const url = `${server.routerUrl}/writer/hello`;
    expect((await call(url)).body).toBe('second');

    await link(page, 'Activity').click();
    await page.getByRole('img', { name: /Calls 2, Errors 0/ }).waitFor();
    await link(page, 'Revisions').click();
    await button(page, 'Roll back to revision 1').click();
    await button(page.getByRole('dialog'), 'Roll back').click();
    await textOf(row(page, 'Revision 1')).toContain('Serving');
    expect((await call(url)).body).toBe('first');
  });

  test('a zip is uploaded, and its build is shown', async () => {
    await server.admin.onboard('builder');
    const { archiveBase64 } = builtBy('', answering(`'built'`));
    const page = await open('/tenants/builder/new-function');
    await button(page, 'Upload zip').click();
    await page.getByLabel('Zip file').setInputFiles({
      name: 'code.zip',
      mimeType: 'application/zip',
      buffer: Buffer.from(archiveBase64, 'base64'),
    });
    await page.getByLabel('Name').fill('packed');
    await button(page, 'Deploy').click();
    await textOf(card(page, 'Build')).toMatch(/Succeeded.*node build\.js/s);
    await button(page, 'Invoke').click();
    await textOf(page.getByLabel('Response body')).toBe('built');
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
    await dialog.getByLabel('Schedule').fill('@yearly');
    await button(dialog, 'Create').click();
    await textOf(row(page, 'yearly')).toContain('@yearly');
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
    await textOf(card(page, 'Quota')).toContain('Functions');

    await link(page, 'hello').click();
    await textOf(page.getByLabel('Log lines')).toContain('Earlier lines cannot be read');
    await button(page, 'Invoke').click();
    await textOf(page.getByLabel('Log lines')).toContain('called');
    await link(page, 'Activity').click();
    await textOf(card(page, 'Traffic and recent calls')).toContain(unavailable);
    await textOf(card(page, 'Instances')).toContain('Calls in flight');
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
