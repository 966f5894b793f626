import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { watchNamespaces } from '../../src/client/index.ts';
import * as op from '../generated/operations.ts';
import type { Api, Subscribed } from '../support/api.ts';
import { startServerAndCli } from '../support/cli.ts';
import { setPlan } from '../support/plans.ts';
import { sharedServer, startServer } from '../support/server.ts';

type Event = op.FollowCustomersSubscription['namespaceEvents'];

const labelsOf = (labels: Record<string, string>) =>
  Object.entries(labels).map(([key, value]) => ({ key, value }));
const inRegion = (region: string) => ({ labels: labelsOf({ region }) });
const namesOf = ({ nodes }: { nodes: Array<{ name: string }> }) => nodes.map(({ name }) => name).join(' ');
const update = (admin: Api, name: string, changes: Omit<op.UpdateTenantInput, 'name'>) =>
  admin.change(op.UpdateTenantDocument, { name, ...changes });
const isSynced = ({ kind }: Event) => kind === 'SYNCED';
/** Without the steps of an onboarding or a retirement. */
const storyOf = ({ events }: Subscribed<Event>) =>
  events
    .filter(({ kind }) => kind !== 'PART_CHANGED' && kind !== 'PHASE_CHANGED')
    .map(({ kind, namespace }) => `${kind} ${namespace?.name ?? ''}`.trim());

