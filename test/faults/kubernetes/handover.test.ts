// A subscriber follows onboardings while the built servers that share a PostgreSQL are killed and replaced.
import { expect, onTestFinished, test } from 'vitest';
import { follow, type StreamEvent } from '../../../src/client/follow.ts';
import { type NamespaceEvent, watchNamespaces } from '../../../src/client/index.ts';
import * as op from '../../generated/operations.ts';
import { openKubernetes, uniqueName } from '../../support/backend.ts';
import { type BuiltServer, startBuiltServer } from '../../support/built-server.ts';
import { suiteNeeding } from '../../support/needs.ts';
import { postgresqlNeeds, replicaSettings, sharedPostgresql } from '../../support/postgresql.ts';
import { makeNamespace, withoutWarmPods } from '../../support/tenants.ts';
import { inline } from '../support/operations.ts';
import { seededRandom, sized } from '../support/plan.ts';
import { leads } from '../support/replicas.ts';

/** The onboardings around the kill, and around each step of the rolling restart. */
const waves = { kill: sized(500, 3), restart: sized(250, 2) };
const eventually = { timeout: sized(300_000, 60_000), interval: 100 };

/** The replicas that take connections, as a Service has them. */
async function startReplicas(settings: Record<string, string>) {
  const serving: BuiltServer[] = [];
  const all: BuiltServer[] = [];
  let turn = 0;
  async function add(): Promise<void> {
    const replica = await startBuiltServer(settings);
    for (const list of [serving, all]) list.push(replica);
  }
  function stop(replica: BuiltServer, signal: NodeJS.Signals): Promise<number | null> {
    serving.splice(serving.indexOf(replica), 1);
    replica.child.kill(signal);
    return replica.ended;
  }
  await add();
  await add();
  const url = () => `${serving[turn++ % serving.length].admin.url.replace('http', 'ws')}/graphql`;
  return { serving, all, add, stop, socket: () => serving[0].admin.socket({ url, retryAttempts: 0 }) };
}

const changesIn = <Event extends StreamEvent>(events: Event[]): Event[] =>
  events.filter(({ kind }) => kind !== 'SYNCED');

suiteNeeding('replicas on PostgreSQL', postgresqlNeeds, () => {
  const postgresql = sharedPostgresql();

  test('a subscriber sees each change once, across a killed leader and a rolling restart', {
    timeout: sized(900_000, 180_000),
  }, async () => {
    const [cluster, random] = [await openKubernetes(), seededRandom()];
    const { serving, all, add, stop, socket } = await startReplicas(await replicaSettings(postgresql));
    const admin = () => serving[0].admin;

    const { name: quiet } = await admin().onboard(uniqueName('quiet'));
    await withoutWarmPods(serving[0], quiet);
    await admin().deploy({ namespace: quiet, name: 'idle', ...inline('idle') });
    const stateOfQuiet = async () => ({
      record: await admin().tenant(quiet),
      timeline: (await admin().send(op.TimelineDocument, { name: quiet })).timeline,
      function: { ...(await admin().fn(quiet, 'idle')), url: 'differs by replica' },
    });
    await expect.poll(stateOfQuiet).toMatchObject({ function: { status: 'READY' } });
    const quietBefore = await stateOfQuiet();

    const events: NamespaceEvent[] = [];
    const functionEvents: StreamEvent[] = [];
    let afterEvent = (): void => {};
    const fields = 'createdAt updatedAt lastError parts { name state attempts }';
    const tenants = watchNamespaces(socket(), {
      fields,
      onEvent(event) {
        events.push(event);
        afterEvent();
      },
    });
    const functions = follow<StreamEvent, never>(
      socket(),
      { query: String(op.FunctionEventsDocument), variables: { namespace: quiet }, apply() {} },
      { onEvent: (event) => functionEvents.push(event) },
    );
    for (const follower of [tenants, functions]) onTestFinished(follower.stop);
    await expect.poll(() => [tenants.status, functions.status]).toEqual(['live', 'live']);
    const [snapshot, functionSnapshot] = [events.splice(0), functionEvents.splice(0)];
    expect(functionSnapshot.map(({ kind }) => kind)).toEqual(['SNAPSHOT', 'SYNCED']);

    const names: string[] = [];
    const unfinished = () => names.filter((name) => tenants.items.get(name)?.phase !== 'ACTIVE').length;
    /** Labels namespaces, and strikes at an event that comes while they are being onboarded. */
    async function whileOnboarding(count: number, strike: () => Promise<unknown>): Promise<void> {
      // An onboarding has more than ten events.
      const due = events.length + 1 + Math.floor(random() * count * 5);
      const struck = new Promise((resolve) => {
        afterEvent = () => events.length === due && resolve(strike());
      });
      for (let made = 0; made < count; made++) names.push(await makeNamespace(cluster, 'wave', true));
      await struck;
      await expect.poll(unfinished, eventually).toBe(0);
    }

    await whileOnboarding(waves.kill, () => stop(serving.find(leads), 'SIGKILL'));
    await add();
    // The leader goes first, so that the Lease changes hands at least once more.
    for (const old of serving.toSorted((a, b) => Number(leads(b)) - Number(leads(a)))) {
      await add();
      await whileOnboarding(waves.restart, async () => expect(await stop(old, 'SIGTERM')).toBe(0));
    }

    expect(await stateOfQuiet()).toEqual(quietBefore);
    // Events come in order, so whatever the handovers caused is before these two.
    await admin().change(op.DeleteFunctionDocument, { namespace: quiet, name: 'idle' });
    await expect.poll(() => functionEvents.at(-1)?.kind).toBe('DELETED');
    await admin().change(op.SuspendTenantDocument, { name: quiet });
    await expect.poll(() => events.at(-1).namespace?.name).toBe(quiet);
    expect(changesIn(functionEvents).map(({ kind }) => kind)).toEqual(['DELETED']);
    const changes = changesIn(events);
    expect(changes.filter(({ namespace }) => !names.includes(namespace?.name))).toMatchObject([
      { kind: 'UPDATED', namespace: { name: quiet } },
    ]);

    for (const name of names) {
      const own = changes.filter(({ namespace }) => namespace.name === name);
      const phases = own
        .filter(({ kind }) => kind === 'PHASE_CHANGED')
        .map(({ namespace }) => namespace.phase);
      expect(phases, name).toEqual(['DISCOVERED', 'REGISTERING', 'ACTIVE']);
      const finished = own.filter(({ part }) => part?.state === 'ACTIVE').map(({ part }) => part.name);
      expect(finished.sort(), name).toEqual(quietBefore.record.parts.map((part) => part.name).sort());
    }

    // What it gathered from several leaders is what the store holds, and adds up to a new snapshot.
    const replay = admin().subscribe(op.NamespaceEventsDocument, { after: snapshot.at(-1).cursor });
    await replay.until(({ kind }) => kind === 'SYNCED');
    expect(changesIn(replay.events).map(({ cursor }) => cursor)).toEqual(changes.map(({ cursor }) => cursor));
    const fresh = watchNamespaces(socket(), { fields });
    onTestFinished(fresh.stop);
    await expect.poll(() => fresh.status).toBe('live');
    expect(tenants.items).toEqual(fresh.items);

    for (const follower of [tenants, functions, fresh]) follower.stop();
    // A server that still ran would retire every tenant as the test clears them away.
    await Promise.all([...serving].map((replica) => stop(replica, 'SIGTERM')));
    for (const { stderr } of all) expect(stderr).not.toMatch(/"level":"error"|history was lost/);
  });
});
