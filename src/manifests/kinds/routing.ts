import type { TenantComparison } from '../tenant-comparison.ts';
import { compareFunctions } from './functions.ts';
import { PathPlan } from './path-plan.ts';
import { compareRoutes } from './routes.ts';

/** They compete for the same paths, so neither's steps are known until both have been compared. */
export async function compareFunctionsAndRoutes(tenant: TenantComparison): Promise<void> {
  const paths = new PathPlan(tenant.stored(tenant.deps.caches.httpTriggers));
  await compareFunctions(tenant, paths);
  await compareRoutes(tenant, paths);
  for (const { name } of await paths.undecided(tenant.request.pacer))
    tenant.found.stylesNeeded.add(`${tenant.name}/${name}`);
  await paths.settle(tenant.request.pacer);
}
