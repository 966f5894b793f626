import { once } from 'node:events';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import WebSocket from 'ws';
import { systemClock } from '../../src/lib/clock.ts';
import { Database } from '../../src/lib/database.ts';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { baseSettings, temporaryDirectory } from '../support/backend.ts';
import { type BuiltServer, runNode, startBuiltServer } from '../support/built-server.ts';
import { startGate } from '../support/gate.ts';
import { hostMark, isRunning, newMark } from '../support/processes.ts';
import { startServer } from '../support/server.ts';
import { allTime } from '../support/usage.ts';

const namespace = 'acme';

async function outcomeOf(args: string[], variables: Record<string, string> = {}) {
  const run = runNode(['dist/main.js', ...args], { ...baseSettings(), ...variables });
  return { code: await run.ended, stdout: run.stdout, stderr: run.stderr };
}

const refusedWith = (line: string) => ({ code: 1, stdout: '', stderr: `tenantry: ${line}\n` });

function stop({ child, ended }: BuiltServer, signal: NodeJS.Signals = 'SIGTERM') {
  child.kill(signal);
  return ended;
}

/** Code that answers with its host's mark once the gate is open. */
const waitingFor = (gate: { url: string }) => answering(`await fetch('${gate.url}').then(() => ${hostMark})`);

const inFlight = ({ admin }: BuiltServer, name: string) =>
  expect.poll(async () =>
    (await admin.fn(namespace, name)).instances.reduce((sum, { inFlight }) => sum + inFlight, 0),
  );

test.each([
  [['serve', '--port', 'x'], 'Bad value "x" for --port: expected a whole number from 0 to 65535.'],
  [['serve', '--prot', '1'], "Unknown option '--prot'. Did you mean --port? See: tenantry serve --help"],
])('%j gives one line and fails', async (args, line) => {
  expect(await outcomeOf(args)).toEqual(refusedWith(line));
});

test('a port or a data directory in use gives one line, and harms nobody', async () => {
  const { settings, admin } = await startBuiltServer();
  const taken = (setting: string) =>
    `Port ${settings[setting]} on 127.0.0.1 is already in use. Stop what uses it, or set ${setting}.`;
  await admin.onboard(namespace);
  const { url } = await admin.deploy({ namespace, name: 'f', code: answering(hostMark) });
  const before = await call(url);

  await Promise.all(
    Object.entries({
      TENANTRY_PORT: taken('TENANTRY_PORT'),
      TENANTRY_ROUTER_PORT: taken('TENANTRY_ROUTER_PORT'),
      TENANTRY_DATA_DIR: `Another Tenantry server is using the data directory ${settings.TENANTRY_DATA_DIR}. Stop it, or set TENANTRY_DATA_DIR.`,
    }).map(async ([setting, line]) =>
      expect(await outcomeOf(['serve'], { [setting]: settings[setting] })).toEqual(refusedWith(line)),
    ),
  );
  expect(await call(url)).toEqual(before);
});

test('a generated token is shown in the banner, kept private, and the same at the next start', async () => {
  const first = await startBuiltServer({ TENANTRY_ADMIN_TOKEN: '' });
  const { admin, routerUrl, settings, stdout } = first;
  const path = join(settings.TENANTRY_DATA_DIR, 'admin-token');
  expect(admin.token).toMatch(/^tnt_[\w-]{32}$/);
  expect([readFileSync(path, 'utf8'), statSync(path).mode & 0o777]).toEqual([`${admin.token}\n`, 0o600]);
  for (const text of [`${admin.url}/graphql`, `${routerUrl}/<tenant>/<function>`, path]) {
    expect(stdout).toContain(text);
  }
  expect(await call(`${admin.url}/healthz`)).toEqual({ status: 200, body: '{"ok":true}\n' });
  expect(await call(`${admin.url}/readyz`)).toEqual({ status: 200, body: '{"ok":true,"problems":[]}\n' });

  expect(await stop(first, 'SIGINT')).toBe(0);
  await startBuiltServer(settings);
  expect(await admin.send(op.ViewerDocument)).toMatchObject({ admin: true });
});

