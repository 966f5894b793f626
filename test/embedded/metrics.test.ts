import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { maxCallSeries } from '../../src/metrics/function-series.ts';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { temporaryDirectory } from '../support/backend.ts';
import { built, builtBy } from '../support/builds.ts';
import { needsPromtool, promtoolComplaints, scrape, withMetrics } from '../support/metrics.ts';
import { suiteNeeding } from '../support/needs.ts';
import { startServer, type TestServer } from '../support/server.ts';
import { reaches } from '../support/tenants.ts';

const answersAsAsked =
  'module.exports = ({ request }) => ({ status: Number(request.query.status ?? 200), body: "" });';
const hello = { namespace: 'acme', name: 'hello' };
const ofHello = { function_namespace: 'acme', function_name: 'hello' };

async function startWithFunction(code = answersAsAsked) {
  const server = await startServer({ settings: withMetrics });
  await server.admin.onboard('acme');
  const { url } = await server.admin.deploy({ ...hello, code });
  return { server, url };
}

function eventually(server: TestServer, name: string, labels?: Record<string, string>) {
  return expect.poll(async () => (await scrape(server)).sum(name, labels));
}

test('metrics are off unless asked for, and then only on their own port', async () => {
  expect((await startServer()).app.urls.metrics).toBeUndefined();
  const server = await startServer({ settings: withMetrics });
  expect((await call(`${server.app.urls.metrics}/graphql`)).status).toBe(404);
  for (const other of [server.admin.url, server.routerUrl])
    expect((await call(`${other}/metrics`)).body).not.toContain('tenantry_leader');

  const metrics = await scrape(server);
  expect([metrics.sum('tenantry_leader'), metrics.sum('tenantry_ready')]).toEqual([1, 1]);
  expect(metrics.all('tenantry_watch_up').map(({ value }) => value)).toEqual(
    server.app.controlPlane.cluster.watchHealth().map(() => 1),
  );
  expect(metrics.sum('tenantry_watch_lists_total', { watch: 'namespaces' })).toBe(1);
  expect(metrics.sum('tenantry_queue_depth', { queue: 'part router' })).toBe(0);
  expect(metrics.sum('nodejs_eventloop_lag_p99_seconds')).toBeGreaterThanOrEqual(0);
});

test('a server whose cluster does not answer can be scraped, and says so', async () => {
  const apiServer = createServer((_request, response) => response.writeHead(503).end());
  await once(apiServer.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => apiServer.close().closeAllConnections());
  const cluster = {
    server: `http://127.0.0.1:${apiServer.address().port}`,
    'insecure-skip-tls-verify': true,
  };
  const KUBECONFIG = join(temporaryDirectory(), 'kubeconfig');
  const kubeconfig = {
    clusters: [{ name: 'down', cluster }],
    users: [{ name: 'down', user: { token: 'none' } }],
    contexts: [{ name: 'down', context: { cluster: 'down', user: 'down' } }],
    'current-context': 'down',
  };
  writeFileSync(KUBECONFIG, JSON.stringify(kubeconfig));
  const settings = {
    ...withMetrics,
    KUBECONFIG,
    TENANTRY_BACKEND: 'kubernetes',
    TENANTRY_LEADER_ELECTION: 'true',
  };
  const server = await startServer({ settings, ready: false });

  await eventually(server, 'tenantry_watch_failures_total', { watch: 'namespaces' }).toBeGreaterThan(0);
  const metrics = await scrape(server);
  for (const name of ['tenantry_watch_up', 'tenantry_ready', 'tenantry_leader'])
    expect(metrics.sum(name)).toBe(0);
});

