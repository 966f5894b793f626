import { expect, test } from 'vitest';
import { Database } from '../../src/lib/database.ts';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { Cli, failure, sharedServerAndCli, startServerAndCli } from '../support/cli.ts';
import { freePorts } from '../support/tools.ts';
import { cliOf } from '../support/transfer.ts';

const { server, newTenant } = sharedServerAndCli();
/** Unlike the default, it holds a call that was made just before a month ended. */
const lately = ['--from', '1h'];

test.each([
  ['usage --month 2030-1', 'Expected a month such as 2030-01'],
  ['usage --from 2030-02-30', '2030-02 has 28 days'],
  ['usage --month 2030-01 --to 2030-02-01', "cannot be used with option '--to <when>'"],
  ['usage --from 2020-01-31 --to 2020-01-31', '--from (2020-01-31T00:00:00Z) is not before --to'],
  ['usage --to 2020-01-31', 'the start of this month'],
  ['usage --by day,hour', 'only one of hour, day and month'],
  ['usage --by week', 'Expected one of function, hour, day, month'],
  ['usage --csv --json', "cannot be used with option '--json'"],
  ['usage --tenant ', 'Expected some text'],
  ['audit --since 1h --until 2h', 'The range is empty'],
  ['audit --limit 0', 'Expected at least 1'],
  ['fn logs f --follow --until 1h', "cannot be used with option '-f, --follow'"],
])('%j is a usage error', async (line, message) => {
  expect(await new Cli().run(...line.split(' '))).toEqual(failure(2, message));
});

test("usage tells a purged tenant from the next of its name, and a tenant's token gets its own", async () => {
  const { namespace, cli } = await newTenant();
  for (const calls of [2, 1]) {
    await server.admin.onboard(namespace);
    await server.admin.deploy({ namespace, name: 'f', code: answering('"four"') });
    for (let made = 0; made < calls; made++) await cli.ok('fn', 'invoke', 'f');
    if (calls === 2) await server.admin.retire(namespace, 'PURGE');
  }
  const rows = await cli.with({ TENANTRY_TENANT: '' }).json('usage', ...lately);
  const [present, purged] = rows
    .filter(({ tenant }) => tenant === namespace)
    .sort((a, b) => a.calls - b.calls);
  expect([purged, present]).toMatchObject([
    { calls: 2, errors: 0, bytesSent: 8 },
    { calls: 1, errors: 0, bytesSent: 4 },
  ]);
  expect(purged.tenancy).not.toBe(present.tenancy);
  expect(await cli.json('usage', ...lately, '--tenancy', purged.tenancy)).toEqual([purged]);
  expect(await cli.ok('usage', ...lately, '--by', 'function,day')).toMatch(
    new RegExp(
      `^TENANT +UID +DAY +FUNCTION +CALLS.*\n${namespace} +${present.tenancy} +[\\d-]{10} +f +1 +0 `,
      's',
    ),
  );
  const own = cliOf(await server.admin.withNewToken(namespace, { scope: 'READ' }));
  expect(await own.json('usage', ...lately)).toMatchObject([{ tenancy: present.tenancy, calls: 1 }]);
  expect(await own.run('usage', '--month', '2020-02')).toEqual({
    code: 0,
    stdout: '',
    stderr: 'No usage from 2020-02-01T00:00:00Z to 2020-03-01T00:00:00Z.\n',
  });
});

test('the CSV has every page of a month, and nothing from beyond it', async () => {
  const { cli } = await newTenant();
  const now = new Date();
  const [start, end] = [-1, 0].map((ahead) => Date.UTC(now.getUTCFullYear(), now.getUTCMonth() + ahead));
  const history = new Database(server.app.dataDir.historyPath);
  history.script(`
    PRAGMA busy_timeout = 10000;
    INSERT INTO tenancies VALUES ('uid', 'billed', ${end}, 0, 0);
    WITH RECURSIVE counted (n) AS (SELECT 1000 UNION ALL SELECT n + 1 FROM counted WHERE n < 2000)
    INSERT INTO usage_quarters (tenancy, at, function_name, billed_calls, execution_ms, billed_errors, bytes_sent)
      SELECT 'uid', ${start}, 'f' || n, 3, 1.5, 1, 5000000000 FROM counted
      UNION ALL SELECT 'uid', ${end}, 'later', 1, 1, 0, 1`);
  history.close();

  const [from, to] = [start, end].map((time) => new Date(time).toISOString());
  const csv = await cli.ok('usage', '-t', 'billed', '--month', from.slice(0, 7), '--by', 'function', '--csv');
  expect(csv.split('\r\n')).toEqual([
    'tenant,uid,tenancy,functionName,from,to,calls,errors,executionMs,bytesSent',
    ...Array.from({ length: 1001 }, (_, n) => `billed,uid,uid,f${1000 + n},${from},${to},3,1,1.5,5000000000`),
    '',
  ]);
});

