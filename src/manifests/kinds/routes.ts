import { type HttpTrigger, methodsOf, weightsOf } from '../../cluster/fission.ts';
import { nameProblem } from '../../cluster/names.ts';
import type { Draft } from '../../cluster/objects.ts';
import { triggerName } from '../../functions/function-objects.ts';
import { requireSoundCors } from '../../functions/routes/function-route.ts';
import { writtenRoute } from '../../functions/routes/route-input.ts';
import { triggerAfter, triggerDraft } from '../../functions/routes/trigger-objects.ts';
import { parseGoDuration } from '../../lib/duration.ts';
import { quote } from '../../lib/refusal.ts';
import { corsConfigOf } from '../../router/cors.ts';
import { isPublic } from '../../router/route.ts';
import { checkRoute } from '../../triggers/http-trigger-service.ts';
import { asSet, changesBetween } from '../changes.ts';
import type { Item } from '../item.ts';
import type { FieldChange } from '../steps.ts';
import type { TenantComparison } from '../tenant-comparison.ts';
import type { WantedTenant } from '../wanted.ts';
import type { Detour, PathPlan } from './path-plan.ts';

type WantedRoute = NonNullable<WantedTenant['routes']>[string];

/** The functions have claimed their own triggers by now. */
export async function compareRoutes(tenant: TenantComparison, paths: PathPlan): Promise<void> {
  const owners = new Map(Object.keys(tenant.wanted.functions ?? {}).map((name) => [triggerName(name), name]));
  for (const [name, wanted] of Object.entries(tenant.wanted.routes ?? {})) {
    const held = paths.stored.get(name);
    const item = await tenant.item('ROUTE', name, held);
    const owner = paths.holderOf(name)?.name ?? owners.get(name);
    if (owner !== undefined) {
      const advice = 'Set that on the function, or give this route another name.';
      item.problem('CONFLICT', `${quote(name)} is the own route of the function ${quote(owner)}. ${advice}`);
      continue;
    }
    for (const [index, target] of wanted.functions.entries())
      await item.refersTo({ kind: 'FUNCTION', name: target.name }, 'functions', String(index));
    const after = await item.check(() => {
      checkRoute(tenant.name, wanted, nameProblem(name));
      const draft = held
        ? triggerAfter(held, { ...wanted, replace: true })
        : triggerDraft({ namespace: tenant.name, name }, name, wanted);
      requireSoundCors(draft, wanted);
      return draft;
    });
    const changes = held && after ? routeChanges(held, after) : changesBetween(undefined, wanted);
    paths.claim({
      item,
      held,
      wanted: after ? [after] : [],
      isChanging: !held || changes.length > 0,
      finish: after && ((detour) => setRoute(item, wanted, changes, held !== undefined, detour)),
    });
  }
  for (const [name, held] of paths.stored) {
    if (tenant.lists({ kind: 'ROUTE', name }) || paths.holderOf(name)) continue;
    const item = await tenant.item('ROUTE', name, held);
    item.prune({ mutation: 'deleteHttpTrigger', room: { routes: -1 } });
    if (item.moves.length > 0) paths.claim({ item, held, wanted: [], isChanging: true });
  }
}

function setRoute(
  item: Item,
  wanted: WantedRoute,
  changes: readonly FieldChange[],
  exists: boolean,
  detour: Detour | undefined,
): void {
  const input = detour ? { ...wanted, prefix: undefined, route: detour.route, public: false } : wanted;
  if (exists) item.set({ mutation: 'updateHttpTrigger', input: { ...input, replace: true }, changes });
  else item.set({ mutation: 'createHttpTrigger', input, changes, room: { routes: 1 } });
  if (!detour) return;
  const sequel = item.sequel();
  sequel.after(...detour.holders);
  sequel.add({
    action: 'UPDATE',
    mutation: 'updateHttpTrigger',
    input: { ...wanted, replace: true },
    changes: [{ field: 'route', from: detour.route, to: wanted.route ?? wanted.prefix ?? `/${item.name}` }],
  });
}

export function routeChanges(now: Draft<HttpTrigger> | undefined, wanted: Draft<HttpTrigger>): FieldChange[] {
  return changesBetween(now && described(now), described(wanted)).filter(
    ({ field, from, to }) =>
      field !== 'cors.maxAge' || !from || !to || parseGoDuration(from) !== parseGoDuration(to),
  );
}

function described(trigger: Draft<HttpTrigger>) {
  const { prefix, keepPrefix, host, functionref } = trigger.spec;
  const [cors, weights] = [corsConfigOf(trigger), weightsOf(functionref)];
  return {
    // The written form would lose a prefix's final slash, which it does not match without.
    ...(prefix?.endsWith('/') ? { prefix } : { route: writtenRoute(trigger) }),
    keepPrefix: (prefix && keepPrefix) || undefined,
    host: host?.toLowerCase() || undefined,
    methods: asSet(methodsOf(trigger)),
    public: isPublic(trigger),
    functions: asSet(weights.map(([name, weight]) => (weights.length > 1 ? `${name} ${weight}%` : name))),
    cors: cors && {
      allowOrigins: asSet(cors.allowOrigins),
      allowMethods: asSet(cors.allowMethods),
      allowHeaders: asSet(cors.allowHeaders),
      exposeHeaders: asSet(cors.exposeHeaders),
      allowCredentials: cors.allowCredentials || undefined,
      maxAge: cors.maxAge || undefined,
    },
  };
}