describe('among several tenants', () => {
  const server = sharedServer({ settings: { FISSION_RESOURCE_NAMESPACES: 'static' } });
  const find = (variables: op.FindTenantsQueryVariables = {}, api = server.admin) =>
    api.send(op.FindTenantsDocument, variables);
  const metadata = { customerId: 'cus_42', tags: ['é', null, 1.5] };

  beforeAll(async () => {
    const { admin } = server;
    await admin.onboard('static');
    for (const plan of ['free', 'pro']) await setPlan(server, plan);
    await admin.onboard('dora', { displayName: 'Shop 10', plan: 'pro', ...inRegion('us') });
    await admin.onboard('carl', { displayName: 'shop 9', plan: 'free', ...inRegion('eu') });
    await admin.onboard('bert', { displayName: 'Éclair & Söhne', plan: 'free' });
    const labels = labelsOf({ trial: '', region: 'eu' });
    await admin.onboard('anna', { displayName: 'Zoo', plan: 'pro', labels, metadata });
    await admin.onboard('gone', inRegion('eu'));
    await admin.retire('gone');
    await admin.change(op.SuspendTenantDocument, { name: 'carl' });
  });

  test.each<[op.FindTenantsQueryVariables, string]>([
    [
      { phases: [], plans: [], sources: [], search: ' ', labelSelector: '', suspended: null },
      'anna bert carl dora static',
    ],
    [{ labelSelector: 'region=eu' }, 'anna carl'],
    [{ labelSelector: 'region=eu', phases: ['REMOVED'] }, 'gone'],
    [{ labelSelector: 'region in (eu, us), !trial' }, 'carl dora'],
    [{ labelSelector: '!tenantry.io/plan' }, 'static'],
    [{ plans: ['free', 'unknown'] }, 'bert carl'],
    [{ plans: ['free'], suspended: false }, 'bert'],
    [{ suspended: true }, 'carl'],
    [{ sources: ['ENV'] }, 'static'],
    [{ search: 'SHOP' }, 'carl dora'],
    [{ search: 'eclair & so' }, 'bert'],
    [{ search: 'cus_42' }, ''],
    [{ orderBy: { field: 'NAME', direction: 'DESC' } }, 'static dora carl bert anna'],
    [{ orderBy: { field: 'DISPLAY_NAME' } }, 'bert carl dora static anna'],
    [{ orderBy: { field: 'PLAN' } }, 'static bert carl anna dora'],
    [{ orderBy: { field: 'CREATED_AT', direction: 'DESC' } }, 'anna bert carl dora static'],
    [
      {
        orderBy: { field: 'PHASE', direction: 'DESC' },
        phases: ['ACTIVE', 'REMOVED'],
        labelSelector: 'region=eu',
      },
      'gone carl anna',
    ],
  ])('%j lists %j', async (variables, names) => {
    const page = await find(variables);
    expect([namesOf(page), page.totalCount]).toEqual([names, page.nodes.length]);
  });

  test.each(['ASC', 'DESC'] as const)('pages lead forward and back in the order %s', async (direction) => {
    const orderBy = { field: 'PLAN', direction } as const;
    const all = namesOf(await find({ orderBy })).split(' ');
    const shown = (page) => [
      namesOf(page),
      page.pageInfo.hasPreviousPage,
      page.pageInfo.hasNextPage,
      page.totalCount,
    ];
    const expected = (from: number, to: number) => [all.slice(from, to).join(' '), from > 0, to < 5, 5];

    const first = await find({ orderBy, first: 2 });
    const second = await find({ orderBy, first: 2, after: first.pageInfo.endCursor });
    const last = await find({ orderBy, last: 1 });
    const [after, before] = [first.pageInfo.startCursor, last.pageInfo.startCursor];
    expect([first, second, last].map(shown)).toEqual([expected(0, 2), expected(2, 4), expected(4, 5)]);
    expect(shown(await find({ orderBy, last: 2, before }))).toEqual(expected(2, 4));
    expect(shown(await find({ orderBy, last: 9, before }))).toEqual(expected(0, 4));
    expect(shown(await find({ orderBy, after: last.pageInfo.endCursor }))).toEqual(expected(5, 5));
    expect(shown(await find({ orderBy, first: 1, after, before }))).toEqual(expected(1, 2));
    expect(shown(await find({ orderBy, last: 1, after, before }))).toEqual(expected(3, 4));
  });

  test('bad arguments are refused, with the cause', async () => {
    const byName = (await find()).pageInfo.endCursor;
    const byPlan = (await find({ orderBy: { field: 'PLAN' } })).pageInfo.endCursor;
    for (const [variables, message] of [
      [{ labelSelector: 'region in eu' }, 'Expected "(", but found "eu" at character 11.'],
      [{ labelSelector: 'fission.io/managed=true' }, 'cannot select by fission.io/managed'],
      [{ first: 1, last: 1 }, 'Give first or last, not both.'],
      [{ last: -1 }, 'last must be'],
      [{ before: 'garbage' }, 'before is not a cursor of this list.'],
      [{ after: byPlan }, 'after is not a cursor of this list in this order.'],
      [{ before: byName, orderBy: { field: 'PLAN' } }, 'before is not a cursor of this list in this order.'],
      [{ after: byPlan, orderBy: { field: 'PLAN', direction: 'DESC' } }, 'in this order.'],
    ]) {
      expect((await server.admin.raw(op.FindTenantsDocument, variables)).errors).toMatchObject([
        { message: expect.stringContaining(message), extensions: { code: 'INVALID' } },
      ]);
    }
    for (const transport of ['ws', 'sse'] as const) {
      const { errors } = await server.admin.raw(
        op.FollowCustomersDocument,
        { labelSelector: '=' },
        transport,
      );
      expect(errors).toMatchObject([{ extensions: { code: 'INVALID' } }]);
    }
  });

  test('a page from the end counts toward the cost of a query by its size', async () => {
    const errorsOf = async (size: string) => {
      const query = `{ namespaces(${size}) { nodes { functions(first: 1000) { nodes { name } } } } }`;
      return (await server.admin.raw(query)).errors?.map(({ message }) => message);
    };
    expect(await errorsOf('last: 10')).toBeUndefined();
    expect(await errorsOf('first: null, last: 1000')).toEqual([expect.stringContaining('MAX_QUERY_COST')]);
  });

  test('the summary counts the suspended, among all or among those that pass a filter', async () => {
    const count = (variables = {}) => server.admin.send(op.CountTenantsDocument, variables);
    expect(await count()).toEqual({ total: 5, suspended: 1 });
    expect(await count({ labelSelector: 'region=eu' })).toEqual({ total: 2, suspended: 1 });
    expect(await count({ plans: ['pro'] })).toEqual({ total: 2, suspended: 0 });
  });

  test('a tenant finds only itself, and never sees its metadata', async () => {
    const anna = await server.admin.withNewToken('anna');
    const record = { displayName: 'Zoo', plan: 'pro', labels: labelsOf({ region: 'eu', trial: '' }) };
    expect((await find({ search: 'zoo' })).nodes).toMatchObject([{ ...record, metadata }]);
    expect(await find({ labelSelector: 'region' }, anna)).toMatchObject({
      totalCount: 1,
      nodes: [{ ...record, metadata: null }],
    });
    const { endCursor: before } = (await find({ search: 'dora' })).pageInfo;
    expect(await find({ plans: ['free'], before }, anna)).toMatchObject({
      totalCount: 0,
      pageInfo: { hasNextPage: false, hasPreviousPage: false },
    });
    expect(await anna.send(op.CountTenantsDocument)).toEqual({ total: 1, suspended: 0 });
  });
});

