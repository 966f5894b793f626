import type { Caches } from '../cluster/caches.ts';
import type { FissionFunction } from '../cluster/fission.ts';
import type { Lane } from '../history/queue/accounts.ts';
import type { Job } from '../history/queue/job.ts';
import { isLive, type Tenant } from '../tenants/record.ts';
import type { RecordStore } from '../tenants/record-store.ts';

export interface Target {
  readonly tenant: Tenant;
  readonly fn: FissionFunction;
}

export type Destination = Pick<Job, 'tenant' | 'tenancy' | 'functionName' | 'functionUid'>;

export const destinationOf = ({ tenant, tenancy, function_name, function_uid }: Lane): Destination => ({
  tenant,
  tenancy,
  functionName: function_name,
  functionUid: function_uid,
});

/** Finds what jobs are for. Neither a namespace nor a function gets the jobs of an earlier one of its name. */
export class Targets {
  readonly #records: Pick<RecordStore, 'get'>;
  readonly #functions: Caches['functions'];

  constructor(records: Pick<RecordStore, 'get'>, { functions }: Caches) {
    this.#records = records;
    this.#functions = functions;
  }

  /** Nothing while the tenant is not served. */
  tenantOf({ tenant: name, tenancy }: Pick<Job, 'tenant' | 'tenancy'>): Tenant | undefined {
    const tenant = this.#records.get(name);
    return tenant?.tenancy === tenancy && isLive(tenant) ? tenant : undefined;
  }

  named(owner: Pick<Job, 'tenant' | 'tenancy'>, functionName: string): Target | undefined {
    const [tenant, fn] = [this.tenantOf(owner), this.#functions.get(owner.tenant, functionName)];
    return tenant && fn && { tenant, fn };
  }

  of(job: Destination): Target | undefined {
    const target = this.named(job, job.functionName);
    return target?.fn.metadata.uid === job.functionUid ? target : undefined;
  }
}
