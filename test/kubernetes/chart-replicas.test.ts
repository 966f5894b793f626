// Two replicas as pods, under steady calls through their Service and with a schedule that fires every second.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { call } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { chartNeeds, sharedRelease } from '../support/chart.ts';
import { identifying } from '../support/fission.ts';
import { steadyCalls } from '../support/gate.ts';
import { suiteNeeding } from '../support/needs.ts';
import { postgresqlNeeds, sharedPostgresql } from '../support/postgresql.ts';
import { reportingTo, startSink } from '../support/sink.ts';

/** The server in the pod with this address. Only the test cluster's processes can be seen from here. */
function serverAt(address: string): number {
  const hasAddress = (pid: string) => {
    try {
      return readFileSync(`/proc/${pid}/environ`, 'utf8')
        .split('\0')
        .includes(`TENANTRY_POD_ADDRESS=${address}`);
    } catch {
      return false;
    }
  };
  const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name) && hasAddress(name));
  expect(pids).toHaveLength(1);
  return Number(pids[0]);
}

suiteNeeding('two replicas', { ...chartNeeds, ...postgresqlNeeds }, () => {
  const postgresql = sharedPostgresql();
  const values = {
    replicas: 2,
    storage: { volume: { accessMode: 'ReadWriteMany' } },
    database: { existingSecret: 'database', caSecret: 'database' },
  };
  const release = sharedRelease(values, async () => {
    const certificate = await postgresql.requireTls();
    const url = `${await postgresql.newDatabase()}?sslmode=verify-full&sslrootcert=/etc/tenantry/database/ca.crt`;
    const entries = [`--from-literal=url=${url}`, `--from-file=ca.crt=${certificate}`];
    await release.kubectl(['create', 'secret', 'generic', 'database', ...entries]);
  });
  const lease = { namespace: release.namespace, name: 'tenantry-leader' };
  const holder = async () => (await release.cluster.get(kinds.lease, lease)).spec.holderIdentity;

  test('neither a rolling restart nor a killed leader fails a call, miscounts one or fires a slot twice', {
    timeout: 300_000,
  }, async () => {
    const { admin } = release;
    const { name: namespace } = await admin.onboard(uniqueName('steady'));
    const { url: sink, reports } = await startSink();
    const { url } = await admin.deploy({ namespace, name: 'f', code: identifying() });
    await admin.deploy({ namespace, name: 'tick', code: reportingTo(sink) });
    await admin.change(op.CreateTimeTriggerDocument, {
      namespace,
      name: 'tick',
      functionName: 'tick',
      cron: '@every 1s',
    });
    const firesAgain = async () => {
      const before = reports.length;
      await expect.poll(() => reports.length).toBeGreaterThan(before + 1);
    };
    const range = { from: new Date(0).toISOString(), to: new Date(Date.now() + 3_600_000).toISOString() };
    const billed = async () => {
      const { nodes } = await admin.send(op.UsageReportDocument, {
        ...range,
        tenant: namespace,
        byFunction: true,
      });
      return nodes.find(({ functionName }) => functionName === 'f')?.calls;
    };
    // Only a call that gets an instance is billed, so this counts as one however often it is tried.
    await expect.poll(async () => (await call(url)).status).toBe(200);
    await firesAgain();
    const warm = await call(url);

    const before = await release.pods();
    const throughService = steadyCalls(url, 2, 5);
    await release.kubectl(['rollout', 'restart', 'deployment/tenantry']);
    await release.rolledOut();
    await firesAgain();
    const pods = await release.pods();
    expect(pods.filter(({ name }) => before.some((old) => old.name === name))).toEqual([]);
    const answers = await throughService.stop();
    expect(answers.length).toBeGreaterThan(100);
    // The body names the instance, so a cold start would show.
    expect(answers.filter(({ status, body }) => status !== 200 || body !== warm.body)).toEqual([]);
    const made = 2 + answers.length;
    await expect.poll(billed).toBe(made);

    const killed = await holder();
    const survivor = pods.find(({ apiUrl }) => !killed.startsWith(`${apiUrl} `));
    const onSurvivor = steadyCalls(`${survivor.routerUrl}/${namespace}/f`, 1, 5);
    const onLeader = admin.subscribe(op.JobEventsDocument, { namespace });
    const { cursor } = await onLeader.until(({ kind }) => kind === 'SYNCED');
    const reportedBefore = reports.length;
    process.kill(serverAt(new URL(killed.split(' ')[0]).hostname), 'SIGKILL');
    await expect.poll(holder).not.toBe(killed);
    await firesAgain();
    const later = await onSurvivor.stop();
    expect(new Set(later.map(({ body }) => body))).toEqual(new Set([warm.body]));
    await expect.poll(billed).toBe(made + later.length);
    const slots = reports.map(({ slot }) => slot);
    expect(slots).toEqual([...new Set(slots)]);
    await admin.onboard(uniqueName('later'));

    // A subscriber that resumes hears of every run since, whichever leader has made it.
    const resumed = admin.subscribe(op.JobEventsDocument, { namespace, after: cursor });
    for (const slot of slots.slice(reportedBefore + 1))
      await resumed.until(({ job }) => job?.schedule.slot === slot && job.endedAt);
    expect(resumed.events.map(({ kind }) => kind)).not.toContain('RESET');
  });
});
