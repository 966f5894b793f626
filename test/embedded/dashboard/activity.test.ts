import type { Locator, Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { systemClock } from '../../../src/lib/clock.ts';
import { JobChangesDocument } from '../../../src/web/generated/operations.ts';
import * as op from '../../generated/operations.ts';
import { answering, call } from '../../support/api.ts';
import { adminToken } from '../../support/backend.ts';
import { button, card, expectAccessible, link, needsChromium, row, textOf } from '../../support/browser.ts';
import { markup, sharedDashboard } from '../../support/dashboard.ts';
import { hold } from '../../support/held-requests.ts';
import { jobIn, tomorrow } from '../../support/jobs.ts';
import { suiteNeeding } from '../../support/needs.ts';
import { startServer } from '../../support/server.ts';
import { freePorts } from '../../support/tools.ts';

/** Prints `?count=` lines that begin with `?say=`, and answers with `?status=`. */
const code = `module.exports = ({ request: { query: { say = '', count = 1, status = 200 } } }) => {
  for (let number = 1; number <= count; number++) console.log(say + ' #' + number + '.');
  return { status: Number(status), body: 'answered ' + say };
};`;
const hourMs = 3_600_000;

const ask = (url: string, query: Record<string, string>, id?: string) =>
  call(`${url}?${new URLSearchParams(query)}`, { headers: id ? { 'x-request-id': id } : {} });
const chooseRange = (page: Page, label: string) => page.getByLabel('Time range').selectOption({ label });
const topOf = async (line: Locator) => Math.round((await line.boundingBox()).y);

suiteNeeding('activity in the dashboard', needsChromium, () => {
  let shiftMs = 0;
  const clock = { ...systemClock, now: () => Date.now() + shiftMs };
  const { server, visit, open } = sharedDashboard({ clock });

  async function deploy(namespace: string, ...names: string[]): Promise<string> {
    await server.admin.onboard(namespace);
    const deployed = await Promise.all(names.map((name) => server.admin.deploy({ namespace, name, code })));
    return deployed[0].url;
  }

  test('charts and calls follow the range, and a call leads to its lines', async () => {
    const url = await deploy('charts', 'hello');
    shiftMs = -72 * hourMs;
    await ask(url, { say: 'long ago', status: '500' }).finally(() => (shiftMs = 0));
    for (let index = 0; index < 21; index++) await ask(url, { say: `call ${index}` });

    const page = await open('/tenants/charts?range=week', { hasTouch: true, timezoneId: 'UTC' });
    const traffic = card(page, 'Traffic');
    await textOf(traffic).toMatch(/Calls\s+22\s+Errors\s+1\s.*steps of 3 h/s);
    await traffic.getByText('List the calls').click();
    await textOf(traffic.getByRole('row').nth(1)).toContain('hello');

    await link(card(page, 'Functions'), 'hello').click();
    await link(page, 'Activity').click();
    const calls = link(card(page, 'Calls'), 'Log lines');
    await textOf(traffic).toMatch(/Calls\s+21\s+Errors\s+0\s/);
    await button(page, 'Show older calls').click();
    await expect.poll(() => calls.count()).toBe(21);
    await chooseRange(page, 'Last 30 days');
    await textOf(traffic).toMatch(/Calls\s+22\s.*steps of 12 h/s);
    await expect.poll(() => calls.count()).toBe(22);
    expect(page.url()).toContain('?range=month');

    const plot = page.getByRole('slider', { name: 'Traffic over time' });
    await plot.tap({ position: { x: 1, y: 10 } });
    await textOf(traffic).toMatch(/Calls\s+0\s/);
    await plot.press('End');
    for (let step = 0; step < 5; step++) await plot.press('ArrowLeft');
    // Three days are six steps, or seven if a step has begun since that call.
    const readings = [];
    for (const key of ['ArrowLeft', 'ArrowLeft']) {
      await plot.press(key);
      readings.push(await plot.getAttribute('aria-valuetext'));
    }
    expect(readings.filter((reading) => reading.includes('Calls 1, Errors 1'))).toHaveLength(1);
    await expectAccessible(page);
    await plot.press('Escape');
    await textOf(traffic).toMatch(/Calls\s+22\s/);
    await plot.hover();
    await textOf(traffic).toMatch(/Calls\s+0\s/);

    const hoursAgo = (hours: number) =>
      `${new Date(Date.now() - hours * hourMs).toISOString().slice(0, 13)}:30`;
    async function show(from: number, to: number): Promise<void> {
      await page.getByLabel('Start', { exact: true }).fill(hoursAgo(from));
      await page.getByLabel('End', { exact: true }).fill(hoursAgo(to));
      await button(page, 'Show').click();
    }
    await chooseRange(page, 'Custom range…');
    await show(70, 75);
    await textOf(page.getByRole('dialog')).toContain('The end must be after the start');
    await show(2000, 70);
    await textOf(traffic).toMatch(/Calls\s+1\s.*Earlier figures are no longer kept/s);
    await chooseRange(page, 'Custom range…');
    await show(75, 70);
    await textOf(traffic).toMatch(/Calls\s+1\s.*widened to whole hours/s);
    await calls.click();
    await textOf(page.getByLabel('Log lines')).toMatch(/^[^#]*long ago #1\.\s*$/);
    await button(page, 'Show the lines of all calls').click();
    await textOf(page.getByLabel('Log lines')).toMatch(/long ago.*call 20/s);
    await chooseRange(page, 'Last 24 hours');
    await textOf(page.getByLabel('Log lines')).toMatch(/^[^#]*call 0 #1/);
  });

  test('a log is searched, paged and followed in colour, and keeps the reader’s place', async () => {
    const url = await deploy('logs', 'hello');
    const colours = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((on) =>
      [30, 31, 32, 33, 34, 35, 36, 37].map((colour) => `\x1b[${colour};${40 + on}mok`),
    );
    await ask(url, { say: 'early', count: '250' });
    await ask(url, { say: `${'x'.repeat(5000)} the end` });
    await ask(
      url,
      { say: `\x1b[2K\x1b[31mfailed ${markup}${colours.join('')}\x1b[0m`, count: '2' },
      'order-7',
    );

    const page = await open('/tenants/logs/functions/hello/logs?search=FAILED', { colorScheme: 'dark' });
    const log = page.getByLabel('Log lines');
    await textOf(log.locator('.ansi-red').first()).toBe(`failed ${markup}`);
    expect(await log.locator('mark').allInnerTexts()).toEqual(['failed', 'failed']);
    expect(await log.innerText()).not.toMatch(/early|\[/);
    await expectAccessible(page);
    await page.emulateMedia({ colorScheme: 'light' });
    await expectAccessible(page);
    await page.getByLabel('Search the log').fill('#2.');
    await textOf(log).toMatch(/early #2\..*failed/s);
    await link(log, 'All lines of call order-7').click();
    await textOf(log).toMatch(/^[^#]*failed[^#]*#1\.[^#]*#2\.\s*$/);

    await button(page, 'Show the lines of all calls').click();
    await button(log, 'Show 4,012 more characters').click();
    await textOf(log).toContain('x the end');
    const [older, reading] = [button(log, 'Show older lines'), log.getByText('early #54.')];
    await older.scrollIntoViewIfNeeded();
    await button(page, 'Jump to the end').waitFor();
    const place = await topOf(reading);
    await older.click();
    await textOf(log).toContain('early #1.');
    await ask(url, { say: 'late', count: '900' });
    await textOf(log).toContain('late #900.');
    expect(await topOf(reading)).toBeCloseTo(place, -0.5);

    await button(page, 'Jump to the end').click();
    await ask(url, { say: 'last' });
    await textOf(log).toContain('last #1.');
    const { y, height } = await log.boundingBox();
    expect(await topOf(log.getByText('last #1.'))).toBeLessThan(y + height);
    expect(await log.locator('time').count()).toBe(1000);
  });

  test('jobs are queued, followed, retried and cancelled, and dialogs count what they act on', async () => {
    const namespace = 'jobs';
    await deploy(namespace, 'mail', 'gone');
    const enqueue = async (functionName: string, more = {}) =>
      (await server.admin.change(op.EnqueueJobDocument, { namespace, functionName, ...more })).job;
    const die = async (name: string) =>
      jobIn(server.admin, await enqueue(name, { path: '/?status=400' }), 'DEAD');
    await die('gone');
    await server.admin.change(op.DeleteFunctionDocument, { namespace, name: 'gone' });
    await Promise.all(Array.from({ length: 27 }, () => enqueue('mail', { runAt: tomorrow() })));
    const changes = server.admin.subscribe(JobChangesDocument, { namespace });
    expect(await changes.until(() => true)).toEqual({ kind: 'SYNCED' });
    changes.stop();

    const page = await open('/tenants/jobs/jobs?status=dead');
    const [dialog, messages] = [page.getByRole('dialog'), page.getByLabel('Messages')];
    await textOf(row(page, 'gone')).toContain('Cancel');
    expect(await page.getByRole('button', { name: /^Retry/ }).count()).toBe(0);

    await button(page, 'Queue a job').click();
    await dialog.getByLabel('Path').fill('/?status=400&say=hi');
    await dialog.getByLabel('Body').fill(markup);
    await button(dialog, 'Queue').click();
    await textOf(card(page, 'Latest answer')).toMatch(/400.*answered hi/s);
    await textOf(page.getByLabel('Body of the request')).toBe(markup);
    await page.getByRole('button', { name: /^Retry job/ }).click();
    await button(dialog, 'Retry').click();
    await textOf(row(page, 'Attempt 2')).toContain('400');
    await expectAccessible(page);
    await link(row(page, 'Attempt 2'), 'Log lines').click();
    await textOf(page.getByLabel('Log lines')).toMatch(/^[^#]*hi #1\.\s*$/);
    await page.goBack();
    await link(page, 'Back to the jobs').click();

    await button(page, 'Retry all').click();
    await textOf(dialog).toMatch(/Retry 1 dead job\?.*leaves out 1 job whose function/s);
    await die('mail');
    await button(dialog, 'Retry 2 dead jobs').click();
    await textOf(messages).toContain('Queued 2 jobs again.');
    await button(page, 'Dead 3').waitFor();
    await page.getByLabel('Filter by function').selectOption('mail');
    await button(page, 'Dead 2').waitFor();
    await button(page, 'Cancel all').click();
    await textOf(dialog).toContain('every dead job of mail in jobs');
    const cancelling = await hold(page, 'CancelJobs');
    await button(dialog, 'Cancel 2 dead jobs').click();
    await button(dialog, 'Close').click();
    await textOf(messages).toContain('already sent');
    cancelling.release();
    await textOf(messages).toContain('Cancelled 2 jobs.');
    await textOf(card(page, 'Jobs')).toContain('No dead jobs');

    await button(page, 'Queued 27').click();
    await button(page, 'Show older jobs').click();
    const cancels = page.getByRole('button', { name: /^Cancel job/ });
    await expect.poll(() => cancels.count()).toBe(27);
    await cancels.last().click();
    await button(dialog, 'Cancel').click();
    await button(page, 'Queued 26').waitFor();

    await link(page, 'Admin').click();
    await link(page, 'Jobs').click();
    await button(page, 'Dead 1').click();
    await textOf(row(page, 'gone')).toContain(namespace);
    await expectAccessible(page);
  });

  test('a token that only reads is offered no change to jobs, and sees only the jobs of the page', async () => {
    const namespace = 'reader';
    await deploy(namespace, 'mail', 'other');
    const enqueue = (functionName: string) =>
      server.admin.change(op.EnqueueJobDocument, { namespace, functionName, runAt: tomorrow() });
    const [{ job }] = await Promise.all([enqueue('other'), enqueue('mail')]);
    const reader = await server.admin.withNewToken(namespace, { scope: 'READ' });

    const page = await open(
      `/tenants/reader/functions/mail/jobs?status=queued&job=${job.id}`,
      {},
      reader.token,
    );
    await textOf(card(page, 'Job')).toContain('There is no such job here');
    await link(page, 'Back to the jobs').click();
    await button(page, 'Queued 1').waitFor();
    await textOf(card(page, 'Jobs')).toContain('Due in 24 h');
    expect(await card(page, 'Jobs').getByRole('button').count()).toBe(0);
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
    await textOf(card(page, 'Quota and limits')).toMatch(
      /Functions.*cannot be read.*does not enforce:.*CPU limits/s,
    );

    await link(page, 'hello').click();
    await textOf(page.getByLabel('Log lines')).toContain('Earlier lines cannot be read');
    await button(page, 'Invoke').click();
    await textOf(page.getByLabel('Log lines')).toContain('called');
    await link(page, 'Activity').click();
    await textOf(card(page, 'Traffic and calls')).toContain(unavailable);
    await textOf(card(page, 'Instances')).toContain('Calls in flight');
    await link(page, 'Logs').click();
    await textOf(card(page, 'Logs')).toContain(unavailable);
    await link(page, 'Jobs').click();
    await textOf(card(page, 'Jobs')).toContain(unavailable);
    await link(page, 'Revisions').click();
    await textOf(card(page, 'Revisions')).toContain(unavailable);
    await textOf(row(page, 'Revision 1')).toContain('Serving');
  });
});
