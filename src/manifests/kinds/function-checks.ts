// What can be known to be wrong with a function before its code is sent.
import type { Environment, FissionFunction } from '../../cluster/fission.ts';
import type { Draft } from '../../cluster/objects.ts';
import { checkedVariables, namesIn } from '../../functions/configuration/function-configuration.ts';
import { environmentDraft, requireSameLanguage } from '../../functions/environment-service.ts';
import { checkWithinCaps, isImage, type NewFunction } from '../../functions/function-input.ts';
import { functionDraft } from '../../functions/function-objects.ts';
import { quote, refusal } from '../../lib/refusal.ts';
import { requireFitForBuild } from '../../workloads/build-secret.ts';
import { settingsOf } from '../../workloads/function-settings.ts';
import { styleProblem } from '../../workloads/language-styles.ts';
import { languageOf } from '../../workloads/languages.ts';
import type { Item } from '../item.ts';
import { configurationFieldOf, type TenantComparison } from '../tenant-comparison.ts';
import type { WantedFunction } from '../wanted.ts';
import { environmentInput, environmentNameOf, onServer } from './environments.ts';
import type { WantedCode } from './function-code.ts';
import type { WantedSettings } from './function-settings.ts';

export type CheckedFunction = WantedSettings & WantedCode;

/** What the manifest says, as the input of a mutation. */
export function mutationInput({
  codeDigest: _,
  codeStyle: _style,
  entrypoint,
  variables,
  ...wanted
}: WantedFunction) {
  return {
    ...wanted,
    entrypoint: entrypoint?.trim() || undefined,
    variables: variables && Object.entries(variables).map(([name, value]) => ({ name, value })),
  };
}

/** Refuses settings that no function could have, or that this one cannot be changed to. */
export function checkFunction(
  tenant: TenantComparison,
  name: string,
  wanted: WantedFunction,
  stored: FissionFunction | undefined,
): CheckedFunction {
  const { caches, functions } = tenant.deps;
  const input: NewFunction = {
    ...mutationInput(wanted),
    name,
    language: onServer(wanted.language),
    style: onServer(wanted.style),
    executor: onServer(wanted.executor),
  };
  if (isImage(input) === (wanted.codeDigest !== undefined))
    throw refusal('INVALID', 'Give exactly one of path and image.');
  functions.checkSettings(tenant.name, input);
  if (stored && isImage(input) !== (settingsOf(stored).executor === 'container')) {
    const advice = 'Give the new one another name, or delete this one first.';
    throw refusal('CONFLICT', `A function cannot change between code and a container image. ${advice}`);
  }
  const environment = environmentAfter(tenant, wanted);
  const former = stored?.spec.environment.name;
  if (environment && former && former !== environment.metadata.name)
    requireSameLanguage(caches.environments.get(tenant.name, former), environment, input);
  const language = environment && languageOf(environment);
  const problem = input.style && styleProblem(language, input.style);
  if (problem) throw refusal('INVALID', problem, 'style');
  // The time matters only to a ttl, which a manifest cannot give.
  const fresh = functionDraft(tenant.name, input, environment, 0, tenant.terms.limits);
  return {
    input,
    fresh,
    language,
    digest: wanted.codeDigest,
    variables: checkedVariables(fresh, input) ?? {},
  };
}

function environmentAfter(tenant: TenantComparison, wanted: WantedFunction): Draft<Environment> | undefined {
  const name = environmentNameOf(wanted);
  if (name === undefined) return undefined;
  const listed = tenant.lists({ kind: 'ENVIRONMENT', name }) ? tenant.wanted.environments?.[name] : undefined;
  if (listed) return environmentDraft(tenant.name, { ...environmentInput(listed), name });
  const stored = tenant.live && tenant.deps.caches.environments.get(tenant.name, name);
  if (stored || wanted.language)
    return stored ?? environmentDraft(tenant.name, { name, language: onServer(wanted.language) });
  throw refusal('NOT_FOUND', `There is no environment ${quote(name)}.`, 'environment');
}

/** Only for a function that changes: one that is over a cap which has been lowered since holds up nothing. */
export function checkTerms({ deps, terms }: TenantComparison, input: NewFunction): void {
  checkWithinCaps(input, terms.limits);
  const problem = deps.functions.memoryProblemOf(input, terms.quota?.['limits.memory']);
  if (problem) throw refusal('QUOTA_EXCEEDED', problem, 'memory');
}

/** Notes the environment, secrets and config maps that will be missing, and has the function wait for the others. */
export async function referToOthers(
  tenant: TenantComparison,
  item: Item,
  wanted: WantedFunction,
  stored: FissionFunction | undefined,
): Promise<void> {
  const name = environmentNameOf(wanted);
  if (wanted.environment !== undefined)
    await item.refersTo({ kind: 'ENVIRONMENT', name: wanted.environment }, 'environment');
  else if (name !== undefined && tenant.lists({ kind: 'ENVIRONMENT', name }))
    item.after({ kind: 'ENVIRONMENT', name });

  for (const [kind, field] of [
    ['SECRET', 'secrets'],
    ['CONFIG_MAP', 'configMaps'],
  ] as const) {
    const had = stored ? namesIn(stored, configurationFieldOf[kind]) : [];
    for (const [index, name] of (wanted[field] ?? []).entries()) {
      // It may keep one that kubectl made and gave it, although the API could not add that.
      if (!had.includes(name) || (await tenant.outlookOf({ kind, name })) !== 'missing')
        await item.refersTo({ kind, name }, field, String(index));
    }
  }
  const { buildSecret } = wanted;
  if (!buildSecret) return;
  await item.refersTo({ kind: 'SECRET', name: buildSecret }, 'buildSecret');
  await item.check(() => {
    for (const key of Object.keys(tenant.wanted.secrets?.[buildSecret] ?? {}))
      requireFitForBuild(buildSecret, key);
  });
}
