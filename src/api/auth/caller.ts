import { refusal } from '../../lib/refusal.ts';
import type { NamespaceRecord } from '../../tenants/record.ts';
import type { RecordStore } from '../../tenants/record-store.ts';
import { noSuchTenant } from '../../tenants/tenant-service.ts';
import type { NamespaceId } from '../../workloads/workloads.ts';

export interface Caller {
  readonly subject: string;
  readonly admin: boolean;
  /** A tenant's own namespace. */
  readonly namespace: NamespaceId | undefined;
}

/** The one rule of visibility. It goes by UID, so a namespace's successor is a stranger to its owner. */
export function maySee(caller: Caller, tenant: NamespaceId): boolean {
  return caller.admin || caller.namespace?.uid === tenant.uid;
}

export function visibleRecord(
  records: RecordStore,
  caller: Caller,
  name: string | undefined,
): NamespaceRecord | undefined {
  const record = name === undefined ? undefined : records.get(name);
  return record && maySee(caller, record) ? record : undefined;
}

/** In order of name, starting after the given one. */
export function visibleRecords(records: RecordStore, caller: Caller, after = ''): Iterable<NamespaceRecord> {
  if (caller.admin) return records.after(after);
  const own = visibleRecord(records, caller, caller.namespace?.name);
  return own && own.name > after ? [own] : [];
}

/** The name that an optional `namespace` argument stands for. */
export function namespaceMeant(caller: Caller, namespace: string | null | undefined): string {
  const name = namespace ?? caller.namespace?.name;
  if (name === undefined)
    throw refusal('INVALID', 'An admin must say which namespace is meant.', 'namespace');
  return name;
}

/** The tenant that a change is meant for. Another tenant looks exactly like none. */
export function tenantMeant(
  records: RecordStore,
  caller: Caller,
  namespace: string | undefined,
  field = 'namespace',
): NamespaceRecord {
  const name = namespaceMeant(caller, namespace);
  const record = visibleRecord(records, caller, name);
  if (!record) throw noSuchTenant(name, field);
  return record;
}
