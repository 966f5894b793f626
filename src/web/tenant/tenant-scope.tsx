import { createContext, type ReactNode, use } from 'react';
import { tenantStream } from '../data/streams.ts';
import { useLiveList } from '../data/use-live-list.ts';
import type { TenantDetailFragment } from '../generated/operations.ts';
import { NotFound } from '../ui/layout.tsx';
import { Placeholder } from '../ui/notice.tsx';
import { isRetired } from './standing.ts';

const TenantContext = createContext<TenantDetailFragment | undefined>(undefined);

/** Follows the tenant that a page is about. A new tenant of the same name gets a new page, with no dialog open. */
export function TenantScope({ name, children }: { name: string; children: ReactNode }) {
  const { data, error } = useLiveList(tenantStream, { name });
  if (!data) return <Placeholder error={error} />;
  const [tenant] = data;
  if (!tenant) return <NotFound what={`tenant named ${name}`} />;
  return (
    <TenantContext key={tenant.tenancy} value={tenant}>
      {children}
    </TenantContext>
  );
}

/** The tenant of the page, live, and what the server would refuse for it. */
export function useTenant() {
  const tenant = use(TenantContext);
  if (!tenant) throw new Error('This belongs on a page of a tenant.');
  const retired = isRetired(tenant);
  // A static tenant has no tenancy until its namespace exists.
  const exists = !retired && tenant.tenancy !== null;
  const changeable = exists && !tenant.suspended;
  return {
    ...tenant,
    /** Also while it is being retired. */
    retired,
    /** Enough to delete its objects, abort a canary or change a secret that exists, even while it is suspended. */
    exists,
    /** Whether its functions, routes, schedules and environments can be created and changed. */
    changeable,
    /** Whether its functions take calls. */
    callable: changeable && tenant.phase !== 'DISCOVERED' && tenant.phase !== 'REGISTERING',
  };
}
