import { test } from 'vitest';
import { answering } from '../../support/api.ts';
import { adminToken } from '../../support/backend.ts';
import { button, card, link, needsChromium, row, textOf } from '../../support/browser.ts';
import { sharedDashboard } from '../../support/dashboard.ts';
import { suiteNeeding } from '../../support/needs.ts';
import { startServer } from '../../support/server.ts';
import { freePorts } from '../../support/tools.ts';

suiteNeeding('activity in the dashboard', needsChromium, () => {
  const { visit } = sharedDashboard();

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
    await textOf(card(page, 'Traffic and calls')).toContain(unavailable);
    await textOf(card(page, 'Instances')).toContain('Calls in flight');
    await link(page, 'Revisions').click();
    await textOf(card(page, 'Revisions')).toContain(unavailable);
    await textOf(row(page, 'Revision 1')).toContain('Serving');
  });
});
