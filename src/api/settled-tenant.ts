import type { NamespaceRecord } from '../tenants/record.ts';
import { liveRecord } from '../tenants/tenant-changes.ts';
import { type Caller, tenantMeant } from './auth/caller.ts';
import type { Services } from './services.ts';

/** The tenant that a request is meant for, once it has been onboarded. */
export async function settledTenant(
  { manager: { records }, tenants }: Services,
  caller: Caller,
  namespace: string | undefined,
): Promise<NamespaceRecord> {
  return liveRecord(records, await tenants.settled(tenantMeant(records, caller, namespace)));
}
