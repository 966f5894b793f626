import type { Caches } from '../cluster/caches.ts';
import { parseQuantity } from '../cluster/quantity.ts';
import type { Cancel } from '../lib/clock.ts';
import type { TenantLimits } from '../tenants/limits.ts';
import { type QuotaResource, quotaUsage } from '../tenants/quota.ts';
import { type Metering, WorkloadError } from '../workloads/index.ts';

export interface InstanceLimits {
  readonly maxInstances: number;
  readonly instancesPerTenant: number;
}

export type LimitsOf = (namespace: string) => TenantLimits;

export interface Amount {
  readonly instances: number;
  readonly bytes: number;
}

export interface Limit {
  /** Missing for a limit on all tenants together. */
  readonly namespace: string | undefined;
  readonly unit: keyof Amount;
  readonly most: number;
  /** How far a check may go past it, so that a function can be updated when it is reached. */
  readonly spare: number;
  /** Such as "the tenant's quota of 30 instances (pods)". */
  readonly name: string;
}

const mostSpareBytes = 512 * 2 ** 20;

export function noRoomWithin({ name }: Limit): WorkloadError {
  return new WorkloadError('limit', `There is no room within ${name}.`, 'no room');
}

/** Every limit on instances, be it a setting, a quota or the tenant's own, in one form. */
export class Limits {
  readonly ofServer: readonly Limit[];
  readonly #caches: Caches;
  readonly #metering: Metering | undefined;
  readonly #instancesPerTenant: number;
  readonly #limitsOf: LimitsOf;
  /** By namespace, until its quota or its limits change. They are read for every running tenant twice a second. */
  readonly #known = new Map<string, readonly Limit[]>();
  /** By namespace, how many are using the spare. The server's is under no name. */
  readonly #spareUsers = new Map<string | undefined, number>();

  constructor(caches: Caches, metering: Metering | undefined, settings: InstanceLimits, limitsOf: LimitsOf) {
    this.#limitsOf = limitsOf;
    this.#caches = caches;
    this.#metering = metering;
    this.#instancesPerTenant = settings.instancesPerTenant;
    caches.quotas.onChange(({ object }) => this.forget(object.metadata.namespace));
    const { maxInstances } = settings;
    const name = `the server's limit of ${maxInstances} instances (TENANTRY_MAX_INSTANCES)`;
    const budget = metering?.memory?.budget;
    this.ofServer = [
      { namespace: undefined, unit: 'instances', most: maxInstances, spare: 8, name },
      ...(budget === undefined ? [] : [memoryBudgetOf(budget)]),
    ];
  }

  /** The tenant's own come first, since what goes for those also makes room on the server. */
  on(namespace: string): Limit[] {
    return [...this.ofTenant(namespace), ...this.ofServer];
  }

  ofTenant(namespace: string): readonly Limit[] {
    const limits = this.#known.get(namespace) ?? this.#read(namespace);
    this.#known.set(namespace, limits);
    return limits;
  }

  /** What may be in use before any of it is stopped. */
  toleratedBy({ namespace, most, spare }: Limit): number {
    return this.#spareUsers.has(namespace) ? most + spare : most;
  }

  /** Has the spare of the server, and that of the tenant if one is named, tolerated until this is cancelled. */
  useSpare(namespace?: string): Cancel {
    const count = (change: number): void => {
      for (const key of new Set([namespace, undefined])) {
        const users = (this.#spareUsers.get(key) ?? 0) + change;
        if (users > 0) this.#spareUsers.set(key, users);
        else this.#spareUsers.delete(key);
      }
    };
    count(1);
    return () => count(-1);
  }

  forget(namespace: string): void {
    this.#known.delete(namespace);
  }

  #read(namespace: string): Limit[] {
    const quota = this.#metering ? quotaUsage(this.#caches, namespace) : [];
    const given = (resource: QuotaResource) => quota.find((each) => each.resource === resource)?.limit ?? '';
    const [pods, bytes] = [parseQuantity(given('pods')), parseQuantity(given('limits.memory'))];
    const own = this.#limitsOf(namespace).instances;
    const most = Math.min(pods ?? Number.POSITIVE_INFINITY, own ?? this.#instancesPerTenant);
    let name = `a tenant's limit of ${most} instances (TENANTRY_INSTANCES_PER_TENANT)`;
    if (most === own) name = `the tenant's limit of ${most} instances`;
    else if (most === pods) name = `the tenant's quota of ${most} instances (pods)`;
    const limits: Limit[] = [{ namespace, unit: 'instances', most, spare: 1, name }];
    if (bytes !== undefined && this.#metering?.memory) {
      const name = `the tenant's memory quota of ${given('limits.memory')} (limits.memory)`;
      limits.push({ namespace, unit: 'bytes', most: bytes, spare: Math.min(bytes, mostSpareBytes), name });
    }
    return limits;
  }
}

function memoryBudgetOf(budget: string): Limit {
  const most = parseQuantity(budget) ?? 0;
  const name = `the server's memory budget of ${budget} (TENANTRY_MEMORY_BUDGET)`;
  return { namespace: undefined, unit: 'bytes', most, spare: Math.min(most / 4, mostSpareBytes), name };
}