test("calls are counted under Fission's names, by the route's pattern", async () => {
  const { server, url } = await startWithFunction();
  await server.admin.change(op.CreateHttpTriggerDocument, {
    namespace: 'acme',
    name: 'item',
    functions: [{ name: 'hello' }],
    route: '/items/{id}',
    public: true,
  });
  for (const status of [200, 200, 404, 500]) await call(`${url}?status=${status}`);
  for (const id of [1, 2]) await call(`${server.routerUrl}/acme/items/${id}`);
  await server.admin.change(op.InvokeFunctionDocument, { ...hello, method: 'PUT' });
  await call(`${server.routerUrl}/nobody/home`, { method: 'PROPFIND' });

  const metrics = await scrape(server);
  const calls = (labels: object) => metrics.sum('fission_function_calls_total', { ...ofHello, ...labels });
  expect(calls({})).toBe(7);
  expect(calls({ path: '/acme/hello', method: 'GET', code: '200' })).toBe(2);
  expect(calls({ path: '/acme/items/{id}' })).toBe(2);
  expect(calls({ path: '', method: 'PUT' })).toBe(1);
  expect(metrics.sum('fission_function_errors_total', ofHello)).toBe(2);
  expect(metrics.sum('fission_function_overhead_seconds_count', ofHello)).toBe(7);
  expect(metrics.sum('fission_function_cold_starts_total', ofHello)).toBe(1);
  expect(metrics.sum('http_requests_total', { listener: 'router' })).toBe(7);
  expect(metrics.sum('http_requests_total', { path: 'other', method: 'other', code: '404' })).toBe(1);
  expect(metrics.sum('http_requests_total', { listener: 'api', path: '/graphql' })).toBe(4);
  expect(metrics.sum('http_requests_in_flight')).toBe(0);
});

test('an instance that stops and one that cannot load are both counted', async () => {
  const { server, url } = await startWithFunction();
  await call(url);
  await server.admin.change(op.UpdateFunctionDocument, {
    ...hello,
    code: 'throw new Error("no")',
    check: false,
  });
  expect((await call(url)).status).toBe(502);

  await eventually(server, 'fission_function_running_seconds_count', ofHello).toBe(1);
  await eventually(server, 'fission_function_cold_start_errors_total', ofHello).toBe(1);
});

test('a function has a bounded number of series, and still every call is counted', async () => {
  const { server, url } = await startWithFunction();
  for (let extra = 0; extra < maxCallSeries + 20; extra++) await call(`${url}?status=${520 + extra}`);

  const metrics = await scrape(server);
  expect(metrics.all('fission_function_calls_total')).toHaveLength(maxCallSeries + 1);
  expect(metrics.sum('fission_function_calls_total', { path: 'other', code: '5xx' })).toBe(20);
  expect(metrics.all('http_requests_total', { listener: 'router' })).toHaveLength(1);
});

test('series go with their function and their tenant, and a late call does not bring them back', async () => {
  const { server, url } = await startWithFunction();
  const hanging = await server.admin.deploy({
    ...hello,
    name: 'hanging',
    code: answering('await new Promise(() => {})'),
  });
  await call(`${url}?status=500`);
  const caller = new AbortController();
  const late = call(hanging.url, { signal: caller.signal }).catch(() => {});
  const {
    executor,
    services: { manager },
  } = server.app.controlPlane;
  await expect
    .poll(() => executor.instancesOf(manager.records.get('acme'), 'hanging'))
    .toMatchObject([{ inFlight: 1 }]);

  await server.admin.change(op.DeleteFunctionDocument, { ...hello, name: 'hanging' });
  caller.abort();
  await late;
  await eventually(server, 'http_requests_in_flight').toBe(0);
  expect((await scrape(server)).text).not.toContain('hanging');

  await server.admin.change(op.DeleteFunctionDocument, hello);
  expect((await scrape(server)).text).not.toContain('hello');
  await server.admin.deploy({ ...hello, code: answersAsAsked });
  await call(url);
  expect((await scrape(server)).sum('fission_function_calls_total', ofHello)).toBe(1);

  await server.admin.retire('acme');
  expect((await scrape(server)).text).not.toContain('acme');
});

