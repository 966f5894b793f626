import type { Locator, Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { kinds } from '../../../src/cluster/kinds.ts';
import * as op from '../../generated/operations.ts';
import { answering, call } from '../../support/api.ts';
import {
  button,
  card,
  expectAccessible,
  link,
  needsChromium,
  refresh,
  row,
  textOf,
} from '../../support/browser.ts';
import { sharedDashboard } from '../../support/dashboard.ts';
import { hold } from '../../support/held-requests.ts';
import { suiteNeeding } from '../../support/needs.ts';

const field = (within: Page | Locator, label: string) => within.getByLabel(label, { exact: true });
const fieldNotes = (control: Locator) => control.locator('..').locator('.field-notes');

async function fill(within: Locator, texts: Record<string, string>): Promise<void> {
  for (const [label, text] of Object.entries(texts)) await field(within, label).fill(text);
}

/** Clicks a form's button, and resolves to the input of the mutation that it sends, less the id that a change must carry. */
async function send(form: Locator, name = 'Save') {
  const sending = form.page().waitForRequest((request) => /\bmutation /.test(request.postData() ?? ''));
  await button(form, name).click();
  const { expectedId, ...input } = (await sending).postDataJSON().variables.input;
  expect(expectedId).toEqual(['Save', 'Delete'].includes(name) ? expect.any(String) : undefined);
  return input;
}

async function save(settings: Locator) {
  const input = await send(settings);
  await settings.getByText('Saved.', { exact: true }).waitFor();
  return input;
}

async function submit(dialog: Locator, name: string) {
  const input = await send(dialog, name);
  await dialog.waitFor({ state: 'detached' });
  return input;
}

async function openMore(page: Page, section: string): Promise<void> {
  await page.getByRole('button', { name: /^More/ }).click();
  await link(page, section).click();
}

suiteNeeding("a tenant's resources in the dashboard", needsChromium, () => {
  const { server, open, openFunction } = sharedDashboard();
  const read = (type: string, { namespace, name }, fields: string) =>
    server.admin.send(`{ ${type}(namespace: "${namespace}", name: "${name}") { ${fields} } }`);
  const setSecret = (namespace: string, name: string, values: object) =>
    server.admin.change(op.SetSecretDocument, {
      namespace,
      name,
      entries: Object.entries(values).map(([key, value]) => ({ key, value })),
    });

  test("a function's settings undo nobody's change, show a conflict, and put errors on their fields", async () => {
    const fn = { namespace: 'stale', name: 'hello' };
    const update = (changes: object) => server.admin.change(op.UpdateFunctionDocument, { ...fn, ...changes });
    await server.admin.onboard('stale');
    for (const name of ['db', 'mail']) await setSecret('stale', name, { password: name });
    await server.admin.deploy({ ...fn, code: answering('1'), public: true, secrets: ['db'] });
    const page = await open('/tenants/stale/functions/hello/settings');
    const limits = card(page, 'Limits and scaling');
    const timeout = field(limits, 'Timeout, in seconds');
    const isPublic = page.getByRole('checkbox', { name: /^Public/ });
    expect([await isPublic.isChecked(), await field(page, 'db').isChecked()]).toEqual([true, true]);

    await update({ public: false, secrets: [], maxInstances: 9 });
    await timeout.fill('7');
    expect(await save(limits)).toEqual({ ...fn, timeoutSeconds: 7 });
    expect(await read('function', fn, 'public secrets maxInstances')).toEqual({
      public: false,
      secrets: [],
      maxInstances: 9,
    });
    expect([await isPublic.isChecked(), await field(page, 'db').isChecked()]).toEqual([false, false]);

    await timeout.fill('8');
    await textOf(limits.getByRole('status')).toBe('Not saved yet.');
    await update({ timeoutSeconds: 20 });
    await button(limits, 'Save').click();
    await textOf(limits.getByRole('alert')).toContain('Nothing was saved');
    await textOf(fieldNotes(timeout)).toContain('Somebody else has changed this to “20”');
    await expectAccessible(page);
    await button(limits, 'Use theirs').click();
    expect(await timeout.inputValue()).toBe('20');
    await timeout.fill('8');
    await update({ timeoutSeconds: 30 });
    await button(limits, 'Keep mine').click();
    expect(await save(limits)).toEqual({ ...fn, timeoutSeconds: 8 });

    await timeout.fill('9');
    await page.route('**/graphql', (route) =>
      route.request().postData().includes('mutation ')
        ? route.fallback()
        : route.fulfill({ body: 'cut off' }),
    );
    await button(limits, 'Save').click();
    await textOf(limits.getByRole('alert')).toContain('this page may be out of date');
    expect(await read('function', fn, 'timeoutSeconds')).toEqual({ timeoutSeconds: 8 });
    await page.unroute('**/graphql');
    expect(await save(limits)).toEqual({ ...fn, timeoutSeconds: 9 });

    await field(limits, 'Fewest instances').fill('10');
    await button(limits, 'Save').click();
    await textOf(fieldNotes(field(limits, 'Fewest instances'))).toContain(
      '“Fewest instances” (10) cannot be above “Most instances” (9).',
    );
    await fill(limits, { 'Fewest instances': '0', 'Memory limit': '256' });
    await button(limits, 'Save').click();
    await textOf(fieldNotes(field(limits, 'Memory limit'))).toContain('Did you mean 256Mi?');
    expect(await limits.locator('[aria-invalid="true"]').inputValue()).toBe('256');

    // The API replaces the list of secrets whole, so another's addition has to be sent along.
    const configuration = card(page, 'Variables and secrets');
    await field(page, 'db').check();
    await button(page, 'Add variable').click();
    await fill(configuration, { 'Name of variable 1': 'STAGE', 'Value of variable 1': 'a = b, c' });
    await update({ secrets: ['mail'], variables: [{ name: 'THEIRS', value: '1' }] });
    const variables = [{ name: 'STAGE', value: 'a = b, c' }];
    expect(await save(configuration)).toEqual({ ...fn, secrets: ['db', 'mail'], variables });

    const shown = await configuration.locator('code').innerText();
    await update({ code: `const fs = require('node:fs'); ${answering(shown)}`, public: true });
    expect((await call((await read('function', fn, 'url')).url)).body).toBe('db');
  });

  test('every group of settings is saved, and is shown to those who cannot change it', async () => {
    const code = `${answering(`'first'`)} module.exports.second = async () => ({ status: 200, body: 'second' });`;
    const { page, fn, url } = await openFunction('tuner', '/settings', {
      code,
      variables: [{ name: 'OLD', value: '1' }],
    });
    await server.admin.deploy({ ...fn, name: 'undertaker', code: answering('2') });
    await setSecret('tuner', 'registry', { NPM_TOKEN: 'token' });

    const route = card(page, 'Route');
    await route.getByText('CORS').click();
    await fill(route, { Path: '/hi', 'Allowed origins': 'app.example' });
    await field(route, 'POST').first().check();
    await button(route, 'Save').click();
    await textOf(fieldNotes(field(route, 'Allowed origins'))).toContain('is not an origin');
    await fill(route, { 'Allowed origins': 'https://a.example, https://b.example' });
    await save(route);
    await fill(route, { 'Preflight cache': '2h' });
    expect(await save(route)).toEqual({ ...fn, cors: { maxAge: '2h' } });

    const limits = card(page, 'Limits and scaling');
    await limits.getByText('Streaming, idle').click();
    await fill(limits, {
      'Memory limit': '256Mi',
      'Streaming time, in seconds': '90',
      'Calls per instance': '5',
    });
    await limits.getByLabel('one call only').check();
    await limits.getByLabel('Dedicated').check();
    await save(limits);

    const runtime = card(page, 'Runtime');
    await fill(runtime, { Entrypoint: 'index.missing' });
    await button(runtime, 'Save').click();
    await textOf(runtime.getByRole('alert')).toContain('missing');
    await fill(runtime, { Entrypoint: 'index.second' });
    await field(runtime, 'Build secret').selectOption('registry');
    await save(runtime);
    expect((await call(url.replace('hello', 'hi'))).body).toBe('second');

    await field(runtime, 'Style').selectOption('Lambda handler');
    expect(await save(runtime)).toEqual({ ...fn, style: 'LAMBDA' });

    const jobs = card(page, 'Jobs');
    await jobs.getByText('Handing on').click();
    await field(jobs, 'Report a dead job to').selectOption('undertaker');
    await fill(jobs, { Attempts: '12' });
    expect(await save(jobs)).toEqual({ ...fn, jobSettings: { maxAttempts: 12, onDead: 'undertaker' } });
    await button(page, 'Remove variable 1').click();
    await save(card(page, 'Variables and secrets'));

    const expiry = card(page, 'Expiry');
    await field(expiry, 'Delete it').selectOption('later');
    await fill(expiry, { 'Time to live': '3' });
    expect(await save(expiry)).toEqual({ ...fn, ttl: '3d' });
    await textOf(field(expiry, 'Delete it').locator('option:checked')).toMatch(/^On /);
    await field(expiry, 'Delete it').selectOption('Never');
    await save(expiry);

    const expected = {
      route: '/tuner/hi',
      methods: ['GET', 'POST'],
      memory: '256Mi',
      streamSeconds: 90,
      requestsPerInstance: 5,
      executor: 'NEWDEPLOY',
      onceOnly: false,
      buildSecret: 'registry',
      expiresAt: null,
      port: null,
      command: [],
    };
    expect(
      await read('function', fn, `${Object.keys(expected)} variables { name } cors { allowOrigins maxAge }`),
    ).toEqual({
      ...expected,
      variables: [],
      cors: { allowOrigins: ['https://a.example', 'https://b.example'], maxAge: '2h' },
    });

    const { created } = await server.admin.change(op.CreateTenantTokenDocument, {
      namespace: 'tuner',
      name: 'reader',
      scope: 'READ',
    });
    const reader = await open('/tenants/tuner/functions/hello/settings', {}, created.secret);
    expect(await field(reader, 'Memory limit').inputValue()).toBe('256Mi');
    expect(await reader.locator('form :is(input, select, button):enabled').count()).toBe(0);
    expect(await button(reader, 'Delete hello').count()).toBe(0);
    await link(reader, 'Routes').click();
    await button(reader, 'View hello-route').click();
    expect(await field(reader.getByRole('dialog'), 'Path').inputValue()).toBe('/tuner/hi');
    expect(await reader.getByRole('dialog').getByRole('button').allInnerTexts()).toEqual(['Close']);

    // The API makes a container only on Kubernetes, but one can be stored on either backend.
    const container = {
      name: 'web',
      image: 'example.com/web:1',
      command: ['serve', '-v'],
      ports: [{ containerPort: 81 }],
    };
    await server.cluster.patch(
      kinds.function,
      { ...fn, name: 'undertaker' },
      {
        spec: {
          podspec: { containers: [container] },
          InvokeStrategy: { ExecutionStrategy: { ExecutorType: 'container' } },
        },
      },
    );
    await reader.goto('/tenants/tuner/functions/undertaker/settings');
    const shown = ['Image', 'Port', 'Command'].map((label) =>
      field(card(reader, 'Container'), label).inputValue(),
    );
    expect(await Promise.all(shown)).toEqual(['example.com/web:1', '81', 'serve\n-v']);
  });

  test('a secret is made, rotated key by key and deleted, and no name in use is overwritten', async () => {
    await server.admin.onboard('vault');
    const page = await open('/tenants/vault/secrets');
    const dialog = page.getByRole('dialog');
    await textOf(card(page, 'Secrets')).toContain('$TENANTRY_SECRETS_DIR/vault/<name>/<key>');
    await button(page, 'New secret').click();
    await button(dialog, 'Add entry').click();
    await fill(dialog, {
      Name: 'taken',
      'Key of entry 1': 'user',
      'Value of entry 1': 'ann',
      'Key of entry 2': 'password',
      'Value of entry 2': 'old',
    });
    const sixKeys = [1, 2, 3, 4, 5, 6].map((number) => `STRIPE_WEBHOOK_SIGNING_SECRET_${number}`);
    await setSecret('vault', 'taken', Object.fromEntries(sixKeys.map((key) => [key, 'x'])));
    await button(dialog, 'Create').click();
    await textOf(fieldNotes(field(dialog, 'Name'))).toBe('The secret "taken" already exists.');
    await expectAccessible(page);
    await fill(dialog, { Name: 'db' });
    await submit(dialog, 'Create');
    expect(await row(page, 'taken').locator('code').allInnerTexts()).toEqual(sixKeys);
    expect(await page.locator('.table-scroll').evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);

    const code = answering(
      `require('node:fs').readFileSync(process.env.TENANTRY_SECRETS_DIR + '/vault/db/password')`,
    );
    const { url } = await server.admin.deploy({ namespace: 'vault', name: 'reader', code, secrets: ['db'] });
    await refresh(page);
    await textOf(row(page, 'password')).toContain('reader');
    expect(await button(page, 'Delete db').count()).toBe(0);

    await button(page, 'Edit db').click();
    await fill(dialog, { 'Value of entry 1': 'new', 'Key of entry 2': 'login' });
    expect(await field(dialog, 'Value of entry 2').getAttribute('required')).toBe('');
    await button(dialog, 'Remove entry 2').click();
    await textOf(dialog).toContain('Saving removes user for good.');
    await setSecret('vault', 'db', { host: 'theirs' });
    const saving = await hold(page, 'SetSecret');
    expect((await send(dialog)).entries).toEqual([{ key: 'password', value: 'new' }, { key: 'user' }]);
    await button(dialog, 'Close').click();
    await page.getByText('Edit db: already sent, so it goes on.').waitFor();
    await button(page, 'Delete taken').click();
    saving.release();
    await page.getByText('Edit db: done.').waitFor();
    expect(await row(page, 'password').locator('code').allInnerTexts()).toEqual(['host', 'password']);
    expect((await call(url)).body).toBe('new');

    // The open dialog is about the secret that is gone, and not about its namesake.
    await server.admin.change(op.DeleteSecretDocument, { namespace: 'vault', name: 'taken' });
    await setSecret('vault', 'taken', { successor: 'x' });
    await refresh(page);
    await dialog.waitFor({ state: 'detached' });
    await button(page, 'Delete taken').click();
    await submit(dialog, 'Delete');
    expect(await row(page, 'taken').count()).toBe(0);

    await server.admin.change(op.SuspendTenantDocument, { name: 'vault' });
    await button(page, 'New secret').waitFor({ state: 'detached' });
    await button(page, 'Edit db').click();
    await fill(dialog, { 'Value of entry 2': 'after the leak' });
    await submit(dialog, 'Save');
  });

  test('config maps and environments are made, edited and deleted', async () => {
    const namespace = 'stock';
    await server.admin.onboard(namespace);
    const page = await open('/tenants/stock/config-maps');
    const dialog = page.getByRole('dialog');
    const site = { namespace, name: 'site' };
    await button(page, 'New config map').click();
    await fill(dialog, {
      Name: 'site',
      'Key of entry 1': 'page.html',
      'Value of entry 1': '<h1>\n  Hi\n</h1>',
    });
    await submit(dialog, 'Create');
    await button(page, 'Edit site').click();
    expect(await field(dialog, 'Value of entry 1').inputValue()).toBe('<h1>\n  Hi\n</h1>');
    await fill(dialog, { 'Value of entry 1': 'Bye' });
    await server.admin.change(op.SetConfigMapDocument, {
      ...site,
      entries: [{ key: 'title', value: 'Theirs' }],
    });
    await submit(dialog, 'Save');
    expect(await read('configMap', site, 'entries { value }')).toEqual({
      entries: [{ value: 'Bye' }, { value: 'Theirs' }],
    });
    await expectAccessible(page);
    await button(page, 'Delete site').click();
    await submit(dialog, 'Delete');
    await page.getByText('No config maps yet').waitFor();

    await openMore(page, 'Environments');
    await button(page, 'New environment').click();
    await field(dialog, 'Runs').selectOption('Node.js');
    expect(await dialog.innerText()).not.toMatch(/image|CPU/);
    await fill(dialog, { Name: 'large', 'Warm instances': '0', 'Memory limit': '1Gi' });
    await submit(dialog, 'Create');
    const fn = { namespace, name: 'report' };
    await server.admin.deploy({ ...fn, environment: 'large', language: undefined, code: answering('1') });
    await button(page, 'Edit large').click();
    await fill(dialog, { 'Memory limit': '' });
    await expectAccessible(page);
    expect(await submit(dialog, 'Save')).toEqual({ namespace, name: 'large', memory: '' });
    await textOf(row(page, 'large')).toMatch(/Node\.js\s+0\s+The defaults\s+report\s+Edit$/);
    await server.admin.change(op.DeleteFunctionDocument, fn);
    await refresh(page);
    await button(page, 'Delete large').click();
    await submit(dialog, 'Delete');
    await page.getByText('No environments yet').waitFor();
  });

  test('a weighted route is made, edited and deleted, and its function says that it is public', async () => {
    const { page, fn, url } = await openFunction('sharer', '/routes', { public: false });
    const split = { namespace: 'sharer', name: 'split' };
    await server.admin.deploy({ ...fn, name: 'other', code: answering('2') });
    const dialog = page.getByRole('dialog');
    await button(page, 'New route').click();
    await button(dialog, 'Share with another function').click();
    await field(dialog, 'Name of function 2').selectOption('other');
    await fill(dialog, { Name: 'split', Path: '/shop/*', 'Share of function 2': '10' });
    await dialog.getByLabel('Keep the prefix').check();
    await dialog.getByLabel('Public').first().check();
    await button(dialog, 'Create').click();
    await textOf(dialog.getByRole('group', { name: 'Functions' }).getByRole('alert')).toContain(
      'add up to 100',
    );
    await expectAccessible(page);
    await fill(dialog, { 'Share of function 1': '90' });
    await submit(dialog, 'Create');
    await textOf(row(page, '/sharer/shop/*')).toMatch(/Public\s+GET\s+hello\s+90%\s+other\s+10%/);
    await textOf(row(page, '/sharer/hello')).toContain('Private');
    await textOf(page.locator('.page-header')).toMatch(/needs a token.*Public/s);
    expect(await link(page, url).count()).toBe(0);

    await page.getByRole('link', { name: 'sharer', exact: true }).click();
    await page.getByRole('heading', { name: 'sharer' }).waitFor();
    await openMore(page, 'Routes');
    await button(page, 'Edit split').click();
    await dialog.getByText('Host: any').click();
    await fill(dialog, { 'Only for this host': 'shop.example' });
    await button(dialog, 'Remove function 1').click();
    await server.admin.change(op.UpdateHttpTriggerDocument, { ...split, public: false });
    await submit(dialog, 'Save');
    expect(await read('httpTrigger', split, 'host prefix keepPrefix public functions { name }')).toEqual({
      host: 'shop.example',
      prefix: '/sharer/shop',
      keepPrefix: true,
      public: false,
      functions: [{ name: 'other' }],
    });
    await button(page, 'Delete split').click();
    await submit(dialog, 'Delete');
    expect(await row(page, 'split').count()).toBe(0);
  });

  test("on a phone, a schedule is made and edited, and each run's outcome leads to its log lines", async () => {
    const nightly = { namespace: 'mobile', name: 'nightly' };
    await server.admin.onboard('mobile');
    await server.admin.deploy({ namespace: 'mobile', name: 'job', code: answering('1') });
    const page = await open('/tenants/mobile/schedules', {
      viewport: { width: 375, height: 700 },
      timezoneId: 'Europe/Berlin',
    });
    const dialog = page.getByRole('dialog');
    await button(page, 'New schedule').click();
    await field(dialog, 'Function').selectOption('job');
    await fill(dialog, { Name: 'nightly', Schedule: '30 2 1 1 *' });
    await textOf(dialog).toMatch(/Next runs:(\s*1 Jan \d+, 02:30:00 CET){3}/);
    await dialog.getByText('Request and retries').click();
    await field(dialog, 'Method').selectOption('PUT');
    await fill(dialog, { Path: '/all?dry=1', Attempts: '2', 'Catch up': '101' });
    await button(dialog, 'Create').click();
    await textOf(fieldNotes(field(dialog, 'Catch up'))).toContain('“Catch up” must be between 0 and 100');
    await fill(dialog, { 'Catch up': '1' });
    await submit(dialog, 'Create');
    expect(await read('timeTrigger', nightly, 'cron method subpath maxAttempts catchUp')).toEqual({
      cron: 'CRON_TZ=Europe/Berlin 30 2 1 1 *',
      method: 'PUT',
      subpath: '/all?dry=1',
      maxAttempts: 2,
      catchUp: 1,
    });

    // The zone and the times are one field of the API, and two people each change one of them.
    await button(page, 'Edit nightly').click();
    await field(dialog, 'Time zone').selectOption('Asia/Tokyo');
    await server.admin.change(op.UpdateTimeTriggerDocument, {
      ...nightly,
      cron: 'CRON_TZ=Europe/Berlin * * * * * *',
    });
    await expectAccessible(page);
    expect(await submit(dialog, 'Save')).toEqual({ ...nightly, cron: 'CRON_TZ=Asia/Tokyo * * * * * *' });
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(375);

    await button(page, 'History of nightly').click();
    const run = row(page, 'Succeeded').last();
    await textOf(run).toMatch(/Succeeded\s+200/);
    await server.admin.change(op.UpdateTimeTriggerDocument, { ...nightly, cron: '@yearly' });
    const { history } = await read(
      'timeTrigger',
      nightly,
      'history { nodes { job { id attempts { requestId } } } }',
    );
    const { job } = history.nodes.findLast((slot) => slot.job);
    expect(await link(run, 'Job').getAttribute('href')).toBe(
      `/tenants/mobile/jobs?job=${encodeURIComponent(job.id)}`,
    );
    expect(await link(run, 'Log lines').getAttribute('href')).toBe(
      `/tenants/mobile/functions/job/logs?request=${job.attempts[0].requestId}`,
    );
    await button(dialog, 'Close').click();
    await button(page, 'Delete nightly').click();
    await submit(dialog, 'Delete');
    await page.getByText('No schedules yet').waitFor();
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
});
