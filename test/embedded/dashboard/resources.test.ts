import { expect, test } from 'vitest';
import * as op from '../../generated/operations.ts';
import { answering } from '../../support/api.ts';
import { button, link, needsChromium, row, textOf } from '../../support/browser.ts';
import { sharedDashboard } from '../../support/dashboard.ts';
import { suiteNeeding } from '../../support/needs.ts';

suiteNeeding("a tenant's resources in the dashboard", needsChromium, () => {
  const { server, open, openFunction } = sharedDashboard();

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
