import { every } from '../lib/clock.ts';
import type { Basics, Module } from '../lib/index.ts';
import type { Tenant } from '../tenants/record.ts';
import type { RecordStore } from '../tenants/record-store.ts';
import { type MeterDeps, type TenantLoad, TenantMeter } from './tenant-meter.ts';

export interface MetersDeps extends MeterDeps {
  readonly records: Pick<RecordStore, 'get' | 'onChange'>;
}

const sweepMs = 60_000;
/** By then, every replica has seen a change of a limit. */
const replicaLagMs = 30_000;

const meteredLimits = ['requestsPerSecond', 'concurrentCalls', 'callsPerMonth'] as const;

const limitsCalls = ({ limits }: Tenant): boolean =>
  (limits.requestsPerSecond ?? limits.concurrentCalls ?? limits.callsPerMonth) !== undefined;

/** A meter for each tenant that has a limit on its calls, and has had calls lately. Any other costs nothing here. */
export class Meters implements Module {
  readonly #basics: Basics;
  readonly #deps: MetersDeps;
  /** By tenancy. */
  readonly #meters = new Map<string, TenantMeter>();

  constructor(basics: Basics, deps: MetersDeps) {
    this.#basics = basics;
    this.#deps = deps;
    deps.records.onChange(({ record }, before) => {
      if (before?.tenancy === record.tenancy && before.limits !== record.limits)
        this.#noteChanges(before, record);
    });
  }

  run(signal: AbortSignal): void {
    const { clock } = this.#basics;
    every(clock, sweepMs, signal, () => {
      for (const [tenancy, meter] of this.#meters)
        if (!meter.sweep(clock.now())) this.#meters.delete(tenancy);
    });
  }

  /** Nothing if its calls have no limit of their own. */
  of(given: Tenant): TenantMeter | undefined {
    const { name, tenancy } = given;
    const known = this.#meters.get(tenancy);
    if (!known && !limitsCalls(given)) return undefined;
    // A caller's copy of the tenant may be a moment behind.
    const record = this.#deps.records.get(name);
    const tenant = record?.tenancy === tenancy ? record : given;
    if (!limitsCalls(tenant)) return void this.#meters.delete(tenancy);
    const meter = known ?? new TenantMeter(this.#basics, this.#deps, tenant);
    if (known) known.follow(tenant);
    else this.#meters.set(tenancy, meter);
    return meter;
  }

  /** Like `of`, for a reader: it makes no meter for an idle tenant. */
  existing(tenant: Tenant): TenantMeter | undefined {
    return this.#meters.has(tenant.tenancy) ? this.of(tenant) : undefined;
  }

  /** What this replica has to tell the others since it last did. */
  takeLoads(): TenantLoad[] {
    return [...this.#meters.values()].flatMap((meter) => meter.takeLoad() ?? []);
  }

  noteLoadsOf(replica: string, loads: readonly TenantLoad[]): void {
    for (const load of loads) {
      const tenant = this.#deps.records.get(load.tenant);
      if (tenant?.tenancy === load.tenancy) this.of(tenant)?.noteLoadOf(replica, load);
    }
  }

  /** An idle tenant has no meter to see that it is no longer at a limit. */
  #noteChanges(before: Tenant, { tenancy, limits }: Tenant): void {
    for (const limit of meteredLimits) {
      const most = limits[limit] ?? Infinity;
      if (most !== (before.limits[limit] ?? Infinity))
        this.#deps.crossings.note({
          tenancy,
          limit,
          most,
          settledAt: this.#basics.clock.now() + replicaLagMs,
        });
    }
  }
}
