import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import * as operations from '../../generated/operations.ts';
import { answering } from '../../support/api.ts';
import { adminToken } from '../../support/backend.ts';
import {
  anotherTab,
  button,
  card,
  expectAccessible,
  link,
  needsChromium,
  refresh,
  row,
  textOf,
} from '../../support/browser.ts';
import { startBuiltServer } from '../../support/built-server.ts';
import { sharedDashboard } from '../../support/dashboard.ts';
import { suiteNeeding } from '../../support/needs.ts';

const refusals = { expectedErrors: /status of 401/ };

async function signIn(page: Page, token: string, { remember = false } = {}): Promise<void> {
  await page.getByLabel('Token', { exact: true }).fill(token);
  await page.getByLabel('Stay signed in').setChecked(remember);
  await button(page, 'Sign in').click();
  await button(page, 'Sign out').waitFor();
}

const stored = (page: Page) => page.evaluate<string>('JSON.stringify([localStorage, sessionStorage])');

suiteNeeding("the dashboard's sessions", needsChromium, () => {
  const { server, visit, open, openFunction } = sharedDashboard();

  async function newToken(namespace: string, name = 'dev') {
    const { created } = await server.admin.change(operations.CreateTenantTokenDocument, {
      namespace,
      name,
      scope: 'MANAGE',
    });
    const revoke = () =>
      server.admin.change(operations.RevokeTenantTokenDocument, { namespace, id: created.token.id });
    return { secret: created.secret, revoke };
  }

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

  test("signing out ends every tab of that identity, and a token's end only its own", async () => {
    await server.admin.onboard('guest');
    const [first, second] = [await newToken('guest'), await newToken('guest', 'other')];
    const page = await visit(`${server.admin.url}/tenants/guest/secrets`, refusals);
    await signIn(page, adminToken, { remember: true });

    const tab = await anotherTab(page, `/tenants/guest/secrets#token=${first.secret}`);
    await tab.getByText('token:dev').waitFor();
    await first.revoke();
    await tab.getByText('You were signed out').waitFor();
    await tab.reload();
    await link(tab, 'Admin').waitFor();

    // This one has the token for itself alone, and is at another page when the user signs out.
    const away = await anotherTab(page, `/tenants/guest/secrets#token=${adminToken}`);
    await link(away, 'Admin').waitFor();
    await away.goto('about:blank');
    await button(page, 'Sign out').click();
    await tab.getByText('You signed out in another tab').waitFor();
    await away.goBack();
    await button(away, 'Sign in').waitFor();
    for (const each of [page, tab, away]) expect(await stored(each)).not.toContain(adminToken);

    await signIn(page, adminToken, { remember: true });
    await signIn(tab, second.secret);
    await button(tab, 'Sign out').click();
    await page.reload();
    await link(page, 'Admin').waitFor();
  });

  test('a link is checked before it replaces a session, and no answer reaches the next identity', async () => {
    await Promise.all([server.admin.onboard('host'), server.admin.onboard('visitor')]);
    const entries = [{ key: 'key', value: 'value' }];
    await server.admin.change(operations.SetSecretDocument, { namespace: 'host', name: 'payroll', entries });
    const { secret } = await newToken('visitor');
    const page = await open(
      '/tenants/host/secrets',
      { expectedErrors: /status of 401|ERR_FAILED/ },
      'tnt_old',
    );
    await textOf(page.getByRole('alert')).toContain('That sign-in link did not work');
    await signIn(page, adminToken);
    await page.goto('/tenants/host/secrets#token=tnt_old');
    await textOf(page.getByRole('alert')).toMatch(/not valid.*still signed in as admin/);
    await row(page, 'payroll').waitFor();
    await expectAccessible(page);

    const answers = [];
    await page.route('**/graphql', async (route) => {
      if (route.request().headers().authorization.includes(secret)) return route.abort();
      const response = await route.fetch();
      answers.push(() => route.fulfill({ response }));
    });
    await refresh(page);
    await expect.poll(() => answers.length).toBeGreaterThan(1);
    await page.goto(`/tenants/host/secrets#token=${secret}`);
    await textOf(page.getByRole('alert')).toContain('cannot be reached');
    await page.route('**/graphql', (route) => route.continue());
    await button(page, 'Try again').click();
    await page.getByText('There is no tenant named host').waitFor();
    await Promise.all(answers.map((deliver) => deliver()));
    await link(page, 'Back to the start').click();
    await link(page, 'Secrets').click();
    await page.getByText('No secrets yet').waitFor();
    expect(await page.locator('body').innerText()).not.toMatch(/payroll|host|Admin/);
    await page.unrouteAll({ behavior: 'ignoreErrors' });
  });

  test("a draft outlasts its token but not a sign-out, is its tab's own, and a full storage is said", async () => {
    await server.admin.onboard('drafter');
    const [first, second] = [await newToken('drafter'), await newToken('drafter')];
    const path = '/tenants/drafter/new-function';
    const name = (within: Page) => within.getByLabel('Name', { exact: true });
    const page = await open(path, refusals, first.secret);
    await name(page).fill('first-draft');
    const tab = await anotherTab(page, `${path}#token=${second.secret}`);
    await name(tab).fill('second-draft');

    await first.revoke();
    await refresh(page);
    await page.getByText('You were signed out').waitFor();
    await signIn(page, second.secret);
    expect(await name(page).inputValue()).toBe('first-draft');

    await tab.evaluate(`for (let size = 2 ** 23; size >= 1; size /= 2) {
      try { sessionStorage.setItem('x'.repeat(size), '') } catch {}
    }`);
    await name(tab).fill('second-draft-grown');
    await tab.getByText('storage is full').waitFor();
    expect(await name(tab).inputValue()).toBe('second-draft-grown');

    await button(tab, 'Sign out').click();
    await page.getByText('You signed out in another tab').waitFor();
    expect(await stored(page)).not.toContain('first-draft');
    await signIn(tab, second.secret);
    expect(await name(tab).inputValue()).toBe('');
  });

  test('an identity is shared by the tokens of one name in one tenant, and by no others', async () => {
    await Promise.all([server.admin.onboard('left'), server.admin.onboard('right')]);
    const identityOf = async (namespace: string, name: string) => {
      const caller = await server.admin.withNewToken(namespace, { name });
      return (await caller.send('{ viewer { identity } }')).identity;
    };
    const identity = await identityOf('left', 'dev');
    expect(await identityOf('left', 'dev')).toBe(identity);
    expect(await identityOf('left', 'auditor')).not.toBe(identity);
    expect(await identityOf('right', 'dev')).not.toBe(identity);
    await server.admin.retire('left', 'PURGE');
    await server.admin.onboard('left');
    expect(await identityOf('left', 'dev')).not.toBe(identity);
  });

  test('a tab that is shown asks at once, and is not live while polls fail or hang, though the socket is up', async () => {
    await server.admin.onboard('polled');
    const page = await open('/tenants/polled/secrets', { expectedErrors: /ERR_FAILED/ });
    const connection = page.getByRole('status', { name: 'Connection' });
    await page.getByText('No secrets yet').waitFor();
    // No timer, and so no poll, can run between showing the tab and counting.
    const askedOnShow = await page.evaluate(`(async () => {
      const [send, asked] = [fetch, []];
      fetch = (url, request) => (asked.push(request.body), send(url, request));
      document.dispatchEvent(new Event('visibilitychange', { bubbles: true }));
      for (let turn = 0; turn < 100; turn++) await undefined;
      return asked.join();
    })()`);
    expect(askedOnShow).toContain('query Viewer');
    await page.route('**/graphql', (route) => route.abort());
    await refresh(page);
    await textOf(connection).toBe('Updates are not coming through. This page may be out of date.');
    await page.unrouteAll();
    await refresh(page);
    await textOf(connection).toBe('Live');

    await page.clock.install();
    const held = [];
    await page.route('**/graphql', (route) => void held.push(route));
    await refresh(page);
    await expect
      .poll(() => page.clock.runFor(2000).then(() => connection.innerText()))
      .toContain('Updates are not coming through');
    await page.route('**/graphql', (route) => route.continue());
    await Promise.all(held.map((route) => route.continue()));
    await textOf(connection).toBe('Live');
  });

  test('Back and Forward return to the place in a list, and an address that names nothing says so', async () => {
    const name = (number: number) =>
      `${'a-very-long-name-'.repeat(3)}number-${String(number).padStart(5, '0')}`;
    const tenants = Array.from({ length: 20 }, (_, number) => ({ name: name(number) }));
    await server.admin.change(operations.OnboardTenantsDocument, { tenants });
    const page = await open('/tenants', { viewport: { width: 375, height: 500 } });
    await link(page, name(10)).waitFor();
    await page.evaluate('scrollTo(0, 600)');
    await link(page, name(10)).dispatchEvent('click');
    await page.getByText('No functions yet').waitFor();
    expect(await page.evaluate('[scrollY, document.documentElement.scrollWidth]')).toEqual([0, 375]);
    await page.evaluate('scrollTo(0, 300)');
    await page.goBack();
    await expect.poll(() => page.evaluate('scrollY')).toBe(600);
    await page.goForward();
    await expect.poll(() => page.evaluate('scrollY')).toBe(300);

    await button(page, 'More').click();
    await expectAccessible(page);
    await page.keyboard.press('Escape');
    expect(await link(page, 'Settings').count()).toBe(0);
    await button(page, 'More').click();
    await link(page, 'Settings').click();
    await button(page, 'More: Settings').waitFor();

    for (const path of ['/tenants/%E0%A4%A', `/tenants/${name(0)}/nothing`]) {
      await page.goto(path);
      await page.getByText('There is no such page').waitFor();
    }
  });

  test('edits that are not saved are not lost to a link, Back or Esc without a word', async () => {
    const { page } = await openFunction('careful');
    const timeout = page.getByLabel(/^Timeout/);
    await link(page, 'Settings').click();
    await timeout.fill('17');
    for (const leave of [
      () => link(page, 'careful').first().click(),
      () => page.evaluate('history.back()'),
    ]) {
      await Promise.all([page.waitForEvent('dialog').then((question) => question.dismiss()), leave()]);
      await expect.poll(() => page.evaluate('location.pathname')).toMatch(/settings$/);
      expect(await timeout.inputValue()).toBe('17');
    }
    page.once('dialog', (question) => question.accept());
    await link(page, 'Admin').click();

    await button(page, 'New plan').first().click();
    await page.getByRole('dialog').getByLabel('Name').fill('half-typed');
    await page.keyboard.press('Escape');
    await page.getByText('Press Esc again').waitFor();
    await page.keyboard.press('Escape');
    await page.getByRole('dialog').waitFor({ state: 'detached' });
  });

  test('it says that it is reconnecting while the server restarts, and then is live again', async () => {
    await server.admin.onboard('steady');
    await server.admin.deploy({ namespace: 'steady', name: 'before', code: answering('1') });
    const page = await open('/tenants/steady', {
      expectedErrors: /ERR_CONNECTION_|ERR_EMPTY_RESPONSE|WebSocket connection|status of 503/,
    });
    const connection = page.getByRole('status', { name: 'Connection' });
    await link(page, 'before').waitFor();
    await button(page, 'Edit limits').waitFor();

    await server.restart({}, async () => {
      await textOf(connection).toContain('Reconnecting');
      expect(await link(page, 'before').isVisible()).toBe(true);
      const dialog = page.getByRole('dialog');
      await button(page, 'Edit limits').click();
      await dialog.getByLabel('Calls a second').fill('5');
      await button(dialog, 'Save').click();
      await textOf(dialog.getByRole('alert')).toContain('Nothing was changed');
      await button(dialog, 'Cancel').click();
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
