import { expect, test } from 'vitest';
import * as op from '../../generated/operations.ts';
import { answering } from '../../support/api.ts';
import { button, card, expectAccessible, link, needsChromium, row, textOf } from '../../support/browser.ts';
import { markup, sharedDashboard } from '../../support/dashboard.ts';
import { hold, holdMatching } from '../../support/held-requests.ts';
import { suiteNeeding } from '../../support/needs.ts';
import { makeNamespace } from '../../support/tenants.ts';

const brokenTenants = new Set<string>();
const billing = {
  name: 'billing',
  async add({ name }) {
    if (brokenTenants.has(name)) throw new Error(`The ledger refused ${markup}`);
    return name === 'patient' ? { stillWorking: { message: 'Waiting for the ledger' } } : {};
  },
  async resync() {},
  async remove({ name }) {
    if (brokenTenants.has(name)) throw new Error('The ledger is locked');
  },
};

suiteNeeding('tenants in the dashboard', needsChromium, () => {
  const { server, open } = sharedDashboard({
    subscribers: [billing],
    settings: { FISSION_RESOURCE_NAMESPACES: 'fixed' },
  });

  test('a tenant is onboarded by keyboard, and turns active with no reload', async () => {
    const page = await open('/');
    const dialog = page.getByRole('dialog');
    await button(page, 'Onboard tenant').press('Enter');
    await page.keyboard.type('Not valid\n');
    await dialog.getByRole('alert').waitFor();
    expect(await dialog.getByLabel('Name', { exact: true }).getAttribute('aria-invalid')).toBe('true');

    await page.keyboard.press('ControlOrMeta+a');
    await page.keyboard.type('acme\n');
    await textOf(dialog).toMatch(/ready for its first function.*provisioner\s+[\d.]+ m?s/s);
    await page.keyboard.press('Escape');
    await textOf(row(page, 'acme')).toContain('Active');
    await textOf(page.getByRole('button', { name: /^Active/ })).toMatch(/\s1$/);
    await expectAccessible(page);

    await button(page, 'Onboard tenant').press('Enter');
    await page.keyboard.type('fixed');
    await textOf(dialog).toContain('is named in the server’s settings, but has no namespace yet');
    await link(dialog, 'Open it').press('Enter');
    await button(page, 'Create the namespace').press('Enter');
    await link(page, 'New function').waitFor();
  });

  test('a name in use is explained, and taken over only on purpose', async () => {
    const { admin, cluster } = server;
    await admin.onboard('taken', {
      displayName: 'Taken Ltd',
      quota: [{ resource: 'functions', limit: '7' }],
    });
    await admin.onboard('former');
    await admin.change(op.SuspendTenantDocument, { name: 'former' });
    await admin.change(op.RetireTenantDocument, { name: 'former', purgeAfterSeconds: 86_400, wait: true });
    const foreign = await makeNamespace(cluster, 'foreign');
    const page = await open('/');
    const dialog = page.getByRole('dialog');
    const name = dialog.getByLabel('Name', { exact: true });

    await button(page, 'Onboard tenant').click();
    await name.fill('taken');
    await textOf(dialog).toMatch(/taken \(Taken Ltd\) is a live tenant.*Open it\s+Change its settings/s);
    expect(await button(dialog, 'Onboard').isDisabled()).toBe(true);
    await name.fill('former');
    await textOf(dialog).toContain('a retired tenant, whose data is kept until it is purged on');
    expect(await button(dialog, 'Onboard').isDisabled()).toBe(true);
    await dialog.getByLabel('Bring it back').check();
    await expectAccessible(page);
    await button(dialog, 'Bring back').click();
    await textOf(dialog).toContain(
      'It is back, with its functions, secrets and tokens. It takes no calls until',
    );
    await button(dialog, 'Close').click();

    await button(page, 'Onboard tenant').click();
    await name.fill(foreign);
    await button(dialog, 'Add label').click();
    await page.keyboard.type('team');
    await dialog.getByLabel('Value of label 1').fill('Data Science');
    await dialog.getByText('Limits, metadata and owner').click();
    await dialog.getByLabel('Calls a second').fill('25');
    await dialog.getByLabel('Metadata').fill('{"customer": 42}');
    await button(dialog, 'Onboard').click();
    await textOf(dialog.getByRole('group', { name: 'Labels' })).toContain(
      '"Data Science" is not a valid label value',
    );
    await dialog.getByLabel('Value of label 1').fill('data-science');
    await button(dialog, 'Onboard').click();
    await dialog.getByLabel('Adopt this namespace').check();
    await button(dialog, 'Adopt').click();
    await textOf(dialog).toContain('The namespace is a tenant now');
    await link(dialog, 'Open tenant').click();
    await textOf(card(page, 'About')).toMatch(/Labels\s+team=data-science\s+Metadata.*"customer": 42/s);
    await textOf(card(page, 'Quota and limits')).toMatch(/Calls a second\s+0 of 25\s+Set for this tenant/);
  });

  test("edits of limits and of the profile keep another admin's changes, and show a conflict", async () => {
    const { admin } = server;
    const name = 'shared';
    await admin.change(op.SetPlanDocument, { name: 'pro', quota: [{ resource: 'functions', limit: '100' }] });
    await admin.onboard(name, { plan: 'pro', labels: [{ key: 'trial', value: '' }] });
    const update = (input) => admin.change(op.UpdateTenantDocument, { name, ...input });
    const page = await open('/tenants/shared');
    const [dialog, quota] = [page.getByRole('dialog'), card(page, 'Quota and limits')];
    await textOf(quota).toMatch(/Functions\s+0 of 100\s+From the plan pro/);

    await button(page, 'Edit limits').click();
    await dialog.getByLabel('Schedules').fill('3');
    await dialog.getByLabel('Memory limits').fill('512');
    await update({
      quota: [
        { resource: 'schedules', limit: '4' },
        { resource: 'secrets', limit: '5' },
      ],
    });
    await button(dialog, 'Save').click();
    await textOf(dialog).toContain('Somebody else has changed this to “4”');
    expect(await dialog.getByLabel('Secrets').inputValue()).toBe('5');
    await button(dialog, 'Keep mine').click();
    await button(dialog, 'Save').click();
    await textOf(dialog.getByRole('alert')).toContain('“Memory limits” needs a unit');
    await dialog.getByLabel('Memory limits').fill('');
    await button(dialog, 'Save').click();
    await textOf(quota).toMatch(/Secrets\s+At most 5\s+Set for this tenant/);
    await textOf(quota).toMatch(/Schedules\s+0 of 3\s+Set for this tenant/);

    await link(page, 'Settings').click();
    const profile = card(page, 'Profile');
    await profile.getByLabel('Display name').fill(markup);
    await button(profile, 'Remove label 1').click();
    await profile.getByLabel('Metadata').fill('{oops');
    await update({ plan: '', labels: [{ key: 'region', value: 'eu' }] });
    await button(profile, 'Save').click();
    await textOf(profile.getByRole('alert')).toContain('This is not JSON');
    await profile.getByLabel('Metadata').fill('');
    await button(profile, 'Save').click();
    await textOf(profile).toContain('Saved.');
    await expectAccessible(page);
    await link(page, 'Overview').click();
    await textOf(card(page, 'About')).toMatch(/^About\s+Labels\s+region=eu$/);
    await textOf(card(page, 'Timeline')).toMatch(
      /Display name: none to <img.*Label trial.*Plan: pro to none/s,
    );
  });

  test('a failing part shows its cause as text and can be retried, and a slow one says what it does', async () => {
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

    await link(page, 'Tenantry').click();
    await button(page, 'Onboard tenant').press('Enter');
    await page.keyboard.type('patient\n');
    await textOf(page.getByRole('dialog')).toMatch(/This goes on.*Waiting for the ledger/s);
  });

  test('a tenant is suspended, retired for a week, brought back, and purged without a jump', async () => {
    const { admin } = server;
    const { name } = await admin.onboard('doomed');
    await admin.deploy({ namespace: name, name: 'hello', code: answering('1') });
    const page = await open('/tenants/doomed/settings');
    const dialog = page.getByRole('dialog');
    const daysLeft = async () =>
      Math.round((Date.parse((await admin.tenant(name)).purgeAt) - Date.now()) / 86_400_000);
    await button(page, 'Suspend doomed').click();
    await button(dialog, 'Suspend').click();
    await link(page, 'Overview').click();
    await textOf(row(page, 'hello')).toContain('Suspended');
    expect(await link(page, 'New function').count()).toBe(0);
    await link(page, 'Settings').click();
    await button(page, 'Resume').click();
    await link(page, 'New function').waitFor();

    await button(page, 'Retire').click();
    await button(dialog, 'Retire').click();
    await page.getByText('Its data is kept until it is purged on').waitFor();
    expect(await daysLeft()).toBe(7);
    await button(page, 'Change the purge date').click();
    await dialog.getByLabel('Purge after another delay').check();
    await expectAccessible(page);
    await button(dialog, 'Save').click();
    await expect.poll(daysLeft).toBe(30);
    await button(page, 'Change the purge date').click();
    await dialog.getByLabel('Keep for good').check();
    await button(dialog, 'Save').click();
    await button(page, 'Set a purge date').waitFor();
    await button(page, 'Bring back doomed').click();
    await button(dialog, 'Bring back').click();

    await button(page, 'Retire').click();
    await dialog.getByLabel('Purge now').check();
    await dialog.getByLabel('Type doomed to confirm').fill('doome');
    expect(await button(dialog, 'Purge').isDisabled()).toBe(true);
    const purge = await hold(page, 'RetireTenant');
    await page.keyboard.type('d\n');
    await purge.arrived;
    await button(dialog, 'Close').click();
    await link(page, 'Tenantry').click();
    await page.getByRole('button', { name: /^Retired/ }).click();
    brokenTenants.add(name);
    purge.release();
    await textOf(card(page, 'Messages')).toContain('Purge doomed: done.');
    expect(new URL(page.url()).search).toBe('?phase=retired');
    await button(page, 'Onboard tenant').click();
    await page.keyboard.type(name);
    await textOf(dialog).toContain('doomed is being purged');
    await link(dialog, 'Open it').click();
    await textOf(page.getByRole('main')).toMatch(/Being purged.*is being purged.*The ledger is locked/s);
    brokenTenants.clear();
    await admin.change(op.ResyncTenantDocument, { name });
    await page.getByText('This tenant was purged').waitFor();
    await page.goBack();
    await textOf(row(page, name)).toContain('Purged');
    await link(page, name).click();
    await page.getByText('This tenant was purged').waitFor();
    expect(
      await page
        .getByRole('main')
        .getByRole('button', { name: /Purge|Bring back/ })
        .count(),
    ).toBe(0);
  });

  test('a purge or a suspension that is on its way spares a new tenant of the same name', async () => {
    const { admin } = server;
    const { name } = await admin.onboard('reused');
    const page = await open('/tenants/reused/settings');
    const dialog = page.getByRole('dialog');
    await button(page, 'Retire').click();
    await dialog.getByLabel('Purge now').check();
    await dialog.getByLabel('Type reused to confirm').fill(name);
    const purge = await hold(page, 'RetireTenant');
    await button(dialog, 'Purge').click();
    await purge.arrived;

    await admin.retire(name, 'PURGE');
    await admin.onboard(name, { displayName: 'The successor' });
    await page.getByText('The successor · Routes below').waitFor();
    expect(await dialog.count()).toBe(0);
    purge.release();
    await textOf(card(page, 'Messages')).toContain('that you meant is gone, so nothing was changed');
    expect(await admin.tenant(name)).toMatchObject({ phase: 'ACTIVE', purged: false });

    const suspension = await hold(page, 'SuspendTenant');
    await button(page, 'Suspend reused').click();
    await button(dialog, 'Suspend').click();
    await suspension.arrived;
    await admin.retire(name, 'PURGE');
    await admin.onboard(name, { displayName: 'The third' });
    await page.getByText('The third · Routes below').waitFor();
    suspension.release();
    await textOf(card(page, 'Messages')).toMatch(/Suspend reused: .* that you meant is gone/);
    expect(await admin.tenant(name)).toMatchObject({ suspended: false });
  });

  test('a domain is added, says why it does not answer, and is changed and removed', async () => {
    const { name: namespace } = await server.admin.onboard('hosted');
    await server.admin.deploy({ namespace, name: 'shop', code: answering('1'), public: false });
    const page = await open('/tenants/hosted/domains');
    const [dialog, domain] = [page.getByRole('dialog'), row(page, 'shop.example.com')];
    await button(page, 'Add domain').click();
    await dialog.getByLabel('Host name').fill('shop.example.com');
    await dialog.getByLabel('Serves').selectOption('shop');
    await button(dialog, 'Add').click();
    await textOf(domain).toMatch(/Not answering.*private/s);
    await expectAccessible(page);

    await button(page, 'Add domain').click();
    await dialog.getByLabel('Host name').fill('https://Shop.example.com/');
    await button(dialog, 'Add').click();
    await textOf(dialog.getByRole('alert')).toContain('has shop.example.com already');
    await button(dialog, 'Cancel').click();
    await button(domain, 'Edit shop.example.com').click();
    await dialog.getByLabel('Serves').selectOption('');
    await button(dialog, 'Save').click();
    await textOf(domain).toMatch(/All public routes\s+Routed/);
    await button(domain, 'Remove shop.example.com').click();
    await button(dialog, 'Remove').click();
    await page.getByText('No domains yet').waitFor();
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
    await textOf(entries.first()).toMatch(/^Quota changed.*Pods: 19 to 20\s+By admin:alice$/s);
    expect(await entries.count()).toBe(20);
    await expectAccessible(page);

    await button(timeline, 'Show older entries').click();
    await textOf(entries.last()).toContain('Discovered');
    await server.admin.change(op.SuspendTenantDocument, { name: 'storied' });
    await textOf(entries.first()).toMatch(/^Suspended.*By admin$/s);
    expect([await entries.count(), await timeline.getByRole('button').count()]).toEqual([24, 0]);
  });

  test('the list is paged, searched, filtered and sorted by the server, and follows changes', async () => {
    const { admin } = server;
    await admin.change(op.SetPlanDocument, { name: 'gold' });
    const tenants = Array.from({ length: 55 }, (_, index) => ({
      name: `many-${100 + index}`,
      labels: [{ key: 'seats', value: String(index) }],
      ...(index === 52 && { plan: 'gold', displayName: 'Müller GmbH' }),
    }));
    await admin.change(op.OnboardTenantsDocument, { tenants, wait: true });
    const page = await open('/?search=many');
    const names = () => expect.poll(() => page.getByRole('table').getByRole('link').allInnerTexts());
    await page.getByText('Showing 50 of 55').waitFor();
    // In a busy fleet, a refresh is always on its way and the next is always due.
    const tile = (name: string) => textOf(page.getByRole('button', { name: new RegExp(`^${name}`) }));
    const refresh = await holdMatching(page, '"after":null');
    await admin.change(op.SuspendTenantDocument, { name: 'many-100' });
    await refresh.arrived;
    const secondPage = await holdMatching(page, '"after":"');
    await button(page, 'Show more').click();
    await secondPage.arrived;
    await admin.change(op.SuspendTenantDocument, { name: 'many-101' });
    await tile('Suspended').toMatch(/\s2$/);
    await tile('All').toMatch(/\s55$/);
    secondPage.release();
    await page.getByText('Showing 55 of 55').waitFor();
    refresh.release();
    await textOf(row(page, 'many-101')).toContain('Suspended');
    await link(page, 'many-154').click();
    await card(page, 'Parts').waitFor();
    await page.goBack();
    await page.getByText('Showing 55 of 55').waitFor();
    await expect.poll(() => page.evaluate('scrollY')).toBeGreaterThan(2000);

    await page.keyboard.press('/');
    await page.keyboard.press('ControlOrMeta+a');
    await page.keyboard.type('muller');
    await names().toEqual(['many-152']);
    await page.getByLabel('Search tenants').fill('many');
    await button(page, 'Filters').click();
    await page.getByLabel('Labels').fill('seats in (');
    await textOf(page.getByRole('alert')).toContain('“Labels” is not valid');
    await page.getByLabel('Labels').fill('seats>51');
    await page.getByLabel('Order').selectOption('desc');
    await names().toEqual(['many-154', 'many-153', 'many-152']);
    await tile('All').toMatch(/\s3$/);
    await expectAccessible(page);
    await page.getByRole('button', { name: /^Suspended/ }).click();
    await page.getByText('No tenant matches').waitFor();
    for (const name of ['many-152', 'many-153']) await admin.change(op.SuspendTenantDocument, { name });
    await names().toEqual(['many-153', 'many-152']);
    await page.getByLabel('Plan').selectOption('gold');
    await names().toEqual(['many-152']);
    expect(new URL(page.url()).search).toBe(
      '?search=many&labels=seats%3E51&order=desc&phase=suspended&plan=gold',
    );
  });
});
