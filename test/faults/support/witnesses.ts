import { expect } from 'vitest';
import type { Api } from '../../support/api.ts';

const query = 'subscription { namespaceEvents { kind cursor namespace { name phase } } }';

/** A well-behaved subscriber on each transport, and the onboardings that both must hear of. */
export async function startWitnesses(admin: Api) {
  const streams = [admin.subscribe(query, {}, 'ws'), admin.subscribe(query, {}, 'sse')];
  for (const stream of streams) await stream.until(({ kind }) => kind === 'SYNCED');
  const onboarded: string[] = [];

  async function onboard(count: number): Promise<void> {
    const tenants = Array.from({ length: count }, (_, index) => ({
      name: `seen-${onboarded.length + index}`,
    }));
    onboarded.push(...tenants.map(({ name }) => name));
    await admin.change(
      'mutation ($input: OnboardTenantsInput!) { onboardTenants(input: $input) { userErrors { message } } }',
      { tenants, wait: true },
    );
  }

  /** Resolves to the cursors of all changes. The last is that of the tenant named `last`. */
  async function expectNothingMissed(): Promise<string[]> {
    await admin.onboard('last');
    const isLast = ({ kind, namespace }) =>
      kind === 'PHASE_CHANGED' && namespace.name === 'last' && namespace.phase === 'ACTIVE';
    const cursors = [];
    for (const stream of streams) {
      await stream.until(isLast);
      const { events, errors, ended } = stream;
      const changes = events.slice(
        events.findIndex(({ kind }) => kind === 'SYNCED') + 1,
        events.findIndex(isLast) + 1,
      );
      const phases = new Map(onboarded.map((name) => [name, '']));
      for (const { kind, namespace } of changes) {
        if (kind === 'PHASE_CHANGED' && phases.has(namespace.name))
          phases.set(namespace.name, `${phases.get(namespace.name)} ${namespace.phase}`);
      }
      const incomplete = [...phases].filter(([, seen]) => seen !== ' DISCOVERED REGISTERING ACTIVE');
      expect({ incomplete, errors, ended }).toEqual({ incomplete: [], errors: [], ended: false });
      cursors.push(changes.map(({ cursor }) => cursor));
    }
    expect(cursors[0]).toEqual(cursors[1]);
    return cursors[0];
  }

  return {
    subscriptions: streams.length,
    heard: () => streams[0].events.length,
    onboard,
    expectNothingMissed,
  };
}
