// The embedded backend on a fake clock, for tests of one feature with no server around it.

import { setMaxListeners } from 'node:events';
import { onTestFinished } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import type { Module } from '../../src/lib/index.ts';
import type { Tenant } from '../../src/tenants/record.ts';
import { blankSettings } from '../../src/tenants/tenant-settings.ts';
import { FakeClock } from './fake-clock.ts';
import { attachBackend } from './process-workloads.ts';

export async function startUnitBackend(settings: Record<string, string> = {}) {
  const clock = new FakeClock();
  // With no warm hosts, a process starts only when a test asks for an instance.
  const backend = await attachBackend({ TENANTRY_WARM_HOSTS: '0', ...settings }, clock);
  onTestFinished(backend.close);
  const { cluster, signal } = backend;
  return {
    ...backend,
    clock,
    /** Makes a namespace. No part hears of it until the test says so. */
    async newTenant(name: string): Promise<Tenant> {
      const { uid } = (await cluster.create(kinds.namespace, { metadata: { name } })).metadata;
      return { name, uid, tenancy: uid, createdAt: clock.now(), ...blankSettings };
    },
    /** Begins a term as the leader, and returns a way to end it. */
    lead(module: Module): () => void {
      const term = new AbortController();
      setMaxListeners(0, term.signal);
      signal.addEventListener('abort', () => term.abort());
      void module.lead(term.signal);
      return () => term.abort();
    },
  };
}
