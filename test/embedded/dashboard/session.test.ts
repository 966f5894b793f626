import { expect, test } from 'vitest';
import { answering } from '../../support/api.ts';
import { button, card, expectAccessible, link, needsChromium, row, textOf } from '../../support/browser.ts';
import { startBuiltServer } from '../../support/built-server.ts';
import { sharedDashboard } from '../../support/dashboard.ts';
import { suiteNeeding } from '../../support/needs.ts';

suiteNeeding("the dashboard's sessions", needsChromium, () => {
  const { server, visit, open } = sharedDashboard();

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
