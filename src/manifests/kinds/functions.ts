// A function's step is a create, or an update with `replace` and the same input, so both end in the same state.

import { jobSettingsShape } from '../../cluster/annotations.ts';
import type { FissionFunction, HttpTrigger } from '../../cluster/fission.ts';
import type { Draft } from '../../cluster/objects.ts';
import { isBeingDeleted } from '../../functions/changes/deletion.ts';
import { triggerName } from '../../functions/function-objects.ts';
import { destinations } from '../../functions/job-settings.ts';
import { madeTriggerAmong, requireSoundCors, triggersOf } from '../../functions/routes/function-route.ts';
import { replacingRoute } from '../../functions/routes/style-routes.ts';
import { triggerAfter, triggerDraft } from '../../functions/routes/trigger-objects.ts';
import { quote } from '../../lib/refusal.ts';
import { stylesOfLanguage } from '../../workloads/language-styles.ts';
import { type Style, styleOf } from '../../workloads/styles.ts';
import { changesBetween, spelledAs } from '../changes.ts';
import { type Item, keyOf, type Room } from '../item.ts';
import type { FieldChange } from '../steps.ts';
import type { TenantComparison } from '../tenant-comparison.ts';
import type { WantedFunction } from '../wanted.ts';
import { environmentNameOf, onServer } from './environments.ts';
import {
  type CheckedFunction,
  checkFunction,
  checkTerms,
  mutationInput,
  referToOthers,
} from './function-checks.ts';
import { type CodeComparison, compareCode } from './function-code.ts';
import { pruneFunction } from './function-pruning.ts';
import {
  comingMemoryOf,
  comingTrigger,
  settingChanges,
  variableChanges,
  withoutRollout,
} from './function-settings.ts';
import type { Detour, PathPlan } from './path-plan.ts';
import { routeChanges } from './routes.ts';

type Destination = (typeof destinations)[number];

/** The service names a job setting without the object that holds it. */
const jobPaths = Object.fromEntries(
  Object.keys(jobSettingsShape.shape).map((field) => [field, ['jobSettings', field]]),
);

/** What the comparisons of one tenant's functions share. */
interface Survey {
  readonly tenant: TenantComparison;
  readonly paths: PathPlan;
  readonly stored: ReadonlyMap<string, FissionFunction>;
  /** The automatic environments that an earlier function brings along. */
  readonly provided: Set<string>;
}

interface Outcome {
  readonly item: Item;
  readonly wanted: WantedFunction;
  readonly stored: FissionFunction | undefined;
  /** Missing for a new function. */
  readonly code: CodeComparison | undefined;
  readonly changes: readonly FieldChange[];
  readonly room: Room;
  /** The destinations that do not exist yet when its own step is sent. */
  readonly deferred: readonly Destination[];
}

export async function compareFunctions(tenant: TenantComparison, paths: PathPlan): Promise<void> {
  const all = tenant.stored(tenant.deps.caches.functions);
  const stored = new Map([...all].filter(([, fn]) => !isBeingDeleted(fn)));
  const survey = { tenant, paths, stored, provided: new Set<string>() };
  for (const [name, wanted] of Object.entries(tenant.wanted.functions ?? {}))
    await compareFunction(survey, name, wanted);
  for (const [name, fn] of stored)
    if (!tenant.lists({ kind: 'FUNCTION', name })) await pruneFunction(tenant, paths, fn);
}

async function compareFunction(survey: Survey, name: string, wanted: WantedFunction): Promise<void> {
  const { tenant, paths } = survey;
  const { caches, functions } = tenant.deps;
  const stored = survey.stored.get(name);
  const item = await tenant.item('FUNCTION', name, stored);
  const held = stored && madeTriggerAmong(triggersOf(caches, stored), name);
  const checked = await item.check(() => checkFunction(tenant, name, wanted, stored), jobPaths);
  const code = checked && stored && compareCode(tenant, stored, checked);
  const triggers =
    checked && (await item.check(() => ownTriggers(checked, onServer(wanted.codeStyle), held, code)));
  const [trigger] = triggers ?? [];
  if (!checked || !triggers || !trigger) return paths.claim({ item, held, wanted: [], isChanging: true });

  await referToOthers(tenant, item, wanted, stored);
  const deferred = await referToDestinations(survey, item, wanted);
  const needsCode = deploys(code);
  // New code calls off the rollout that is under way, with all that it would have brought.
  const basis = stored && (needsCode ? withoutRollout(stored) : stored);
  const { codeDigest: _, codeStyle: _style, variables: _variables, ...plain } = wanted;
  const changes =
    basis && code
      ? [
          ...code.changes,
          ...settingChanges(basis, code.pkg, checked, tenant.terms.limits),
          ...routeChanges(held && comingTrigger(caches, basis, held), trigger),
        ]
      : [...changesBetween(undefined, plain), ...variableChanges({}, checked.variables)];
  if (!stored || changes.length > 0) await item.check(() => checkTerms(tenant, checked.input));
  if (!stored) await item.check(() => functions.requireSupport(checked.input));

  const room = {
    functions: stored ? 0 : 1,
    packages: stored || wanted.codeDigest === undefined ? 0 : 1,
    routes: held ? 0 : 1,
    environments: provides(survey, wanted) ? 1 : 0,
  };
  const outcome = { item, wanted, stored, code, changes, room, deferred };
  const isChanging = changes.length > 0 || routeChanges(held, trigger).length > 0;
  paths.claim({
    item,
    held,
    wanted: triggers,
    isChanging,
    needsCode,
    finish: (detour) => addSteps(outcome, detour),
  });
}

