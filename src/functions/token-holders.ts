import type { Cache } from '../cluster/cache.ts';
import type { FissionFunction } from '../cluster/fission.ts';
import { isLive, type NamespaceRecord } from '../tenants/record.ts';
import type { RecordStore } from '../tenants/record-store.ts';
import { type FunctionAccess, namesInToken } from '../workloads/function-access.ts';

/** The function whose token this is, for as long as it exists and its tenant is served. */
export type TokenHolders = (token: string) => { tenant: NamespaceRecord; functionName: string } | undefined;

export function tokenHolders(
  access: FunctionAccess,
  records: RecordStore,
  functions: Cache<FissionFunction>,
): TokenHolders {
  return (token) => {
    const { namespace = '', functionName = '' } = namesInToken(token) ?? {};
    const [tenant, fn] = [records.get(namespace), functions.get(namespace, functionName)];
    if (!tenant || !fn || !isLive(tenant) || tenant.suspended || fn.metadata.deletionTimestamp)
      return undefined;
    return access.isTokenOf({ namespace: tenant, fn }, token) ? { tenant, functionName } : undefined;
  };
}
