import type { IncomingHttpHeaders } from 'node:http';
import type { NamespaceId } from '../../cluster/objects.ts';
import { quote, refusal } from '../../lib/refusal.ts';
import { RecordIndex } from '../../tenants/finding/record-index.ts';
import { noSuchTenant } from '../../tenants/namespace-writer.ts';
import type { NamespaceRecord } from '../../tenants/record.ts';
import type { RecordStore } from '../../tenants/record-store.ts';
import type { Scope } from '../../tenants/tokens.ts';
import { AuthError } from './auth-error.ts';

export interface Caller {
  readonly subject: string;
  /** What logs and revisions call it. Unlike a demo login's subject, it is never a secret. */
  readonly name: string;
  readonly issuer?: string;
  readonly email?: string | undefined;
  /** Whether its rights are over every tenant. */
  readonly admin: boolean;
  readonly scope: Scope;
  /** Set if it may call only these functions. */
  readonly functionNames?: readonly string[] | undefined;
  /** A tenant's own namespace. */
  readonly namespace: NamespaceId | undefined;
  readonly expiresAt?: number | undefined;
  /** Set if its credential is a stored token, which can be revoked. */
  readonly tokenId?: string;
  readonly isDemoLogin?: true;
  /** The headers that tell where its request, or its WebSocket, came from. */
  readonly forwarding?: IncomingHttpHeaders;
  /** Why it may not deploy code or change what runs, although its scope would let it. */
  readonly deployRefusal?: string;
}

/** What a mutation or a route may declare of itself. */
export interface Harmlessness {
  /** It neither adds code, nor puts other code to work, nor changes what a function starts with. */
  readonly safeWithoutSandbox?: true;
}

const scopesWithin: Record<Scope, readonly Scope[]> = {
  CALL: ['CALL'],
  READ: ['READ'],
  INVOKE: ['CALL', 'READ', 'INVOKE'],
  MANAGE: ['CALL', 'READ', 'INVOKE', 'MANAGE'],
};

export function hasScope(caller: Caller, needed: Scope): boolean {
  return scopesWithin[caller.scope].includes(needed);
}

/**
 * The caller, if there is one and it may make the request. Otherwise it throws why not. Whatever needs MANAGE
 * counts as a deploy unless it declares otherwise, so a new mutation or route starts out closed.
 */
export function letIn(caller: Caller | AuthError, needed: Scope, declared: Harmlessness = {}): Caller {
  if (caller instanceof AuthError) throw caller;
  if (!hasScope(caller, needed))
    throw new AuthError('FORBIDDEN', `This needs the scope ${needed}, and the token has ${caller.scope}.`);
  if (needed === 'MANAGE' && !declared.safeWithoutSandbox && caller.deployRefusal !== undefined)
    throw new AuthError('FORBIDDEN', caller.deployRefusal);
  return caller;
}

export function requireAdmin(caller: Caller): void {
  if (!caller.admin) throw new AuthError('FORBIDDEN', 'Only an admin may do this.');
}

/** It goes by the name alone, so the answer tells nothing of which functions exist. */
export function mayCall({ functionNames }: Caller, functionName: string): boolean {
  return functionNames?.includes(functionName) ?? true;
}

export function requireMayCall(caller: Caller, functionName: string): void {
  if (mayCall(caller, functionName)) return;
  throw new AuthError('FORBIDDEN', `The token may not call a function named ${quote(functionName)}.`);
}

/** The cause of a failed call can quote the function's code and output, and name its secrets. */
export const seesCauses = (caller: Caller): boolean => hasScope(caller, 'READ');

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

/** The tenancy whose history a caller may read. An admin may read any, and all unless it has `chosen` one. */
export function visibleTenancy(records: RecordStore, caller: Caller, chosen?: string): string | undefined {
  return caller.admin ? chosen : tenantMeant(records, caller, undefined).tenancy;
}

/** In order of name, starting after the given one. */
export function visibleRecords(records: RecordStore, caller: Caller, after = ''): Iterable<NamespaceRecord> {
  if (caller.admin) return records.after(after);
  const own = visibleRecord(records, caller, caller.namespace?.name);
  return own && own.name > after ? [own] : [];
}

/** A tenant searches an index of its own record alone, so that what others have costs it no time. */
export function visibleIndex(records: RecordStore, caller: Caller): Pick<RecordIndex, 'select'> {
  return caller.admin ? records : new RecordIndex(visibleRecords(records, caller));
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

/** An upload belongs to the tenant that sent it, or to the admins. */
export const ownerOfUploads = (caller: Caller): string =>
  caller.admin ? 'admin' : (caller.namespace?.uid ?? '');

/** A token cannot make one that outlasts it. A login, whose session is short, can. */
export const latestExpiryFor = ({ tokenId, expiresAt }: Caller): number | undefined =>
  tokenId === undefined ? undefined : expiresAt;
