import { functionMarks } from '../cluster/annotations.ts';
import type { CachedCluster } from '../cluster/cached-cluster.ts';
import type { Caches } from '../cluster/caches.ts';
import type { Archive, Environment, FissionFunction, Package } from '../cluster/fission.ts';
import { ignoring } from '../cluster/index.ts';
import { type Kind, kinds } from '../cluster/kinds.ts';
import { labels, makerOf } from '../cluster/markers.ts';
import { deriveName } from '../cluster/names.ts';
import type { NamespaceId } from '../cluster/objects.ts';
import type { Archives } from '../storage/archives/archives.ts';
import { wasMadeFor } from './function-objects.ts';
import { fenceFunction } from './function-writes.ts';
import { activePackageName, packageNamesOf } from './revisions/revisions.ts';
import { isProvisional, settleRoute } from './routes/route-change.ts';

export interface LeftoverDeps {
  readonly cluster: CachedCluster;
  readonly caches: Caches;
  readonly archives: Archives;
}

/** Unless the last change is known to have succeeded, its write of the Function may still be under way. */
export type LastChange = 'succeeded' | 'in doubt';

/**
 * Deletes what we made for a function and it does not use: packages, its trigger if it does not exist,
 * and automatic environments. It also settles a change of route, and finishes a deletion that has begun.
 * A change of several objects counts when its Function is written, so this one step undoes a failed change,
 * completes a successful one, and cleans up after a crash.
 */
export async function removeLeftovers(
  deps: LeftoverDeps,
  tenant: NamespaceId,
  name: string,
  lastChange: LastChange = 'in doubt',
): Promise<void> {
  const { cluster, caches } = deps;
  const cached = caches.functions.get(tenant.name, name);
  if (cached && isBeingDeleted(cached)) await deleteFunction(deps, tenant, cached);
  const provisional = caches.httpTriggers
    .in(tenant.name)
    .filter((trigger) => isProvisional(trigger) && trigger.spec.functionref.name === name);
  const packages = unusedPackages(caches, tenant.name).filter((pkg) => wasMadeFor(pkg, name));
  const exists = caches.functions.get(tenant.name, name) !== undefined;
  const triggers = exists
    ? []
    : caches.httpTriggers.in(tenant.name).filter((trigger) => wasMadeFor(trigger, name));
  const environments = unusedEnvironments(caches, tenant.name);
  if (provisional.length + packages.length + triggers.length + environments.length === 0) return;

  // A write that seemed to fail may have landed after all, and the cache would not know yet.
  let fn = await cluster.get(kinds.function, { namespace: tenant.name, name });
  for (const trigger of provisional) await settleRoute(cluster, trigger, fn);
  // It may also land later. The fence comes after the routes, which are live and must not wait for it.
  if (fn && lastChange === 'in doubt' && provisional.length + packages.length > 0)
    fn = await fenceFunction(cluster, fn);
  for (const trigger of fn ? [] : triggers) await cluster.delete(kinds.httpTrigger, trigger.metadata);
  for (const pkg of packages) {
    if (!fn || !packageNamesOf(fn).includes(pkg.metadata.name)) await deletePackage(deps, tenant, pkg);
  }
  for (const { metadata } of environments) {
    if (metadata.name !== fn?.spec.environment.name) await cluster.delete(kinds.environment, metadata);
  }
}

export const isBeingDeleted = (fn: FissionFunction): boolean => functionMarks.has(fn, 'deleting');

/**
 * Deletes the Function. Those of its triggers and its package that we did not make for it would not be
 * known as leftovers, so they go before it, once it is marked so that a crash cannot stop half way.
 */
export async function deleteFunction(
  deps: LeftoverDeps,
  tenant: NamespaceId,
  fn: FissionFunction,
): Promise<void> {
  const { cluster, caches } = deps;
  const { name, uid } = fn.metadata;
  const triggers = [caches.httpTriggers, caches.timeTriggers].flatMap((cache) =>
    cache
      .in(tenant.name)
      .filter((trigger) => trigger.spec.functionref.name === name && !wasMadeFor(trigger, name))
      .map(({ metadata }) => ({ kind: cache.kind as Kind, metadata })),
  );
  const pkg = caches.packages.get(tenant.name, activePackageName(fn) ?? '');
  const isShared = ({ metadata }: Package): boolean =>
    caches.functions
      .in(tenant.name)
      .some((other) => other.metadata.uid !== uid && packageNamesOf(other).includes(metadata.name));
  const packages = pkg && !wasMadeFor(pkg, name) && !isShared(pkg) ? [pkg] : [];

  if (triggers.length + packages.length > 0) {
    const mark = { metadata: { annotations: functionMarks.write({ deleting: true }) } };
    await cluster.patch(kinds.function, fn.metadata, mark).catch(ignoring('NotFound'));
  }
  for (const { kind, metadata } of triggers) await cluster.delete(kind, metadata);
  for (const each of packages) await deletePackage(deps, tenant, each);
  await cluster.delete(kinds.function, fn.metadata);
}

/** The functions, existing or not, for which something may be left over. */
export function namesWithLeftovers(caches: Caches, namespace: string): Set<string> {
  // By label value, which differs from a name that has dots or is very long.
  const functions = new Map(
    caches.functions.in(namespace).map(({ metadata: { name } }) => [deriveName(name), name]),
  );
  const orphanedTriggers = caches.httpTriggers
    .in(namespace)
    .filter((trigger) => !functions.has(makerOf(trigger) ?? ''));
  return new Set([
    ...[...unusedPackages(caches, namespace), ...orphanedTriggers]
      .flatMap((object) => makerOf(object) ?? [])
      .map((maker) => functions.get(maker) ?? maker),
    ...caches.functions.in(namespace).flatMap((fn) => (isBeingDeleted(fn) ? fn.metadata.name : [])),
    ...caches.httpTriggers
      .in(namespace)
      .flatMap((each) => (isProvisional(each) ? each.spec.functionref.name : [])),
    // An environment is made for no one function and goes with the leftovers of any, so its own name will do.
    ...unusedEnvironments(caches, namespace).map(({ metadata }) => metadata.name),
  ]);
}

function unusedEnvironments(caches: Caches, namespace: string): Environment[] {
  const inUse = new Set(caches.functions.in(namespace).map((fn) => fn.spec.environment.name));
  return caches.environments
    .in(namespace)
    .filter(({ metadata }) => metadata.labels?.[labels.automatic] === 'true' && !inUse.has(metadata.name));
}

export function unusedPackages(caches: Caches, namespace: string): Package[] {
  const used = new Set(caches.functions.in(namespace).flatMap(packageNamesOf));
  return caches.packages.in(namespace).filter((pkg) => !used.has(pkg.metadata.name));
}

export async function deletePackage(
  { cluster, caches, archives }: LeftoverDeps,
  tenant: NamespaceId,
  pkg: Package,
): Promise<void> {
  await cluster.delete(kinds.package, pkg.metadata);
  const archivesOf = ({ spec }: Package): Archive[] => [spec.source ?? [], spec.deployment ?? []].flat();
  const shared = new Set(
    caches.packages
      .in(tenant.name)
      .flatMap(archivesOf)
      .map(({ url }) => url),
  );
  for (const archive of archivesOf(pkg))
    if (!shared.has(archive.url)) await archives.discard(tenant.uid, archive);
}
