// What we made for a function and nothing uses any more.

import type { Caches } from '../../cluster/caches.ts';
import type { Archive, Environment, HttpTrigger, Package } from '../../cluster/fission.ts';
import { kinds } from '../../cluster/kinds.ts';
import { makerOf } from '../../cluster/markers.ts';
import { deriveName } from '../../cluster/names.ts';
import type { NamespaceId } from '../../cluster/objects.ts';
import { whyLeftAlone } from '../../cluster/packages.ts';
import { byEnvironment, byMaker, byPackage, byTarget } from '../../cluster/references.ts';
import type { Archives } from '../../storage/archives/archives.ts';
import { isAutomatic } from '../environment-service.ts';
import { wasMadeFor } from '../function-objects.ts';
import { takeOutOfRoute } from '../routes/function-route.ts';
import type { Store } from './writes.ts';

export interface LeftoverDeps extends Store {
  readonly archives: Archives;
}

const archivesOf = ({ spec }: Package): Archive[] => [spec.source ?? [], spec.deployment ?? []].flat();
const byArchiveUrl = (pkg: Package): string[] => archivesOf(pkg).flatMap(({ url }) => url || []);
const oursByEnvironment = (pkg: Package): string[] => (makerOf(pkg) ? byEnvironment(pkg) : []);

export const isUnused = (caches: Caches, { metadata }: Package): boolean =>
  !caches.functions.has(metadata.namespace, byPackage, metadata.name);

function unusedPackages(caches: Caches, namespace: string, name: string): Package[] {
  // We cannot tell what else needs one that we do not understand, so it goes only with its function.
  const isKept = (pkg: Package): unknown => whyLeftAlone(pkg) && caches.functions.get(namespace, name);
  return caches.packages
    .find(namespace, byMaker, deriveName(name))
    .filter((pkg) => isUnused(caches, pkg) && !isKept(pkg));
}

function orphanedTriggers(caches: Caches, namespace: string, name: string): HttpTrigger[] {
  if (caches.functions.get(namespace, name)) return [];
  return caches.httpTriggers.find(namespace, byTarget, name).filter((trigger) => wasMadeFor(trigger, name));
}

/** They are made for no one function, and go with the leftovers of any. A package may be of one that is on its way. */
function unusedEnvironments({ environments, functions, packages }: Caches, namespace: string): Environment[] {
  return environments
    .in(namespace)
    .filter(
      (environment) =>
        isAutomatic(environment) &&
        !functions.has(namespace, byEnvironment, environment.metadata.name) &&
        !packages.has(namespace, oursByEnvironment, environment.metadata.name),
    );
}

export function hasLeftovers(caches: Caches, namespace: string, name: string): boolean {
  return [unusedPackages, orphanedTriggers, unusedEnvironments].some(
    (find) => find(caches, namespace, name).length > 0,
  );
}

export async function removeLeftovers(deps: LeftoverDeps, tenant: NamespaceId, name: string): Promise<void> {
  const { cluster, caches } = deps;
  for (const trigger of orphanedTriggers(caches, tenant.name, name))
    await takeOutOfRoute(deps, trigger, name);
  for (const pkg of unusedPackages(caches, tenant.name, name)) await deletePackage(deps, tenant, pkg);
  for (const { metadata } of unusedEnvironments(caches, tenant.name))
    await cluster.delete(kinds.environment, metadata);
}

export async function deletePackage(
  { cluster, caches, archives }: LeftoverDeps,
  tenant: NamespaceId,
  pkg: Package,
): Promise<void> {
  await cluster.delete(kinds.package, pkg.metadata);
  for (const archive of archivesOf(pkg))
    if (!caches.packages.has(tenant.name, byArchiveUrl, archive.url ?? ''))
      await archives.discard(tenant.uid, archive);
}