const deploys = (code: CodeComparison | undefined): boolean => !code || code.changes.length > 0;

/** What its own trigger becomes. That depends on a style which may be known only to one who has the code. */
function ownTriggers(
  { input, fresh, language }: CheckedFunction,
  codeStyle: Style | undefined,
  held: HttpTrigger | undefined,
  code: CodeComparison | undefined,
): Array<Draft<HttpTrigger>> {
  const { namespace, name } = fresh.metadata;
  const known = input.style ?? (deploys(code) ? codeStyle : styleOf(code?.pkg));
  const likely = known ?? styleOf(code?.pkg);
  const isOpen = !known && language && stylesOfLanguage[language].length > 1;
  const styles: Style[] = isOpen ? [likely, likely === 'fission' ? 'app' : 'fission'] : [likely];
  return styles.map((style) => {
    const change = replacingRoute(fresh, input, style);
    const trigger = held
      ? triggerAfter(held, change, name)
      : triggerDraft({ namespace, name: triggerName(name) }, name, change);
    requireSoundCors(trigger, change);
    return trigger;
  });
}

/** Whether its step makes the automatic environment of its language. */
function provides({ tenant, provided }: Survey, wanted: WantedFunction): boolean {
  const name = wanted.language && environmentNameOf(wanted);
  if (!name || provided.has(name) || tenant.lists({ kind: 'ENVIRONMENT', name })) return false;
  provided.add(name);
  return !tenant.live || !tenant.deps.caches.environments.get(tenant.name, name);
}

/** Has it wait for the new functions that it names. Returns the fields for which that could mean waiting in a circle. */
async function referToDestinations(
  { tenant, stored }: Survey,
  item: Item,
  { jobSettings = {} }: WantedFunction,
): Promise<Destination[]> {
  const isNew = (name: string | undefined): name is string =>
    name !== undefined && !stored.has(name) && tenant.lists({ kind: 'FUNCTION', name });
  const deferred: Destination[] = [];
  for (const field of destinations) {
    const name = jobSettings[field];
    if (name === undefined) continue;
    const ref = { kind: 'FUNCTION', name } as const;
    if (!tenant.lists(ref)) await item.refersTo(ref, 'jobSettings', field);
    if (!isNew(name)) continue;
    const waitsToo = destinations.some((each) => isNew(tenant.wanted.functions?.[name]?.jobSettings?.[each]));
    const isEarlier = tenant.items.has(keyOf(ref));
    if (isNew(item.name) && waitsToo && !isEarlier) deferred.push(field);
    else item.after(ref);
  }
  return deferred;
}

function addSteps(
  { item, wanted, stored, code, changes, room, deferred }: Outcome,
  detour: Detour | undefined,
): void {
  const { style, entrypoint, ...given } = mutationInput(wanted);
  const settings = { ...given, memory: spelledAs(stored && comingMemoryOf(stored), wanted.memory) };
  const input = {
    ...settings,
    ...(deploys(code) && { style, entrypoint, check: true }),
    ...(stored && { replace: true }),
    ...(detour && { route: detour.route, public: false }),
    ...(deferred.length > 0 && {
      jobSettings: {
        ...wanted.jobSettings,
        ...Object.fromEntries(deferred.map((field) => [field, undefined])),
      },
    }),
  };
  const needsCode = deploys(code) && wanted.codeDigest !== undefined;
  item.set({ mutation: stored ? 'updateFunction' : 'createFunction', input, changes, needsCode, room });

  if (!deploys(code) && code?.state === 'CANARY')
    item.remark(`The code of the function ${quote(item.name)} is a canary, which is left to run its course.`);
  if (item.moves.length === 0 && (code?.state === 'BUILDING' || code?.state === 'CHECKING'))
    item.add({ action: 'WAIT', mutation: 'updateFunction', input: {}, changes: [] });
  if (!detour && deferred.length === 0) return;

  const sequel = item.sequel();
  const named = deferred.map((field) => ({
    field: `jobSettings.${field}`,
    to: wanted.jobSettings?.[field] ?? '',
  }));
  const moved = detour ? [{ field: 'route', from: detour.route, to: wanted.route ?? `/${item.name}` }] : [];
  sequel.after(
    ...(detour?.holders ?? []),
    ...named.map(({ to }) => ({ kind: 'FUNCTION' as const, name: to })),
  );
  sequel.add({
    action: 'UPDATE',
    mutation: 'updateFunction',
    input: { ...settings, replace: true },
    changes: [...moved, ...named],
  });
}
