import { text } from 'node:stream/consumers';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import * as op from '../../generated/operations.ts';
import { answering, call } from '../../support/api.ts';
import { adminToken } from '../../support/backend.ts';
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
import { cliBeside } from '../../support/cli.ts';
import { markup, sharedDashboard } from '../../support/dashboard.ts';
import { startEndpoint, verified } from '../../support/endpoint.ts';
import { hold } from '../../support/held-requests.ts';
import { suiteNeeding } from '../../support/needs.ts';
import { setPlan } from '../../support/plans.ts';
import { startServer } from '../../support/server.ts';
import { freePorts } from '../../support/tools.ts';
import { callsBilled } from '../../support/usage.ts';

async function confirm(page: Page, verb: string, subject: string): Promise<void> {
  await button(page, `${verb} ${subject}`).click();
  await button(page.getByRole('dialog'), verb).click();
}

suiteNeeding('administration in the dashboard', needsChromium, () => {
  const { server, open, visit } = sharedDashboard();

  test("a plan is made, edited and deleted, and none of that undoes somebody else's change", async () => {
    const page = await open('/admin/plans');
    const dialog = page.getByRole('dialog');
    const field = (label: string) => dialog.getByLabel(label, { exact: true });
    const stored = (name: string) => server.admin.send(op.PlanDocument, { name });
    await page.getByText('No plans yet').waitFor();
    await button(page, 'New plan').click();
    await setPlan(server, 'free', { functions: '3' });
    await field('Name').fill('free');
    await field('Functions').fill('50');
    await field('Memory limits').fill('512');
    await button(dialog, 'Create').click();
    await textOf(dialog.getByRole('alert')).toContain('“Memory limits” needs a unit');
    expect(await field('Memory limits').getAttribute('aria-invalid')).toBe('true');
    await field('Memory limits').fill('2Gi');
    await button(dialog, 'Create').click();
    await textOf(dialog.getByRole('alert')).toContain('already a plan named "free"');
    expect((await stored('free')).quota).toMatchObject([{ limit: '3' }]);
    await expectAccessible(page);
    await field('Name').fill('pro');
    await field('Calls a month').fill('0');
    await button(dialog, 'Create').click();
    await textOf(row(page, 'pro')).toMatch(/Functions 50\s+Memory limits 2Gi\s+Calls a month 0/);

    await server.admin.onboard('paying', { plan: 'pro' });
    await button(page, 'Edit pro').click();
    await field('Functions').fill('60');
    await field('Calls a month').fill('');
    await setPlan(server, 'pro', { functions: '70', 'limits.memory': '4Gi' }, { instances: 9 });
    await button(dialog, 'Save').click();
    await textOf(dialog).toContain('Somebody else has changed this to “70”');
    await button(dialog, 'Keep mine').click();
    await button(dialog, 'Save').click();
    await dialog.waitFor({ state: 'detached' });
    expect(await stored('pro')).toMatchObject({
      quota: [{ limit: '60' }, { limit: '4Gi' }],
      limits: { instances: 9, callsPerMonth: null },
    });
    expect(await link(page, '1 tenant').getAttribute('href')).toBe('/?plan=pro');
    expect(await button(page, 'Delete pro').count()).toBe(0);
    await expectAccessible(page);
    await confirm(page, 'Delete', 'free');
    await row(page, 'free').waitFor({ state: 'detached' });
    expect(await stored('free')).toBeNull();
  });

  test('a webhook is made, tested, recovered, edited, given a new secret and deleted', async () => {
    const endpoint = await startEndpoint(undefined);
    const page = await open('/admin/webhooks');
    const dialog = page.getByRole('dialog');
    await page.getByText('No webhooks yet').waitFor();
    await button(page, 'New webhook').click();
    await dialog.getByLabel('Name').fill('billing');
    await dialog.getByLabel('URL').fill(endpoint.url.replace('//', '//user:password@'));
    await dialog.getByLabel('All events').uncheck();
    await dialog.getByLabel('tenant.active').check();
    const creation = await hold(page, 'CreateWebhook');
    await button(dialog, 'Create').click();
    await creation.arrived;
    await button(dialog, 'Close').click();
    creation.release();
    const secret = await card(page, 'Messages')
      .getByText(/^whsec_/)
      .innerText();
    await button(page, 'Dismiss').click();

    await link(page, 'billing').click();
    await button(page, 'Send a test').click();
    const first = await endpoint.next();
    expect(verified(first, secret).type).toBe('webhook.test');
    first.answer(410, {}, markup);
    await textOf(card(page, 'Start of the last answer')).toBe(markup);
    await textOf(card(page, 'Payload')).toContain('"type": "webhook.test"');
    await expectAccessible(page);
    await button(dialog, 'Close').click();

    // The 410 has disabled it, so this event is dead at once.
    await expect.poll(() => server.admin.send(op.WebhooksDocument)).toMatchObject([{ enabled: false }]);
    await server.admin.onboard('missed');
    await expect
      .poll(() => refresh(page).then(() => row(page, 'missed').allInnerTexts()))
      .toEqual([expect.stringContaining('Dead')]);
    await button(page, 'Send a test').waitFor({ state: 'detached' });
    endpoint.status = 204;
    await confirm(page, 'Enable', 'billing');
    await button(page, 'Send dead ones again').waitFor();
    await dialog.waitFor({ state: 'detached' });
    await page.keyboard.press('Tab');
    await textOf(page.locator(':focus')).toBe('Edit');
    await expectAccessible(page);
    await page.getByLabel('Event', { exact: true }).selectOption('tenant.active');
    await button(page, 'Send dead ones again').click();
    await button(dialog, 'Send again').click();
    await page.getByText('Queued 1 dead delivery for billing again').waitFor();
    expect(verified(await endpoint.next(), secret).data.tenant.name).toBe('missed');
    await button(page, 'Dismiss').click();

    await button(page, 'Rotate secret').click();
    await button(dialog, 'Rotate').click();
    const newSecret = await dialog.getByText(/^whsec_/).innerText();
    await button(dialog, 'Done').click();
    await textOf(card(page, 'billing')).toContain('Stops signing in');
    await page.getByLabel('Event', { exact: true }).selectOption('');
    await page.getByLabel('Status').selectOption('Dead');
    await button(page, 'Details of webhook.test').click();
    await button(dialog, 'Send again').click();
    const again = await endpoint.next();
    expect([again.id, verified(again, newSecret).type]).toEqual([first.id, 'webhook.test']);
    await textOf(dialog).toMatch(/Delivered.*204.*410/s);
    await button(dialog, 'Close').click();

    await button(page, 'Edit').click();
    const shownUrl = await dialog.getByLabel('URL').inputValue();
    await dialog.getByLabel('URL').fill(`${shownUrl}/v2`);
    await button(dialog, 'Save').click();
    await textOf(dialog.getByRole('alert')).toContain('Type the user and password again');
    await dialog.getByLabel('URL').fill(shownUrl);
    await dialog.getByLabel('job.dead').check();
    const url = `${endpoint.url}/theirs`;
    await server.admin.change(op.UpdateWebhookDocument, { name: 'billing', url, types: ['limit.reached'] });
    await button(dialog, 'Save').click();
    await dialog.waitFor({ state: 'detached' });
    expect(await server.admin.send(op.WebhooksDocument)).toMatchObject([
      { url, types: ['job.dead', 'limit.reached'] },
    ]);

    await button(page, 'Delete billing').click();
    await server.admin.change(op.DeleteWebhookDocument, { name: 'billing' });
    await server.admin.change(op.CreateWebhookDocument, { name: 'billing', url });
    // Unless a poll has closed the dialog already.
    await page.evaluate(`document.querySelector('dialog form')?.requestSubmit()`);
    await dialog.waitFor({ state: 'detached' });
    expect(await server.admin.send(op.WebhooksDocument)).toHaveLength(1);
    await confirm(page, 'Delete', 'billing');
    await page.getByText('No webhooks yet').waitFor();
  });

  test('usage and the audit log tell namesakes apart, and the CSV is whole or absent', async () => {
    const { admin } = server;
    async function moveIn(name: string, calls: number): Promise<void> {
      const before = await callsBilled(admin);
      await admin.onboard('acme');
      const { url } = await admin.deploy({ namespace: 'acme', name, code: answering('1') });
      for (let count = 0; count < calls; count++) await call(url);
      await expect.poll(() => callsBilled(admin)).toBe(before + calls);
    }
    await moveIn('earlier', 2);
    await admin.retire('acme', 'PURGE');
    await moveIn('later', 1);
    for (let count = 0; count < 25; count++)
      await admin.change(op.SetPlanDocument, { name: 'busy', limits: { instances: count + 1 } });

    const page = await open('/admin/usage?by=function', { expectedErrors: /ERR_FAILED/ });
    await textOf(card(page, 'Usage')).toMatch(/Calls\s+3\s.*earlier\s+2\s.*later\s+1\s/s);
    await expectAccessible(page);
    let cutOff = true;
    await page.route('**/graphql', (route) => {
      const body = route.request().postData();
      if (!body.includes('usageReport')) return route.fallback();
      if (cutOff && JSON.parse(body).variables.after) return route.abort();
      return route.continue({ postData: body.replace('first: 1000', 'first: 1') });
    });
    const downloading = page.waitForEvent('download');
    await button(page, 'Download CSV').click();
    await page.getByText('Nothing was downloaded').waitFor();
    cutOff = false;
    await button(page, 'Download CSV').click();
    const download = await downloading;
    const [, month] = /^usage-(.*)\.csv$/.exec(download.suggestedFilename());
    const printed = await cliBeside(server).run('usage', '--month', month, '--by', 'function', '--csv');
    expect(await text(await download.createReadStream())).toBe(printed.stdout);

    await link(page, 'Audit log').click();
    await button(page, 'Show older entries').click();
    await row(page, 'earlier').waitFor();
    await page.getByLabel('Tenant', { exact: true }).fill('acme');
    await row(page, 'busy').first().waitFor({ state: 'detached' });
    await row(page, 'earlier').waitFor();
    await page.getByLabel('Action', { exact: true }).selectOption('Retire tenant');
    await expect.poll(() => page.getByRole('row').count()).toBe(2);
    expect(new URL(page.url()).search).toBe('?tenant=acme&action=retireTenant');
    await expectAccessible(page);
    await button(page, 'Details of Retire tenant').click();
    await textOf(page.getByRole('dialog')).toMatch(/Done.*admin.*mode: PURGE/s);
    await button(page, 'Close').click();
    await page.getByLabel('Until').fill('2020-01-01');
    await page.getByText('No entries match').waitFor();

    await page.goto('/tenants/acme/audit');
    await row(page, 'later').waitFor();
    expect(await row(page, 'earlier').count()).toBe(0);
    await page.getByRole('button', { name: /^More/ }).click();
    await link(page, 'Usage').click();
    await textOf(card(page, 'Usage')).toMatch(/Calls\s+1\s.*later/s);
    await page.getByLabel('Month').selectOption({ index: 1 });
    await page.getByText('No calls in').waitFor();
  });

  test('a token is shown to a user who has left, the list stays fresh, and one can revoke its own', async () => {
    const { admin } = server;
    const expiresAt = new Date(Date.now() + 3 * 86_400_000).toISOString();
    const { created } = await admin.change(op.CreateAdminTokenDocument, { name: 'alice', expiresAt });
    const page = await open('/admin/tokens', { expectedErrors: /status of 401/ }, created.secret);
    const dialog = page.getByRole('dialog');
    await button(page, 'New token').click();
    await dialog.getByLabel('Name').fill('auditor');
    await dialog.getByRole('radio', { name: /^Read/ }).check();
    expect(await dialog.getByRole('option').allTextContents()).toEqual([
      'With your own token',
      'In a day',
      'At a time that I choose',
    ]);
    await dialog.getByLabel('Expires').selectOption('In a day');
    const creation = await hold(page, 'CreateAdminToken');
    await button(dialog, 'Create').click();
    await creation.arrived;
    await button(dialog, 'Close').click();
    await textOf(card(page, 'Messages')).toContain('already sent');
    await link(page, 'Plans').click();
    creation.release();
    const secret = await card(page, 'Messages').getByText(/^tnt_/).innerText();
    expect(new URL(page.url()).pathname).toBe('/admin/plans');
    await button(page, 'Dismiss').click();

    await link(page, 'Tokens').click();
    await textOf(row(page, 'auditor')).toContain('Read');
    await admin.change(op.CreateAdminTokenDocument, { name: 'newcomer' });
    await refresh(page);
    await row(page, 'newcomer').waitFor();
    await page.clock.setFixedTime(Date.now() + 2 * 86_400_000);
    await textOf(row(page, 'auditor')).toContain('Expired');
    await expectAccessible(page);
    await button(page, 'Revoke alice').click();
    await textOf(dialog).toContain('You are signed in with this token');
    await button(dialog, 'Revoke').click();

    await setPlan(server, 'shown', { functions: '4' });
    await admin.change(op.CreateWebhookDocument, { name: 'shown', url: (await startEndpoint(204)).url });
    await Promise.all(
      Array.from({ length: 26 }, () => admin.change(op.TestWebhookDocument, { name: 'shown' })),
    );
    await page.getByLabel('Token', { exact: true }).fill(secret);
    await button(page, 'Sign in').click();
    const changing = page.getByRole('button', { name: /^(New|Edit|Delete|Revoke|Rotate|Disable|Send|Save)/ });
    await row(page, 'newcomer').waitFor();
    expect(await changing.count()).toBe(0);
    await link(page, 'Webhooks').click();
    await link(page, 'shown').click();
    await button(page, 'Show older deliveries').click();
    await expect.poll(() => row(page, 'webhook.test').count()).toBe(26);
    expect(await changing.count()).toBe(0);
    await link(page, 'Plans').click();
    await button(page, 'View shown').click();
    expect(await dialog.getByLabel('Functions').inputValue()).toBe('4');
    expect(await changing.count()).toBe(0);
  });

  test('while the history store is away each page says so, and a token can still be revoked', async () => {
    const away = await startServer();
    await away.admin.change(op.CreateAdminTokenDocument, { name: 'leaked' });
    await away.admin.change(op.CreateWebhookDocument, {
      name: 'billing',
      url: (await startEndpoint(204)).url,
    });
    const [port] = await freePorts(1);
    await away.restart({ TENANTRY_DATABASE_URL: `postgres://tenantry@127.0.0.1:${port}/tenantry` });
    const unavailable = 'The history is unavailable';

    const page = await visit(`${away.admin.url}/admin/webhooks/billing#token=${adminToken}`);
    await textOf(card(page, 'Deliveries')).toContain(unavailable);
    for (const tab of ['Webhooks', 'Plans', 'Usage', 'Audit log']) {
      await link(page, tab).click();
      await textOf(card(page, tab)).toContain(unavailable);
    }
    await link(page, 'Tokens').click();
    await textOf(card(page, 'Admin tokens')).toContain(unavailable);
    expect(await button(page, 'New token').isDisabled()).toBe(true);
    await confirm(page, 'Revoke', 'leaked');
    await page.getByText('No tokens yet').waitFor();
  });
});
