import type { Cache } from '../cluster/cache.ts';
import type { Kind } from '../cluster/kinds.ts';
import type { ClusterObject, NamespaceId } from '../cluster/objects.ts';
import type { KeyedLock } from '../lib/keyed-lock.ts';
import { quote, type Refusal, refusal } from '../lib/refusal.ts';
import { noSuchTenant } from './namespace-writer.ts';
import { isLive, type NamespaceRecord } from './record.ts';
import type { RecordStore } from './record-store.ts';

export interface TenantChangeDeps {
  readonly records: RecordStore;
  readonly locks: KeyedLock;
}

/** The tenant that a change is for. */
export interface ChangeTarget extends NamespaceId {
  /** Set by an import, which fills a tenant while its suspension keeps everyone else out. */
  readonly byImport?: true;
  /** Set by a caller that means the object which it has read, and no later one of the same name. */
  readonly expected?: { readonly kind: Kind; matches(object: ClusterObject): boolean };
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
  { records, locks }: TenantChangeDeps,
  tenant: ChangeTarget,
  whileSuspended: 'allowed' | 'refused',
  change: () => Promise<T>,
): Promise<T> {
  return locks.run(tenant.name, () => {
    if (whileSuspended === 'refused') requireUnsuspended(records, tenant);
    else liveRecord(records, tenant);
    return change();
  });
}

export function requireUnsuspended(records: RecordStore, tenant: ChangeTarget): void {
  if (liveRecord(records, tenant).suspended && !tenant.byImport)
    throw refusal('SUSPENDED', `The tenant ${quote(tenant.name)} is suspended.`);
}

const nouns: Record<string, string> = {
  HTTPTrigger: 'HTTP trigger',
  TimeTrigger: 'time trigger',
  ConfigMap: 'config map',
};
const nounFor = ({ kind }: Kind): string => nouns[kind] ?? kind.toLowerCase();

export function noSuchObject(kind: Kind, name: string, field: string): Refusal {
  return refusal('NOT_FOUND', `There is no ${nounFor(kind)} named ${quote(name)}.`, field);
}

export function alreadyExists(kind: Kind, name: string): Refusal {
  return refusal('ALREADY_EXISTS', `The ${nounFor(kind)} ${quote(name)} already exists.`, 'name');
}

export function stillInUse(functions: readonly ClusterObject[]): Refusal {
  const names = functions.slice(0, 5).map((fn) => fn.metadata.name);
  const more = functions.length > names.length ? ' and more' : '';
  return refusal('CONFLICT', `Functions still use it: ${names.join(', ')}${more}.`, 'name');
}

export function requireExpected({ expected }: ChangeTarget, kind: Kind, object: ClusterObject): void {
  if (expected?.kind !== kind || expected.matches(object)) return;
  const subject = `The ${nounFor(kind)} ${quote(object.metadata.name)}`;
  throw refusal('CONFLICT', `${subject} has been deleted and created again since it was read.`, 'expectedId');
}

export function existing<T extends ClusterObject>(
  cache: Cache<T>,
  tenant: ChangeTarget,
  name: string,
  field = 'name',
): T {
  const object = cache.get(tenant.name, name);
  if (!object) throw noSuchObject(cache.kind, name, field);
  requireExpected(tenant, cache.kind, object);
  return object;
}

export function requireFreeName<T extends ClusterObject>(
  cache: Cache<T>,
  tenant: Pick<NamespaceId, 'name'>,
  name: string,
): void {
  if (cache.get(tenant.name, name)) throw alreadyExists(cache.kind, name);
}
