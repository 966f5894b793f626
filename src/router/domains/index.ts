// Custom domains: which tenant has a name, and what is served there.
//
// A name has one owner at a time, which every replica reads from the Namespaces. Only the leader grants a name,
// and only while it is free. A domain serves nothing that is not public on the router port already.
import type { Basics } from '../../lib/index.ts';
import { DomainRoutes, type DomainRoutesDeps } from './domain-routes.ts';
import { DomainTable, type DomainTableDeps } from './domain-table.ts';

export interface DomainsDeps extends Omit<DomainRoutesDeps & DomainTableDeps, 'table' | 'namespaces'> {
  /** Called with each tenant whose warnings may have changed. */
  readonly changed: (tenant: string) => void;
}

/** All that serving needs. `DomainService` makes the changes. */
export function createDomainRoutes(basics: Basics, deps: DomainsDeps): DomainRoutes {
  const table = new DomainTable(basics, { ...deps, namespaces: deps.caches.namespaces });
  table.onChange((tenants) => {
    for (const tenant of tenants) deps.changed(tenant);
  });
  return new DomainRoutes({ ...deps, table });
}