describe('a filtered subscription', () => {
  const follow = async (api: Api, variables: op.FollowCustomersSubscriptionVariables) => {
    const stream = api.subscribe(op.FollowCustomersDocument, variables);
    await stream.until(isSynced);
    return stream;
  };

  test('tells who enters and leaves, and the same from any cursor, also after a restart', async () => {
    const server = await startServer();
    const { admin } = server;
    const filter = { labelSelector: 'region=eu', suspended: false, search: 'shop' };
    await admin.onboard('a', { displayName: 'Shop A', ...inRegion('eu') });
    await admin.onboard('b', { displayName: 'Shop B', ...inRegion('us') });
    const live = await follow(admin, filter);
    await update(admin, 'b', { displayName: 'Still a shop' });
    await update(admin, 'b', inRegion('eu'));
    await update(admin, 'a', { displayName: 'Shop of A' });
    await update(admin, 'a', { removeLabels: ['region'] });
    await admin.change(op.SuspendTenantDocument, { name: 'b' });
    await admin.change(op.ResumeTenantDocument, { name: 'b' });
    await update(admin, 'b', { displayName: '' });
    await admin.onboard('shop', inRegion('eu'));
    await admin.retire('shop');
    await live.until(({ namespace }) => namespace?.phase === 'REMOVED');
    expect(storyOf(live).join(', ').replaceAll(', UPDATED shop', '')).toBe(
      'SNAPSHOT a, SYNCED, ENTERED b, UPDATED a, LEFT a, LEFT b, ENTERED b, LEFT b, ENTERED shop, LEFT shop',
    );

    // After a restart the events are read from the history.
    await server.restart();
    for (const [index, { cursor: after }] of [...live.events.entries()].slice(1, 10)) {
      const resumed = await follow(server.admin, { ...filter, after });
      expect(resumed.events.slice(0, -1)).toEqual(live.events.slice(index + 1));
    }
  });

  test('gives each subscriber of one change its own kind, and a tenant nothing of others', async () => {
    const { admin } = await startServer();
    for (const name of ['a', 'b']) await admin.onboard(name, { ...inRegion('eu'), metadata: { secret: 1 } });
    const streams = [
      await follow(admin, { labelSelector: 'region=eu' }),
      await follow(admin, { labelSelector: 'region=us' }),
      await follow(admin, { labelSelector: 'region', name: 'a' }),
      await follow(admin, { name: 'a' }),
      await follow(await admin.withNewToken('a'), { labelSelector: 'region=us' }),
    ];
    const counts = admin.subscribe(
      'subscription { namespaceSummaryChanged(labelSelector: "region=us") { total } }',
    );
    await counts.until(({ total }) => total === 0);
    for (const name of ['b', 'a']) await update(admin, name, inRegion('us'));
    await expect
      .poll(() => streams.map((stream) => storyOf(stream).join(', ')))
      .toEqual([
        'SNAPSHOT a, SNAPSHOT b, SYNCED, LEFT b, LEFT a',
        'SYNCED, ENTERED b, ENTERED a',
        'SNAPSHOT a, SYNCED, UPDATED a',
        'SNAPSHOT a, SYNCED, UPDATED a',
        'SYNCED, ENTERED a',
      ]);
    expect([1, 4].map((index) => streams[index].events.at(-1).namespace.metadata)).toEqual([
      { secret: 1 },
      null,
    ]);
    await counts.until(({ total }) => total === 2);
  });

  test('of REMOVED records tells when one is no longer listed, and no other stream does', async () => {
    const server = await startServer({ settings: { TENANTRY_REMOVED_RECORD_COUNT: '1' } });
    const { admin } = server;
    for (const name of ['a', 'b']) await admin.onboard(name);
    await admin.retire('a', 'PURGE');
    const [removed, all] = [await follow(admin, { phases: ['REMOVED'] }), await follow(admin, {})];
    await admin.retire('b', 'PURGE');
    await admin.onboard('c');
    await all.until(({ namespace }) => namespace?.name === 'c');
    await expect.poll(() => storyOf(removed)).toEqual(['SNAPSHOT a', 'SYNCED', 'ENTERED b', 'LEFT a']);
    expect(all.events.filter(({ namespace }) => namespace?.name === 'a')).toEqual([]);

    await server.restart();
    const resumed = await follow(server.admin, { phases: ['REMOVED'], after: removed.events[1].cursor });
    expect(storyOf(resumed)).toEqual(['ENTERED b', 'LEFT a', 'SYNCED']);
    expect(await server.admin.tenant('a')).toBeNull();
  });

  test('keeps the map of watchNamespaces right, through a change of the default plan while no server ran', async () => {
    const server = await startServer();
    for (const plan of ['free', 'pro']) await setPlan(server, plan);
    await server.admin.onboard('a', { plan: 'free' });
    await server.admin.onboard('b');
    const kinds: string[] = [];
    const watch = watchNamespaces(server.admin.socket({ retryAttempts: 0 }), {
      plans: ['free'],
      onEvent: ({ kind }) => kinds.push(kind),
    });
    onTestFinished(watch.stop);
    const names = () => [...watch.items.keys()];
    await expect.poll(names).toEqual(['a']);

    await server.restart({ TENANTRY_DEFAULT_PLAN: 'free' });
    await update(server.admin, 'a', { plan: 'pro' });
    await expect.poll(names).toEqual(['b']);
    expect(kinds).not.toContain('RESET');
  });
});

