import type { Meters } from '../calls/meters.ts';
import type { Executor } from '../executor/index.ts';
import type { History } from '../history/index.ts';
import { billedCallsIn, monthAround } from '../history/ledgers/usage.ts';
import type { Clock } from '../lib/clock.ts';
import { type LimitName, limitNames, type TenantLimits } from '../tenants/limits.ts';
import type { Tenant } from '../tenants/record.ts';

export interface LimitUsageDeps {
  readonly clock: Clock;
  readonly history: History;
  readonly meters: Meters;
  readonly executor: Pick<Executor, 'callsOf' | 'countInstancesOf'>;
  /** The server's settings, for a tenant that has no such limit of its own. */
  readonly usual: TenantLimits;
}

export interface LimitUse {
  readonly limit: LimitName;
  readonly most: number | undefined;
  /** Nothing for a limit that is not used up, and for a rate that is not counted because it has no limit. */
  used(): number | undefined | Promise<number>;
}

/** Reads each of a tenant's limits, with how much of it is in use. */
export function limitUsageReader(deps: LimitUsageDeps): (tenant: Tenant) => LimitUse[] {
  const { clock, history, meters, executor, usual } = deps;
  const readers: Partial<Record<LimitName, (tenant: Tenant) => ReturnType<LimitUse['used']>>> = {
    requestsPerSecond: (tenant) =>
      tenant.limits.requestsPerSecond && (meters.existing(tenant)?.requestsPerSecond ?? 0),
    concurrentCalls: (tenant) => meters.existing(tenant)?.concurrentCalls ?? executor.callsOf(tenant),
    instances: (tenant) => executor.countInstancesOf(tenant),
    callsPerMonth: ({ tenancy }) =>
      history.read((sql) => billedCallsIn(sql, tenancy, monthAround(clock.now()))),
  };
  return (tenant) =>
    limitNames.map((limit) => ({
      limit,
      most: tenant.limits[limit] ?? usual[limit],
      used: () => readers[limit]?.(tenant),
    }));
}
