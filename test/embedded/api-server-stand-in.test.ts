// What the test cluster cannot be made to do at will, against a stand-in for its API server on loopback.
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import { KubernetesCluster } from '../../src/cluster/kubernetes/kubernetes-cluster.ts';
import { temporaryDirectory } from '../support/backend.ts';
import { FakeClock } from '../support/fake-clock.ts';

type Answer = (request: IncomingMessage) => { code: number } & Record<string, unknown>;

const ref = { namespace: 'acme', name: 'one' };

async function standIn(answer: Answer, user: object = {}, folder = temporaryDirectory()) {
  const requests: IncomingMessage[] = [];
  const server = createServer((request, response) => {
    requests.push(request.resume());
    const status = answer(request);
    response.writeHead(status.code).end(JSON.stringify(status));
  }).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const kubeconfig = join(folder, 'kubeconfig');
  const config = {
    clusters: [{ name: 'it', cluster: { server: url, 'insecure-skip-tls-verify': true } }],
    users: [{ name: 'it', user }],
    contexts: [{ name: 'it', context: { cluster: 'it', user: 'it' } }],
    'current-context': 'it',
  };
  writeFileSync(kubeconfig, JSON.stringify(config));
  const clock = new FakeClock();
  const open = (requestMs = 30_000) =>
    KubernetesCluster.open(clock, { kubeconfig, requestMs, watchStallMs: 60_000 });
  return { requests, clock, open };
}

describe('a write that loses a race for a quota', () => {
  const conflictOn = (kind: string, name: string) => ({
    code: 409,
    reason: 'Conflict',
    message: `Operation cannot be fulfilled on ${kind} "${name}"`,
    details: { kind, name },
  });
  const patch = (cluster: KubernetesCluster) => cluster.patch(kinds.pod, ref, { metadata: {} });
  const create = (cluster: KubernetesCluster) => cluster.create(kinds.secret, { metadata: ref });

  /** Lets each wait between two attempts pass, and resolves to `written` or the reason of the failure. */
  async function outcomeOf(write: Promise<unknown>, clock: FakeClock): Promise<string> {
    let outcome: string;
    write.then(
      () => (outcome = 'written'),
      ({ reason }) => (outcome = reason),
    );
    await expect.poll(() => clock.advance(500).then(() => outcome)).toBeDefined();
    return outcome;
  }

  test.each([
    ['a create', 'resourcequotas', create],
    ['a patch', 'clusterresourcequotas', patch],
    ['the create of a quota', 'resourcequotas', (it) => it.create(kinds.resourceQuota, { metadata: ref })],
  ])('is repeated: %s, on %s', async (_write, kind, write) => {
    const { requests, clock, open } = await standIn(() =>
      requests.length <= 4 ? conflictOn(kind, 'all') : { code: 200 },
    );
    expect([await outcomeOf(write(await open()), clock), requests.length]).toEqual(['written', 5]);
  });

  test('every time ends as an outage, which no caller takes for a write of someone else', async () => {
    const { requests, clock, open } = await standIn(() => conflictOn('resourcequotas', 'all'));
    expect([await outcomeOf(create(await open()), clock), requests.length]).toEqual(['Unavailable', 11]);
  });

  test.each([
    ['pods', patch],
    ['resourcequotas', (it) => it.patch(kinds.resourceQuota, ref, {}, { subresource: 'status' })],
  ])("is told apart from a conflict on the write's own object, among %s", async (kind, write) => {
    const { requests, clock, open } = await standIn(() => conflictOn(kind, ref.name));
    expect([await outcomeOf(write(await open()), clock), requests.length]).toEqual(['Conflict', 1]);
  });
});

describe("a kubeconfig's exec plugin", () => {
  const apiVersion = 'client.authentication.k8s.io/v1';
  const printing = (more = '') => `echo '{"status": {"token": "token-'$(wc -l <"$RUNS")'"${more}}}'`;

  async function withPlugin(script: string, answer: Answer = () => ({ code: 200 })) {
    const folder = temporaryDirectory();
    const runsFile = join(folder, 'runs');
    const noting = 'echo "$$ $KUBERNETES_EXEC_INFO" >>"$RUNS"';
    writeFileSync(join(folder, 'plugin'), `#!/bin/sh\n${noting}\n${script}\n`, { mode: 0o755 });
    const exec = { apiVersion, command: './plugin', env: [{ name: 'RUNS', value: runsFile }] };
    const { requests, ...rest } = await standIn(answer, { exec }, folder);
    const runs = () => readFileSync(runsFile, 'utf8').trim().split('\n');
    return { ...rest, runs, tokens: () => requests.map(({ headers }) => headers.authorization?.slice(7)) };
  }

  test('runs again only when its token is about to expire', async () => {
    const { clock, open, tokens, runs } = await withPlugin(
      printing(', "expirationTimestamp": "2030-01-01T00:15:00Z"'),
    );
    const cluster = await open();
    for (const minutes of [2, 10, 2.5]) {
      clock.step(minutes * 60_000);
      await cluster.get(kinds.secret, ref);
    }
    expect(tokens()).toEqual(['token-1', 'token-1', 'token-2']);
    expect(JSON.parse(runs()[0].split(' ')[1])).toEqual({
      apiVersion,
      kind: 'ExecCredential',
      spec: { interactive: false },
    });
  });

  test('that names no expiry runs again when its token is refused, once for all requests', async () => {
    let refused = '';
    const { clock, open, runs } = await withPlugin(printing(), ({ headers }) => ({
      code: headers.authorization === refused ? 401 : 200,
    }));
    const cluster = await open();
    clock.step(86_400_000);
    await cluster.get(kinds.secret, ref);
    expect(runs()).toHaveLength(1);
    refused = 'Bearer token-1';
    await Promise.all(Array.from({ length: 8 }, () => cluster.get(kinds.secret, ref)));
    expect(runs()).toHaveLength(2);
  });

  test('that hangs is killed at its deadline', async () => {
    const { open, runs } = await withPlugin("trap '' TERM; exec sleep 600");
    await expect(open(500)).rejects.toThrow(/plugin \S+ did not finish in 1\.5 s/);
    expect(() => process.kill(Number.parseInt(runs()[0], 10), 0)).toThrow('ESRCH');
  });

  test.each([
    ['echo "Log in first." >&2; exit 1', /plugin failed: Log in first\.$/],
    ['read code || { echo "No code." >&2; exit 1; }', /plugin failed: No code\.$/],
    ['echo a-secret', /plugin printed no token or certificate$/],
  ])('that gives no credential is named, with the cause: %s', async (script, message) => {
    await expect((await withPlugin(script)).open()).rejects.toThrow(message);
  });
});