test('a named admin token acts under its name, which the audit log and the timeline show', async () => {
  const { namespace, cli } = await newTenant();
  const named = async (...args: string[]) =>
    cli.with({ TENANTRY_TOKEN: await cli.ok('admin-token', 'create', ...args) });
  const [alice, billing] = [await named('alice'), await named('billing', '--read-only', '--expires', '2h')];
  await alice.ok('tenant', 'suspend', namespace);
  await server.admin.change(op.UpdateTenantQuotaDocument, {
    name: namespace,
    quota: [{ resource: 'pods', limit: '7' }],
  });
  expect(await billing.run('tenant', 'resume', namespace)).toMatchObject({ code: 4 });

  expect(await billing.ok('audit')).toMatch(
    /^TIME.*\n\S+Z +admin:billing +resumeTenant .*FORBIDDEN\n.*updateTenantQuota .*OK +quota.pods=7\n.*admin:alice +suspendTenant .*\n.*onboardTenant .*\n$/,
  );
  const actions = async (...flags: string[]) =>
    (await cli.json('audit', ...flags)).map(({ action }) => action);
  expect(await actions('--caller', 'admin:alice')).toEqual(['suspendTenant']);
  expect(await actions('--outcome', 'forbidden', '--since', '1h')).toEqual(['resumeTenant']);
  expect(await actions('--action', 'onboardTenant')).toEqual(['onboardTenant']);
  expect(await actions('--until', '1h')).toEqual([]);
  expect(await actions('--limit', '2')).toEqual(['resumeTenant', 'updateTenantQuota']);
  expect((await cli.run('audit', '-n', '3')).stderr).toContain('There are older entries');
  expect((await cli.run('audit', '-n', '4')).stderr).toBe('');

  expect(await cli.ok('tenant', 'get', namespace)).toMatch(
    /Timeline:\n.*ACTIVE.*SUSPENDED +by admin:alice\n.*QUOTA CHANGED +by admin +pods: \d+ to 7\n$/s,
  );
  expect(await cli.json('tenant', 'get', namespace)).toMatchObject({
    transitions: [{ to: 'DISCOVERED' }, { to: 'REGISTERING' }, { to: 'ACTIVE' }],
    figures: { total: { calls: 0 } },
    timeline: { totalCount: 5 },
  });

  const list = await cli.ok('admin-token', 'list');
  expect(list).toMatch(/ billing +read-only +admin .* in 2h\n/);
  await cli.ok('admin-token', 'revoke', /\n(\S+) +alice +full .* never\n/.exec(list)[1]);
  expect(await alice.run('tenant', 'list')).toMatchObject({ code: 4 });
});

test("a tenant's text in the audit log can neither control the terminal nor pose as an entry", async () => {
  const { namespace, cli } = await newTenant();
  const tenant = await server.admin.withNewToken(namespace);
  await tenant.refusals(op.DeleteFunctionDocument, { namespace, name: 'a\x1b]0;title\x07\nforged\u202e' });
  const shown = await cli.with({ NO_COLOR: '1' }, { isTTY: true }).ok('audit', '--caller', 'token:test');
  expect(shown.split('\n')).toEqual([
    expect.stringMatching(/^TIME/),
    expect.stringContaining('a\\u001b]0;title\\u0007 forged\\u202e'),
    '',
  ]);
});

test('logs are chosen by text, request and time, also while they are followed', async () => {
  const { namespace, cli } = await newTenant();
  await server.admin.deploy({ namespace, name: 'f', code: answering('console.log(context.request.url)') });
  const lines = async (...flags: string[]) =>
    (await cli.ok('fn', 'logs', 'f', '--json', ...flags)).match(/.+/g)?.map((line) => JSON.parse(line)) ?? [];
  for (const [index, path] of ['/Apple', '/pear'].entries()) {
    await cli.ok('fn', 'invoke', 'f', path);
    await expect.poll(lines).toHaveLength(index + 1);
  }
  const [apple, pear] = await lines();
  expect(await lines('--search', 'apple')).toEqual([apple]);
  expect(await lines('--until', pear.at)).toEqual([apple]);
  expect(await lines('--request-id', pear.requestId)).toEqual([pear]);

  const followed = cli.start('fn', 'logs', 'f', '--follow', '--search', 'apple');
  for (const path of ['/plum', '/pineapple']) await cli.ok('fn', 'invoke', 'f', path);
  await expect.poll(() => followed.stdout.match(/\/\w+$/gm)).toEqual(['/Apple', '/pineapple']);
});

test('while the history store is away, only what needs it is missing', async () => {
  const { server, cli } = await startServerAndCli();
  await server.admin.deploy({ namespace: 'acme', name: 'f', code: answering('console.log("called")') });
  const { token } = await cli.json('token', 'create', 'leaked');
  const { token: adminToken } = await cli.json('admin-token', 'create', 'leaked');
  await cli.ok('schedule', 'set', 'f', '--cron', '@yearly');
  const [port] = await freePorts(1);
  await server.restart({ TENANTRY_DATABASE_URL: `postgres://tenantry@127.0.0.1:${port}/tenantry` });

  const cause = 'The history store cannot be reached.';
  const shows = (pattern: RegExp) => ({
    code: 0,
    stdout: expect.stringMatching(pattern),
    stderr: expect.stringContaining(cause),
  });
  expect(await cli.run('tenant', 'get', 'acme')).toEqual(
    shows(/Last hour +unavailable\n.*Quota:.*Timeline:\n +unavailable\n$/s),
  );
  expect(await cli.run('fn', 'get', 'f')).toEqual(shows(/Last hour +unavailable\n.*Revisions:/s));
  expect(await cli.json('tenant', 'get', 'acme')).toMatchObject({
    phase: 'ACTIVE',
    figures: null,
    timeline: null,
  });
  for (const line of ['usage --csv', 'audit', 'fn logs f', 'schedule history f', 'job list', 'job enqueue f'])
    expect(await cli.run(...line.split(' '))).toEqual(failure(5, cause));
  expect(await cli.run('schedule', 'list')).toEqual(shows(/\nf +f +@yearly +unavailable +in /));

  const followed = cli.start('fn', 'logs', 'f', '--follow');
  await expect.poll(() => followed.stdout).toContain(cause);
  await call(`${server.routerUrl}/acme/f`);
  await expect.poll(() => followed.stdout).toContain('called');

  await cli.ok('token', 'revoke', token.id);
  await cli.ok('admin-token', 'revoke', adminToken.id);
  expect(await cli.json('tenant', 'suspend', 'acme')).toMatchObject({ suspended: true });
});
