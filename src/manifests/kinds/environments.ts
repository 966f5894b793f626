import { environmentMarks } from '../../cluster/annotations.ts';
import type { Environment } from '../../cluster/fission.ts';
import type { Draft } from '../../cluster/objects.ts';
import { byEnvironment } from '../../cluster/references.ts';
import {
  automaticName,
  checkEnvironmentChange,
  type EnvironmentChanges,
  isAutomatic,
} from '../../functions/environment-service.ts';
import { quote } from '../../lib/refusal.ts';
import { poolSizeOf } from '../../workloads/function-settings.ts';
import { languageOf } from '../../workloads/languages.ts';
import { changesBetween, spelledAs } from '../changes.ts';
import type { Item } from '../item.ts';
import type { TenantComparison } from '../tenant-comparison.ts';
import type { WantedFunction, WantedTenant } from '../wanted.ts';

type WantedEnvironment = NonNullable<WantedTenant['environments']>[string];

/** The services' spelling of one of the API's enum values. */
export const onServer = <Value extends string>(value: Value | undefined): Lowercase<Value> | undefined =>
  value?.toLowerCase() as Lowercase<Value> | undefined;

export const environmentInput = (wanted: WantedEnvironment): EnvironmentChanges => ({
  ...wanted,
  language: onServer(wanted.language),
});

export function environmentNameOf({ environment, ...wanted }: WantedFunction): string | undefined {
  const language = onServer(wanted.language);
  return environment ?? (language && automaticName(language));
}

export async function compareEnvironments(tenant: TenantComparison): Promise<void> {
  const { caches } = tenant.deps;
  const stored = tenant.stored(caches.environments);
  for (const [name, wanted] of Object.entries(tenant.wanted.environments ?? {})) {
    const item = await tenant.item('ENVIRONMENT', name, stored.get(name));
    await item.check(() => compare(tenant, item, wanted, stored.get(name)));
  }
  const byLanguage = Object.entries(tenant.wanted.functions ?? {}).filter(
    ([, fn]) => fn.environment === undefined,
  );
  const implied = new Map(byLanguage.map(([name, fn]) => [environmentNameOf(fn), name]));
  for (const [name, environment] of stored) {
    if (tenant.lists({ kind: 'ENVIRONMENT', name })) continue;
    const [item, user] = [await tenant.item('ENVIRONMENT', name, environment), implied.get(name)];
    const usedBy = caches.functions
      .find(tenant.name, byEnvironment, name)
      .map(({ metadata }) => ({ kind: 'FUNCTION' as const, name: metadata.name }));
    if (user === undefined) item.prune({ mutation: 'deleteEnvironment', room: { environments: -1 }, usedBy });
    else if ((await tenant.outlookOf(item)) === 'pruned')
      item.remark(`The environment ${quote(name)} is kept, since the function ${quote(user)} uses it.`);
  }
}

async function compare(
  { deps, name: namespace }: TenantComparison,
  item: Item,
  wanted: WantedEnvironment,
  stored: Environment | undefined,
): Promise<void> {
  const given = environmentInput(wanted);
  const fresh = deps.environments.draft(namespace, { ...given, name: item.name });
  if (!stored) {
    await deps.environments.requireSupport(fresh, given);
    const changes = changesBetween(undefined, wanted);
    return item.set({ mutation: 'createEnvironment', input: wanted, changes, room: { environments: 1 } });
  }
  const now = { ...described(stored), automatic: (wanted.language && isAutomatic(stored)) || undefined };
  const will = {
    ...described(fresh),
    cpu: spelledAs(now.cpu, wanted.cpu),
    memory: spelledAs(now.memory, wanted.memory),
  };
  const changes = changesBetween(now, will);
  const isChanged = (...fields: string[]): boolean => changes.some(({ field }) => fields.includes(field));
  const input: WantedEnvironment = {
    ...(isChanged('language', 'image', 'automatic') && { language: wanted.language, image: wanted.image }),
    ...(isChanged('poolSize') && { poolSize: will.poolSize }),
    ...(isChanged('cpu', 'memory') && { cpu: will.cpu ?? '', memory: will.memory ?? '' }),
  };
  const users = deps.caches.functions.find(namespace, byEnvironment, item.name);
  checkEnvironmentChange(stored, environmentInput(input), users);
  await deps.environments.requireSupport(fresh, environmentInput(input));
  item.set({ mutation: 'updateEnvironment', input, changes });
}

function described(environment: Draft<Environment>) {
  const { runtime, resources } = environment.spec;
  const language = environmentMarks.read(environment, 'builtInHost') && languageOf(environment);
  return {
    language: language?.toUpperCase(),
    image: language ? undefined : runtime.image,
    poolSize: poolSizeOf(environment),
    cpu: resources?.limits?.cpu,
    memory: resources?.limits?.memory,
  };
}
