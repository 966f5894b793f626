import type { KeyedLock } from '../lib/keyed-lock.ts';
import { quote, refusal } from '../lib/refusal.ts';
import { isLive, type NamespaceRecord } from '../tenants/record.ts';
import type { RecordStore } from '../tenants/record-store.ts';
import { noSuchTenant } from '../tenants/tenant-service.ts';
import type { NamespaceId } from '../workloads/workloads.ts';

export interface TenantChangeParts {
  readonly records: RecordStore;
  readonly locks: KeyedLock;
}

/** The tenant's record as it is now, provided that it is still the same namespace and still served. */
export function liveRecord(records: RecordStore, { name, uid }: NamespaceId): NamespaceRecord {
  const record = records.get(name);
  if (record?.uid !== uid || !isLive(record)) throw noSuchTenant(name, 'namespace');
  if (uid === '')
    throw refusal('NOT_READY', `The static namespace ${quote(name)} does not exist yet.`, 'namespace');
  return record;
}

/**
 * Runs a change to a tenant's objects after every earlier one, so that what it checks
 * (names, routes, quota) still holds when it writes.
 */
export function changeTenant<T>(
  { records, locks }: TenantChangeParts,
  tenant: NamespaceRecord,
  whileSuspended: 'allowed' | 'refused',
  change: () => Promise<T>,
): Promise<T> {
  return locks.run(tenant.name, () => {
    if (liveRecord(records, tenant).suspended && whileSuspended === 'refused') {
      throw refusal('SUSPENDED', `The tenant ${quote(tenant.name)} is suspended.`);
    }
    return change();
  });
}
