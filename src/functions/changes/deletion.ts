import { functionMarks } from '../../cluster/annotations.ts';
import type { FissionFunction } from '../../cluster/fission.ts';
import { ignoring } from '../../cluster/index.ts';
import { kinds } from '../../cluster/kinds.ts';
import type { NamespaceId } from '../../cluster/objects.ts';
import { byPackage, byTarget } from '../../cluster/references.ts';
import { activePackageName } from '../../cluster/revisions.ts';
import { wasMadeFor } from '../function-objects.ts';
import { takeOutOfRoute } from '../routes/function-route.ts';
import { deletePackage, type LeftoverDeps } from './leftovers.ts';

export const isBeingDeleted = (fn: FissionFunction): boolean => functionMarks.has(fn, 'deleting');

/**
 * Deletes the Function. What we did not make for it would not be known as its leftovers afterwards. So that
 * is seen to first, once the Function is marked so that a crash cannot stop half way.
 */
export async function deleteFunction(
  deps: LeftoverDeps,
  tenant: NamespaceId,
  fn: FissionFunction,
): Promise<void> {
  const { cluster, caches } = deps;
  const { name } = fn.metadata;
  const routes = caches.httpTriggers
    .find(tenant.name, byTarget, name)
    .filter((each) => !wasMadeFor(each, name));
  const schedules = caches.timeTriggers.find(tenant.name, byTarget, name);
  const pkg = caches.packages.get(tenant.name, activePackageName(fn) ?? '');
  const isItsAlone = pkg && caches.functions.find(tenant.name, byPackage, pkg.metadata.name).length === 1;
  const packages = isItsAlone && !wasMadeFor(pkg, name) ? [pkg] : [];

  if (routes.length + schedules.length + packages.length > 0) {
    const mark = { metadata: { annotations: functionMarks.write({ deleting: true }) } };
    await cluster.patch(kinds.function, fn.metadata, mark).catch(ignoring('NotFound'));
  }
  for (const trigger of routes) await takeOutOfRoute(deps, trigger, name);
  for (const { metadata } of schedules) await cluster.delete(kinds.timeTrigger, metadata);
  for (const each of packages) await deletePackage(deps, tenant, each);
  await cluster.delete(kinds.function, fn.metadata);
}