test('every line of the log is JSON, and no output holds a token', async () => {
  const server = await startBuiltServer({ TENANTRY_LOG_LEVEL: 'debug', TENANTRY_DEMO_AUTH: 'true' });
  const tokens = [server.admin.token, 'a-demo-login', 'tnt_a-wrong-token'];
  const tenant = server.admin.as('a-demo-login');
  const { url } = await tenant.deploy({
    name: 'f',
    code: answering('console.log(context.request.headers)'),
    public: false,
  });
  for (const api of tokens.map((token) => server.admin.as(token))) {
    await call(url, { headers: api.headers });
    for (const transport of ['http', 'sse', 'ws'] as const) await api.raw('{ xyz }', {}, transport);
  }
  const garbled = new WebSocket(`${server.admin.url}/graphql`, 'graphql-transport-ws');
  await once(garbled, 'open');
  garbled.send(Buffer.from([0xff]), { binary: false });
  expect((await once(garbled, 'close'))[0]).toBe(1007);
  await stop(server);

  const lines = server.stderr.trimEnd().split('\n');
  expect(lines.filter((line) => !line.startsWith('{'))).toEqual([]);
  expect(lines.map((line) => JSON.parse(line).msg)).toEqual(expect.arrayContaining(['audit', 'stopping']));
  expect(tokens.filter((token) => (server.stdout + server.stderr).includes(token))).toEqual([]);
});

test('SIGTERM closes subscriptions, lets calls in flight finish, and leaves no host', async () => {
  // Far longer than the test may take, so that a drain that waits for anything else fails it.
  const server = await startBuiltServer({ TENANTRY_DRAIN_SECONDS: '600' });
  const { admin } = server;
  const gate = await startGate();
  await admin.onboard(namespace);
  const { url } = await admin.deploy({ namespace, name: 'slow', code: waitingFor(gate) });
  const streams = (['ws', 'sse'] as const).map((via) => admin.subscribe(op.NamespaceEventsDocument, {}, via));
  for (const stream of streams) await stream.until((event) => event.kind === 'SYNCED');
  // As browsers do: connected ahead of need, with nothing sent.
  const silent = connect(Number(new URL(admin.url).port), '127.0.0.1').on('error', () => {});
  onTestFinished(() => void silent.destroy());
  const invoked = (via: 'http' | 'ws') =>
    admin
      .raw(op.InvokeFunctionDocument, { input: { namespace, name: 'slow' } }, via)
      .then(({ data }) => data?.invokeFunction.invocation);
  const calls = Promise.all([
    call(url),
    call(`${admin.url}/fn/acme/slow`, { headers: admin.headers }),
    invoked('http'),
    invoked('ws'),
  ]);
  await inFlight(server, 'slow').toBe(4);

  server.child.kill('SIGTERM');
  await expect.poll(() => streams.map((stream) => stream.ended)).toEqual([true, true]);
  expect(streams.map((stream) => stream.errors)).toEqual([[{ message: 'closed: 1001' }], []]);
  server.child.kill('SIGTERM');
  gate.open();

  const answers = await calls;
  expect(answers.map((answer) => answer?.status)).toEqual([200, 200, 200, 200]);
  expect(await server.ended).toBe(0);
  expect(answers.filter(({ body }) => isRunning(body))).toEqual([]);
});

test('a socket that carries a call is closed only after its answer, with its subscriptions never completed', async () => {
  const server = await startBuiltServer();
  const gate = await startGate();
  await server.admin.onboard(namespace);
  await server.admin.deploy({ namespace, name: 'slow', code: waitingFor(gate) });
  const socket = server.admin.socket({ retryAttempts: 0 });
  const seen: string[] = [];
  const run = (name: string, operation: unknown, variables = {}) =>
    socket.subscribe(
      { query: String(operation), variables },
      {
        next: ({ errors }) => seen.push(`${name} ${errors ? 'failed' : 'answered'}`),
        error: (error) => seen.push(`${name} ${error.code ?? error[0].extensions.code}`),
        complete: () => seen.push(`${name} completed`),
      },
    );
  run('stream', op.NamespaceEventsDocument, { name: 'quiet' });
  run('call', op.InvokeFunctionDocument, { input: { namespace, name: 'slow' } });
  await inFlight(server, 'slow').toBe(1);

  server.child.kill('SIGTERM');
  await expect.poll(() => server.stderr).toContain('"msg":"stopping"');
  run('latecomer', op.ViewerDocument);
  await expect.poll(() => seen).toEqual(['stream answered', 'latecomer UNAVAILABLE']);
  gate.open();
  await expect.poll(() => seen.slice(2)).toEqual(['call answered', 'call completed', 'stream 1001']);
  expect(await server.ended).toBe(0);
});

