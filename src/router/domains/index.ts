// Custom domains: which tenant has a name, and what is served there.
//
// A name has one owner at a time, which every replica reads from the Namespaces. Only the leader grants a name,
// and only while it is free. A domain serves nothing that is not public on the router port already.
// A name that has been freed serves nothing at all.
import type { Basics, Feature } from '../../lib/index.ts';
import { DomainRoutes, type DomainRoutesDeps } from './domain-routes.ts';
import { DomainService, type DomainServiceDeps } from './domain-service.ts';
import type { DomainTable } from './domain-table.ts';
import { UsedNames, type UsedNamesDeps } from './used-names.ts';

export interface DomainsDeps
  extends Omit<DomainRoutesDeps & DomainServiceDeps & UsedNamesDeps, 'table' | 'usedNames'> {
  readonly domainTable: DomainTable;
  /** Called with each tenant whose warnings may have changed. */
  readonly changed: (tenant: string) => void;
}

export interface DomainServices {
  readonly domains: DomainService;
  readonly domainRoutes: DomainRoutes;
}

export function createDomains(basics: Basics, deps: DomainsDeps): Feature<DomainServices> {
  const table = deps.domainTable;
  table.onChange((tenants) => {
    for (const tenant of tenants) deps.changed(tenant);
  });
  const domains = new DomainService(basics, { ...deps, table });
  const usedNames = new UsedNames(basics, { ...deps, table });
  const domainRoutes = new DomainRoutes({ ...deps, table, usedNames });
  return { services: { domains, domainRoutes }, modules: [domains, usedNames] };
}