describe('the command line', () => {
  test('lists and watches by the same filters', async () => {
    const { server, cli } = await startServerAndCli();
    const { admin } = server;
    await setPlan(server, 'pro', {}, { instances: 7 });
    await admin.onboard('b', { displayName: 'Zoo', plan: 'pro', metadata: { id: 7 }, ...inRegion('eu') });
    await admin.onboard('c', { displayName: 'Café', ...inRegion('us') });
    await admin.change(op.SuspendTenantDocument, { name: 'c' });
    const listed = async (...flags: string[]) =>
      namesOf({ nodes: await cli.json('tenant', 'list', ...flags) });

    expect(await listed('-l', 'region', '-l', 'region!=us')).toBe('b');
    expect(await listed('--plan', 'free,pro')).toBe('b');
    expect(await listed('--suspended')).toBe('c');
    expect(await listed('--no-suspended', '--source', 'watcher')).toBe('acme b');
    expect(await listed('--search', 'cafe')).toBe('c');
    expect(await listed('--sort', 'display-name', '--reverse')).toBe('b c acme');
    expect(await cli.ok('tenant', 'list')).toMatch(/\nb +Zoo +ACTIVE +pro +0 .* region=eu\n/);
    expect(await cli.ok('tenant', 'get', 'b')).toMatch(
      /Display name +Zoo\n.*Plan +pro\n.*region=eu\n.*"id": 7\n.*instances +7\n/s,
    );
    expect(await cli.run('tenant', 'list', '--plan', 'none')).toMatchObject({
      code: 0,
      stderr: 'No tenant matches.\n',
    });
    for (const command of ['list', 'watch']) {
      const refused = await cli.run('tenant', command, '-l', 'region in eu');
      expect(refused.stderr).toContain('Expected "(", but found "eu"');
      expect(refused.code).toBe(1);
    }

    const watch = cli.start('tenant', 'watch', '-l', 'region=eu');
    await expect.poll(() => watch.stdout).toContain('b: ACTIVE');
    await update(admin, 'acme', inRegion('eu'));
    await update(admin, 'b', inRegion('us'));
    await expect
      .poll(() => watch.stdout)
      .toMatch(/acme: ACTIVE \(now matches\)\n.* b: ACTIVE \(no longer matches\)\n$/);
  });

  test("a tenant's texts cannot steer the terminal or pose as a row, and JSON has them whole", async () => {
    const { server, cli } = await startServerAndCli();
    const text = 'A\x1b[2J\x1b]0;title\x07\x9b1A\r\nforged\u202e\b\x1b\x1b[0m[2J';
    await update(server.admin, 'acme', { displayName: text, metadata: { [text]: text } });
    const watch = cli.start('tenant', 'watch', '--json');
    await expect.poll(() => watch.stdout).toContain('\n');

    const outputs = [watch.stdout];
    for (const command of [['list'], ['get', 'acme']])
      for (const flags of [[], ['--json']]) outputs.push(await cli.ok('tenant', ...command, ...flags));
    for (const output of outputs) {
      expect(output).toContain('forged');
      expect(output).not.toMatch(/(?!\n)[\p{Cc}\u202e]|^\s*forged/mu);
    }
    expect(JSON.parse(watch.stdout.split('\n')[0]).namespace).toMatchObject({
      displayName: text,
      metadata: { [text]: text },
    });
  });
});
