// A tenant with limits of its own, set as an operator would with kubectl.
import { expect } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import type { TenantLimits } from '../../src/tenants/limits.ts';
import * as op from '../generated/operations.ts';
import { uniqueName } from './backend.ts';
import { identifying } from './fission.ts';
import type { TestServer } from './server.ts';

/** Resolves once the parts of each server have them. */
export async function setLimits(name: string, limits: TenantLimits, ...servers: TestServer[]): Promise<void> {
  const annotations = { 'tenantry.io/limits': JSON.stringify(limits) };
  await servers[0].cluster.patch(kinds.namespace, { name }, { metadata: { annotations } });
  for (const { app } of servers) {
    const { manager } = app.controlPlane.services;
    await expect.poll(() => manager.records.get(name).limits, { interval: 5 }).toEqual(limits);
    await manager.caughtUp(name, 10_000);
  }
}

export async function limitedTenant(server: TestServer, limits: TenantLimits, more = {}) {
  const { name: namespace } = await server.admin.onboard(uniqueName('limited'), more);
  await setLimits(namespace, limits, server);
  const url = (path: string) => `${server.routerUrl}/${namespace}/${path}`;
  return {
    namespace,
    url,
    limit: (next: TenantLimits) => setLimits(namespace, next, server),
    deploy: (name: string, input = {}) =>
      server.admin.deploy({ namespace, name, code: identifying(), ...input }),
    async ask(path: string) {
      const answer = await fetch(url(path));
      return {
        status: answer.status,
        retryAfter: answer.headers.get('retry-after'),
        body: await answer.text(),
      };
    },
    /** Of calls made one after another. */
    async statuses(count: number, path = 'f'): Promise<number[]> {
      const statuses = [];
      while (statuses.length < count) statuses.push((await this.ask(path)).status);
      return statuses;
    },
    async usage(): Promise<Record<string, { used: number | null; most: number | null }>> {
      const { limitUsage } = await server.admin.send(op.LimitUsageDocument, { name: namespace });
      return Object.fromEntries(limitUsage.map(({ limit, ...use }) => [limit, use]));
    },
    /** Resolves once it is live. */
    async watch(after?: string) {
      const stream = server.admin.subscribe(op.LimitEventsDocument, { namespace, after });
      const { cursor } = await stream.until(({ kind }) => kind === 'SYNCED');
      /** Such as `NEARING functions 4/5`. */
      const told = () =>
        stream.events.flatMap(({ kind, crossing: each }) =>
          each ? `${kind} ${each.limit} ${each.used}/${each.most}` : [],
        );
      return { cursor, told, tells: (...events: string[]) => expect.poll(told).toEqual(events) };
    },
  };
}