test.each([
  ['SIGKILL', 'auto', null],
  ['SIGKILL', 'off', null],
  ['SIGTERM', 'auto', 0],
  ['SIGTERM', 'off', 0],
] as const)(
  'a host that is stuck in a loop, and its child, do not outlive %s (sandbox %s)',
  async (signal, TENANTRY_SANDBOX, exitCode) => {
    // A killed server leaves its hosts' folders behind.
    const TMPDIR = temporaryDirectory();
    const server = await startBuiltServer({ TENANTRY_DRAIN_SECONDS: '1', TENANTRY_SANDBOX, TMPDIR });
    const marks = [newMark(), newMark()];
    const code = `module.exports = () => {
      require('node:child_process').spawn('sh', ['-c', 'sleep 600; :', '${marks[0]}']);
      process.title = '${marks[1]}';
      for (;;);
    };`;
    await server.admin.onboard(namespace);
    const { url } = await server.admin.deploy({ namespace, name: 'spin', code });
    const answer = call(url).catch(() => 'cut off');
    await expect.poll(() => marks.map(isRunning)).toEqual([true, true]);

    expect([await stop(server, signal), await answer]).toEqual([exitCode, 'cut off']);
    await expect.poll(() => marks.map(isRunning)).toEqual([false, false]);
  },
);

test('a call to an existing function is never 404 at start, however long the tenants take to load', async () => {
  // It uses up the time that a start gives to slow parts at once.
  const clock = {
    now: Date.now,
    after: (ms: number, then: () => void) => systemClock.after(ms === 5000 ? 0 : ms, then),
  };
  const server = await startServer({ clock });
  const tenants = Array.from({ length: 100 }, (_, index) => ({ name: `tenant-${index}` }));
  await server.admin.change(op.OnboardTenantsDocument, {
    tenants: [...tenants, { name: 'zeta' }],
    wait: true,
  });
  const { url } = await server.admin.deploy({ namespace: 'zeta', name: 'f', code: answering('1') });

  let first: Promise<{ status: number }>;
  await server.restart({}, async () => {
    first = vi.waitFor(() => call(url), { interval: 1, timeout: 30_000 });
  });
  expect([200, 503]).toContain((await first).status);
  await expect.poll(() => call(url)).toEqual({ status: 200, body: '1' });
});

test('a history of a newer format, or a damaged one, stops the start and is left as it is', async () => {
  const server = await startServer();
  const { historyPath, path } = server.app.dataDir;
  await server.app.stop();
  const history = new Database(historyPath);
  history.script('UPDATE history SET format = 99; PRAGMA wal_checkpoint(TRUNCATE)');
  history.close();
  const start = () => outcomeOf(['serve'], { TENANTRY_DATA_DIR: path });
  expect(await start()).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('it has format 99'),
  });
  writeFileSync(historyPath, 'no database'.repeat(100));
  expect(await start()).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/history\.db: file is not a database/),
  });
  expect(readFileSync(historyPath, 'utf8')).toBe('no database'.repeat(100));
});

test('a long call is billed as it runs, once, and is an error if the stop cuts it short', async () => {
  const [server, gate] = [
    await startServer({ settings: { TENANTRY_DRAIN_SECONDS: '1' } }),
    await startGate(),
  ];
  await server.admin.onboard(namespace);
  const { url } = await server.admin.deploy({ namespace, name: 'f', code: waitingFor(gate) });
  const report = async () => (await server.admin.send(op.UsageReportDocument, allTime)).nodes;
  const cut = call(url).catch(() => 'cut');
  await gate.holding(1);
  const [soFar] = await report();
  expect(soFar).toMatchObject({ calls: 1, errors: 0 });

  await server.restart();
  const [inAll] = await report();
  expect([await cut, inAll]).toMatchObject(['cut', { calls: 1, errors: 1 }]);
  expect(inAll.executionMs - soFar.executionMs).toBeGreaterThan(900);
});
