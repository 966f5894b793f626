import type { FissionFunction, HttpTrigger } from '../../cluster/fission.ts';
import { byEnvironment, byTarget } from '../../cluster/references.ts';
import { isAutomatic } from '../../functions/environment-service.ts';
import { destinations } from '../../functions/job-settings.ts';
import { madeTriggerAmong, triggersOf } from '../../functions/routes/function-route.ts';
import { jobSettingsOf } from '../../jobs/policy.ts';
import { claimsOf } from '../../tenants/domain-claims.ts';
import type { Ref } from '../item.ts';
import type { ContentKind } from '../steps.ts';
import type { TenantComparison } from '../tenant-comparison.ts';
import type { PathPlan } from './path-plan.ts';

const byDestination = (fn: FissionFunction): string[] =>
  destinations.flatMap((field) => jobSettingsOf(fn)[field] ?? []);

/** For a function that the manifest does not list. Deleting it would take along its routes and its schedules. */
export async function pruneFunction(
  tenant: TenantComparison,
  paths: PathPlan,
  fn: FissionFunction,
): Promise<void> {
  const [{ caches }, { name }] = [tenant.deps, fn.metadata];
  const item = await tenant.item('FUNCTION', name, fn);
  if ((await tenant.outlookOf(item)) !== 'pruned') return;
  const refs = (kind: ContentKind, objects: ReadonlyArray<{ metadata: { name: string } }>): Ref[] =>
    objects.map(({ metadata }) => ({ kind, name: metadata.name }));
  const triggers = triggersOf(caches, fn);
  const goesAlong = (trigger: HttpTrigger): boolean =>
    byTarget(trigger).length === 1 && !tenant.lists({ kind: 'ROUTE', name: trigger.metadata.name });
  const held = madeTriggerAmong(triggers.filter(goesAlong), name);
  const namespace = caches.namespaces.get('', tenant.name);
  const domains = namespace ? [...claimsOf(namespace).asked.values()] : [];
  const environment = caches.environments.get(tenant.name, fn.spec.environment.name);
  const isLastUser =
    environment &&
    isAutomatic(environment) &&
    caches.functions.find(tenant.name, byEnvironment, environment.metadata.name).length === 1;
  item.prune({
    mutation: 'deleteFunction',
    room: {
      functions: -1,
      packages: environment ? -1 : 0,
      routes: held ? -1 : 0,
      environments: isLastUser ? -1 : 0,
    },
    usedBy: [
      // Another function's own trigger changes with that function.
      ...refs(
        'ROUTE',
        triggers.filter((trigger) => trigger !== held),
      ).map((ref) => paths.holderOf(ref.name) ?? ref),
      ...refs('SCHEDULE', caches.timeTriggers.find(tenant.name, byTarget, name)),
      ...refs('FUNCTION', caches.functions.find(tenant.name, byDestination, name)),
      ...domains.flatMap((domain): Ref[] =>
        domain.function === name ? [{ kind: 'DOMAIN', name: domain.host }] : [],
      ),
    ],
  });
  paths.claim({ item, held, wanted: [], isChanging: true });
}