test('a tenant that fails shows by name until it recovers, and its onboarding counts once', async () => {
  let down = true;
  const work = async () => {
    if (down) throw new Error('The ledger is down.');
  };
  const subscribers = [{ name: 'ledger', add: work, resync: work, remove: work }];
  const server = await startServer({ settings: withMetrics, subscribers });
  const resync = () => server.app.controlPlane.services.manager.resync('acme');
  await server.admin.change(op.OnboardTenantDocument, { name: 'acme' });
  await reaches(server, 'acme', 'FAILED');

  const failing = await scrape(server);
  expect(failing.sum('tenantry_tenants', { phase: 'FAILED' })).toBe(1);
  expect(failing.all('tenantry_tenant_unsettled_seconds')).toMatchObject([
    { labels: { tenant: 'acme', phase: 'FAILED' } },
  ]);
  expect(failing.sum('tenantry_part_retries_total', { part: 'ledger' })).toBeGreaterThanOrEqual(1);
  expect(failing.sum('tenantry_part_retries_total', { part: 'router' })).toBe(0);
  expect(failing.sum('tenantry_onboarding_duration_seconds_count')).toBe(0);

  for (const phase of ['ACTIVE', 'FAILED', 'ACTIVE']) {
    down = phase === 'FAILED';
    resync();
    await reaches(server, 'acme', phase);
  }
  expect((await scrape(server)).text).not.toContain('acme');
  await server.admin.retire('acme');

  const metrics = await scrape(server);
  expect(metrics.sum('tenantry_onboarding_duration_seconds_count')).toBe(1);
  expect(metrics.sum('tenantry_tenant_transitions_total', { phase: 'ACTIVE' })).toBe(2);
  expect(metrics.sum('tenantry_part_duration_seconds_count', { part: 'ledger', operation: 'add' })).toBe(2);
  expect(metrics.sum('tenantry_part_duration_seconds_count', { part: 'ledger', operation: 'remove' })).toBe(
    1,
  );
});

test('open subscriptions and their resets are counted', async () => {
  const server = await startServer({ settings: withMetrics });
  const subscriptions = [
    server.admin.subscribe(op.NamespaceEventsDocument, {}, 'sse'),
    server.admin.subscribe(op.NamespaceEventsDocument, { after: 'from-another-server' }),
  ];
  for (const each of subscriptions) await each.until((event) => event.kind === 'SYNCED');

  const metrics = await scrape(server);
  expect(metrics.sum('tenantry_subscriptions')).toBe(2);
  expect(metrics.sum('tenantry_subscription_resets_total', { stream: 'namespaces' })).toBe(1);
  for (const each of subscriptions) each.stop();
  await eventually(server, 'tenantry_subscriptions').toBe(0);
});

test('builds are counted by outcome, and archives by size', async () => {
  const { server } = await startWithFunction(
    `${answering('1')} // ${randomBytes(300_000).toString('base64')}`,
  );
  const stored = await scrape(server);
  expect(stored.sum('fission_archives')).toBe(1);
  expect(stored.sum('fission_archive_memory_bytes')).toBeGreaterThan(300_000);

  for (const [name, script] of Object.entries({ good: '', bad: 'process.exit(1)' }))
    await server.admin.deploy({ namespace: 'acme', name, ...builtBy(script, answering('1')) });
  for (const name of ['good', 'bad']) await built(server.admin, 'acme', name);

  const metrics = await scrape(server);
  for (const outcome of ['succeeded', 'failed']) {
    expect(metrics.sum('tenantry_builds_finished_total', { outcome })).toBe(1);
    expect(metrics.sum('tenantry_build_duration_seconds_count', { outcome })).toBe(1);
  }
  expect(metrics.sum('tenantry_builds')).toBe(0);
});

test('the alerts use only metrics that exist, and the manual lists every one', async () => {
  const { text } = await scrape(await startServer({ settings: withMetrics }));
  const served = text.match(/(?<=^# TYPE )(tenantry|fission|http)_\w+/gm);
  const namedIn = (path: string) => readFileSync(path, 'utf8').match(/\b(tenantry|fission|http)_\w+/g);
  expect(served).toEqual(expect.arrayContaining(namedIn('deploy/alerts.yaml')));
  expect(new Set(namedIn('docs/reference/metrics.md'))).toEqual(new Set(served));
});

suiteNeeding('promtool', needsPromtool, () => {
  test('accepts a scrape, whatever is in a route', async () => {
    const { server } = await startWithFunction();
    const route = {
      namespace: 'acme',
      name: 'odd',
      functions: [{ name: 'hello' }],
      route: '/{id:\\d+"?}',
      public: true,
    };
    await server.admin.change(op.CreateHttpTriggerDocument, route);
    expect((await call(`${server.routerUrl}/acme/7?status=500`)).status).toBe(500);
    expect(promtoolComplaints(['check', 'metrics'], (await scrape(server)).text)).toBe('');
  });

  test('accepts the alert rules, which fire when they should and only then', () => {
    expect(promtoolComplaints(['check', 'rules', 'deploy/alerts.yaml'])).toBe('');
    expect(promtoolComplaints(['test', 'rules', 'test/embedded/alerts.test.yaml'])).toBe('');
  });
});
