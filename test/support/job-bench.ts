// Jobs on a real store and real instances, with a fake clock and no server around them.

import { once, setMaxListeners } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { Invoker } from '../../src/calls/index.ts';
import { Meters } from '../../src/calls/meters.ts';
import { functionMarks, type JobSettings } from '../../src/cluster/annotations.ts';
import { kinds } from '../../src/cluster/kinds.ts';
import { createJobs, type JobsDeps } from '../../src/jobs/index.ts';
import { asking } from './asking.ts';
import { adminToken } from './backend.ts';
import { startBareExecutor } from './executor.ts';

export interface Arrival {
  headers: Record<string, string>;
  body: string;
  /** Has the function answer so. */
  answer(status?: number, more?: { headers?: object; body?: string; exit?: true }): void;
}

/** A server that functions ask what to answer. It keeps them waiting until the test says, or has set `always`. */
async function startDesk() {
  const desk = { arrivals: [] as Arrival[], always: undefined as number | undefined, code: '' };
  const server = createServer(async (request, response) => {
    const answer: Arrival['answer'] = (status = 200, more = {}) =>
      void response.end(JSON.stringify({ status, body: '', ...more }));
    desk.arrivals.push({ ...((await json(request)) as Arrival), answer });
    if (desk.always) answer(desk.always);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  desk.code = `module.exports = async ({ request: { headers, rawBody } }) => {
    const body = JSON.stringify({ headers, body: String(rawBody ?? '') });
    const told = JSON.parse(await ${asking(`'http://127.0.0.1:${server.address().port}'`, 'body')});
    return told.exit ? process.exit(1) : told;
  };`;
  return desk;
}

export async function startJobBench(newStore, given: Partial<JobsDeps> = {}, settings = {}) {
  const [store, desk, bare] = await Promise.all([newStore(), startDesk(), startBareExecutor(settings)]);
  const { basics, clock, cluster, caches, executor } = bare;
  const records = new Map();
  // No tenant here has limits of its own.
  const meters = new Meters(basics, {
    records: { get: (name) => records.get(name), onChange() {} },
    executor,
  });
  const invoker = new Invoker(basics, { executor, meters });
  const replicas: Array<{ services; faults }> = [];

  async function startReplica(more: Partial<JobsDeps> = {}) {
    const { history, faults } = await store.open();
    const lifetime = new AbortController();
    setMaxListeners(0, lifetime.signal);
    const { signal } = lifetime;
    const { services, modules } = createJobs(
      { ...basics, signal },
      {
        ...{ cluster, caches, records, history, invoker, executor, meters, isAlone: false, stopping: signal },
        adminToken,
        atOnce: { total: 1000, perTenant: 250 },
        perTenant: { jobs: 10_000, bytes: 2 ** 28 },
        kept: { days: 14, bytesPerTenant: 2 ** 30 },
        ...given,
        ...more,
      },
    );
    const ended = Promise.all(modules.map((module) => module.run?.(signal)));
    const stop = () => {
      lifetime.abort();
      return ended;
    };
    onTestFinished(async () => {
      faults.refusal = undefined;
      await stop();
    });
    const lead = () => void modules.map((module) => module.lead?.(signal));
    const replica = { ...services, services, history, faults, stop, lead };
    replicas.push(replica);
    return replica;
  }
  const first = await startReplica();
  const { jobs } = first;

  /** Resolves once every replica has made a round, or has failed to. */
  const rounds = () =>
    Promise.allSettled(replicas.map(({ services }) => services.jobQueue.edit(async () => {})));

  async function addTenant(name: string) {
    const { tenant, deploy } = await bare.addTenant(name);
    records.set(name, { ...tenant, phase: 'ACTIVE' });
    const configure = (functionName: string, jobs: JobSettings) =>
      cluster.patch(
        kinds.function,
        { namespace: name, name: functionName },
        { metadata: { annotations: functionMarks.write({ jobs }) } },
      );
    return {
      tenant,
      configure,
      async deploy(functionName: string, jobSettings: JobSettings = {}, spec = {}, code = desk.code) {
        await deploy(functionName, { requestsPerPod: 100, functionTimeout: 3600, ...spec }, code);
        await configure(functionName, jobSettings);
      },
      async enqueue(functionName: string, options = {}, body = '') {
        const request = {
          method: 'POST',
          path: '/',
          headers: { 'content-type': 'text/plain' },
          body: Buffer.from(body),
        };
        return (await jobs.enqueue(tenant, functionName, request, options)).job;
      },
      async setSuspended(suspended: boolean) {
        records.set(name, { ...records.get(name), suspended });
        await executor.add({ ...tenant, suspended }, basics.signal);
      },
      count: (...statuses) =>
        jobs.count({ tenancy: tenant.tenancy, statuses: statuses.length > 0 ? statuses : undefined }),
    };
  }

  let taken = 0;
  return {
    ...first,
    ...{ basics, clock, cluster, caches, records, desk, invoker, rounds, addTenant, startReplica },
    acme: await addTenant('acme'),
    /** The next call that reaches a function. */
    async arrival(): Promise<Arrival> {
      await expect.poll(() => desk.arrivals.length, { interval: 5 }).toBeGreaterThan(taken);
      return desk.arrivals[taken++];
    },
    async reaches({ id }, status: string) {
      await expect.poll(async () => (await jobs.get(id))?.status, { interval: 5 }).toBe(status);
      return jobs.get(id);
    },
    /** Lets time pass with a round on each replica every few seconds, as there would be. */
    async pass(ms: number, stepMs = 3000) {
      for (let left = ms; left > 0; left -= stepMs) {
        clock.step(Math.min(left, stepMs));
        await rounds();
      }
    },
  };
}
