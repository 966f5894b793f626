import { expect, test } from 'vitest';
import * as op from '../../generated/operations.ts';
import { button, card, expectAccessible, link, needsChromium, row, textOf } from '../../support/browser.ts';
import { markup, sharedDashboard } from '../../support/dashboard.ts';
import { suiteNeeding } from '../../support/needs.ts';

const brokenTenants = new Set<string>();
const billing = {
  name: 'billing',
  async add({ name }) {
    if (brokenTenants.has(name)) throw new Error(`The ledger refused ${markup}`);
  },
  async resync() {},
  async remove() {},
};

suiteNeeding('tenants in the dashboard', needsChromium, () => {
  const { server, open } = sharedDashboard({ subscribers: [billing] });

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
});
