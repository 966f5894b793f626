// A real manager on a fake clock, with subscribers that misbehave on request.

import { pino } from 'pino';
import { sleep } from '../../src/lib/clock.ts';
import { type ManagerOptions, NamespaceManager } from '../../src/tenants/manager.ts';
import type { NamespaceFacts, Tenant } from '../../src/tenants/record.ts';
import type { RecordChange } from '../../src/tenants/record-store.ts';
import type { Subscriber } from '../../src/tenants/subscriber.ts';
import { blankSettings } from '../../src/tenants/tenant-settings.ts';
import { FakeClock } from './fake-clock.ts';

export const partTimeoutMs = 10_000;
export const lateMs = 25_000;

/** `hang` lasts until its signal aborts. `late` ignores the signal and takes effect after `lateMs`. */
export type Fault = 'fail' | 'hang' | 'late';

export class FaultyPart implements Subscriber {
  /** By tenant name, the UID that it serves. */
  readonly holds = new Map<string, string>();
  /** By tenant name, what goes wrong with its calls. */
  readonly faults = new Map<string, Fault>();
  readonly calls: string[] = [];
  readonly name: string;
  readonly after: string[];
  readonly #clock: FakeClock;

  constructor(clock: FakeClock, name: string, after: string[] = []) {
    this.#clock = clock;
    this.name = name;
    this.after = after;
  }

  async add(tenant: Tenant, signal: AbortSignal): Promise<void> {
    await this.#misbehave('add', tenant, signal);
    this.holds.set(tenant.name, tenant.uid);
  }

  // It never reports drift, so that no health check can cover up a mistake of the manager's.
  resync(tenant: Tenant, signal: AbortSignal): Promise<void> {
    return this.#misbehave('resync', tenant, signal);
  }

  async remove(tenant: Tenant, signal: AbortSignal): Promise<void> {
    await this.#misbehave('remove', tenant, signal);
    this.holds.delete(tenant.name);
  }

  async #misbehave(method: string, { name }: Tenant, signal: AbortSignal): Promise<void> {
    this.calls.push(`${method} ${name}`);
    const fault = this.faults.get(name);
    if (fault === 'late') return sleep(this.#clock, lateMs);
    if (fault === 'hang') await new Promise((resolve) => signal.addEventListener('abort', resolve));
    if (fault) throw new Error(`${method} broke.`);
  }
}

export function facts(uid: string, more: Partial<NamespaceFacts> = {}): NamespaceFacts {
  return {
    uid,
    source: 'WATCHER',
    standing: 'wanted',
    reason: 'The test says so.',
    terminating: undefined,
    onboardedAt: undefined,
    owner: undefined,
    settings: blankSettings,
    warnings: [],
    ...more,
  };
}

/** Its parts are `base`, `dependent`, which waits for `base`, and `free`. A successor shares them, the clock and `changes`. */
export function startManager(options: Partial<ManagerOptions> = {}, predecessor = undefined) {
  const clock: FakeClock = predecessor?.clock ?? new FakeClock();
  const lifetime = new AbortController();
  const { signal } = lifetime;
  const manager = new NamespaceManager(
    { clock, signal, log: pino({ level: 'silent' }) },
    {
      parts: { timeoutMs: partTimeoutMs, retry: { firstMs: 1000, maxMs: 30_000 }, concurrency: 2 },
      healthCheckMs: 60_000,
      retention: { ms: 3_600_000, count: 100 },
      ...options,
    },
  );
  const parts = predecessor?.parts ?? {
    base: new FaultyPart(clock, 'base'),
    dependent: new FaultyPart(clock, 'dependent', ['base']),
    free: new FaultyPart(clock, 'free'),
  };
  for (const part of Object.values(parts)) manager.subscribe(part);
  const changes: RecordChange[] = predecessor?.changes ?? [];
  manager.records.onChange((change) => changes.push(change));
  return { clock, signal, manager, records: manager.records, parts, changes, stop: () => lifetime.abort() };
}
