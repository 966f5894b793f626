import { setMaxListeners } from 'node:events';
import { pino } from 'pino';
import { expect, onTestFinished, test } from 'vitest';
import { CachedCluster } from '../../src/cluster/cached-cluster.ts';
import { kinds } from '../../src/cluster/kinds.ts';
import { systemClock } from '../../src/lib/clock.ts';
import { LogStreams } from '../../src/workloads/pods/log-streams.ts';
import { PodOutput } from '../../src/workloads/pods/pod-output.ts';
import { LogsDocument } from '../generated/operations.ts';
import { call } from '../support/api.ts';
import { openKubernetes, uniqueName } from '../support/backend.ts';
import { printing } from '../support/printing.ts';
import { openProxy, startProxied } from '../support/proxied-server.ts';
import { startServer } from '../support/server.ts';

test('a log that cannot be read is an error; afterwards, and after a restart, each line is there once', async () => {
  const { proxy, server } = await startProxied();
  const fn = { namespace: (await server.admin.onboard(uniqueName('logs'))).name, name: 'f' };
  const { url } = await server.admin.deploy({ ...fn, code: printing });
  const read = async () => {
    const { data, errors } = await server.admin.raw(LogsDocument, fn);
    return (
      errors?.[0].extensions.code ?? data.function.logs.flatMap((line) => (line.notice ? [] : line.text))
    );
  };
  await call(`${url}?say=one`);
  await expect.poll(read).toEqual(['one']);

  const mend = proxy.fail(({ path }) => path.endsWith('/log'), { status: 500 });
  await proxy.down()();
  await expect.poll(read).toBe('UNAVAILABLE');
  await call(`${url}?say=two`);
  mend();
  await expect.poll(read).toEqual(['one', 'two']);

  await server.restart();
  await expect.poll(read).toEqual(['one', 'two']);
});

test("a new pod's log is read from its first line, however much it wrote before it could be followed", async () => {
  const { proxy, server } = await startProxied();
  const fn = { namespace: (await server.admin.onboard(uniqueName('logs'))).name, name: 'f' };
  const { url } = await server.admin.deploy({ ...fn, code: printing });
  const mend = proxy.fail(({ path }) => path.endsWith('/log'), { status: 500 });
  await call(`${url}?say=x&times=1500`);
  mend();
  const read = async () =>
    (await server.admin.raw(LogsDocument, { ...fn, tail: 5000 })).data?.function.logs.filter(
      ({ notice }) => !notice,
    );
  await expect.poll(read).toHaveLength(1500);
});

test('a pod for which its node has no stream is polled, up to the last line before its crash', async () => {
  const [{ admin }, proxy, term] = [await startServer(), await openProxy(), new AbortController()];
  const { name: namespace } = await admin.onboard(uniqueName('polled'));
  setMaxListeners(0, term.signal);
  onTestFinished(() => term.abort());
  const basics = { clock: systemClock, log: pino({ level: 'silent' }), signal: term.signal };
  const apiServer = await openKubernetes(proxy.kubeconfig);
  const cluster = new CachedCluster(basics, apiServer);
  const pods = cluster.cache(kinds.pod, { scope: { namespace } });
  await cluster.start();
  const output = new PodOutput(
    basics,
    apiServer,
    pods,
    { bookmarkOf: async () => undefined },
    new LogStreams(0),
  );
  const lines: string[] = [];
  output.onOutput((each) => each.notice || lines.push(...each.lines));
  output.lead(term.signal);

  const { url } = await admin.deploy({ namespace, name: 'f', code: printing });
  await call(`${url}?say=one`);
  await expect.poll(() => lines).toEqual(['one']);
  await call(`${url}?say=many&times=300`);
  await expect.poll(() => lines.length).toBe(301);
  await call(`${url}?say=last&exit=3`);
  await expect.poll(() => pods.all().filter(({ metadata }) => metadata.labels.functionUid)).toEqual([]);
  expect(lines).toEqual(['one', ...Array(300).fill('many'), 'last']);
  expect(proxy.requests.filter(({ query }) => query.follow)).toEqual([]);
});
