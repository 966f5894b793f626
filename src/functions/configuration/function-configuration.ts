// A function's variables, and the secrets and config maps that it names.

import { functionMarks, type Removals } from '../../cluster/annotations.ts';
import type { CachedCluster } from '../../cluster/cached-cluster.ts';
import type { FissionFunction } from '../../cluster/fission.ts';
import { configurationKinds } from '../../cluster/kinds.ts';
import { isConfiguration } from '../../cluster/markers.ts';
import { isDnsSubdomain } from '../../cluster/names.ts';
import type { ConfigMap, Draft, StringMap } from '../../cluster/objects.ts';
import { type ConfigurationField, configurationFields } from '../../fetcher/configuration-files.ts';
import { fingerprint } from '../../lib/hash.ts';
import { applyMergePatch, type MergePatch } from '../../lib/merge-patch.ts';
import { Problems, quote } from '../../lib/refusal.ts';
import { noSuchObject } from '../../tenants/tenant-changes.ts';
import { isVariableName, variablesOf } from '../../workloads/variables.ts';

/** A field that is left out stays as it is. */
export interface ConfigurationChanges {
  /** Those not named stay, and one without a value goes. */
  readonly variables?: ReadonlyArray<{ readonly name: string; readonly value?: string | null }>;
  readonly secrets?: readonly string[];
  readonly configMaps?: readonly string[];
}

type Fn = Draft<FissionFunction>;

const inputFields = { secrets: 'secrets', configmaps: 'configMaps' } as const;
const maxVariableBytes = 32 * 1024;
const maxReferences = 20;

export function namesIn({ spec }: Fn, field: ConfigurationField): string[] {
  return (spec[field] ?? []).map(({ name }) => name);
}

export function hasReferences(fn: Fn): boolean {
  return configurationFields.some((field) => namesIn(fn, field).length > 0);
}

/**
 * The patch for these changes, which leaves `kept` in place whatever they say. Only what the API made can be
 * added, since others' may live beside it.
 */
export async function configurationPatch(
  cluster: CachedCluster,
  fn: Fn,
  changes: ConfigurationChanges,
  kept?: Removals,
): Promise<MergePatch<FissionFunction>> {
  const { namespace } = fn.metadata;
  const variables = checkedVariables(fn, changes, kept);
  const spec: MergePatch<FissionFunction['spec']> = {};
  for (const field of configurationFields) {
    const names = changes[inputFields[field]];
    for (const name of names?.filter((each) => !namesIn(fn, field).includes(each)) ?? []) {
      if (!(await findConfiguration(cluster, field, namespace, name)))
        throw noSuchObject(configurationKinds[field], name, inputFields[field]);
    }
    // A patch replaces a list whole, so an item that stays must bring along any field that we do not know.
    const itemFor = (name: string) => ({
      ...fn.spec[field]?.find((each) => each.name === name),
      namespace,
      name,
    });
    if (names) spec[field] = [...new Set([...names, ...(kept?.[field] ?? [])])].map(itemFor);
  }
  const changed = Object.keys(spec).length > 0 ? (applyMergePatch(fn, { spec }) as Fn) : undefined;
  const configuration = changed && ((await versionStamp(cluster, changed)) ?? null);
  return { metadata: { annotations: functionMarks.write({ variables, configuration }) }, spec };
}

/** Refuses bad variables and too many references. The result is null if no variable is left. */
export function checkedVariables(
  fn: Fn,
  changes: ConfigurationChanges,
  kept?: Removals,
): StringMap | null | undefined {
  const problems = new Problems();
  const variables =
    changes.variables &&
    variablesAfter(
      problems,
      fn,
      changes.variables.filter(({ name }) => !kept?.variables.includes(name)),
    );
  for (const field of Object.values(inputFields)) {
    if ((changes[field]?.length ?? 0) > maxReferences) problems.add(field, `Give at most ${maxReferences}.`);
  }
  problems.throwIfAny();
  return variables;
}

/** What these changes take from the function, with what `earlier` ones were to take and these do not give again. */
export function removalsAfter(
  fn: Fn,
  changes: ConfigurationChanges,
  earlier?: Removals,
): Removals | undefined {
  const given = new Map(changes.variables?.map(({ name, value }) => [name, value]));
  const variables = Object.keys(variablesOf(fn)).filter((name) =>
    given.has(name) ? typeof given.get(name) !== 'string' : earlier?.variables.includes(name),
  );
  const of = (field: ConfigurationField): string[] => {
    const wanted = changes[inputFields[field]];
    return namesIn(fn, field).filter((name) =>
      wanted ? !wanted.includes(name) : earlier?.[field].includes(name),
    );
  };
  const removals = { variables, secrets: of('secrets'), configmaps: of('configmaps') };
  return Object.values(removals).some((names) => names.length > 0) ? removals : undefined;
}

/** The secret or config map, provided that the API made it. */
export async function findConfiguration(
  cluster: CachedCluster,
  field: ConfigurationField,
  namespace: string,
  name: string,
): Promise<ConfigMap | undefined> {
  const found = isDnsSubdomain(name) && (await cluster.get(configurationKinds[field], { namespace, name }));
  return found && isConfiguration(found) ? found : undefined;
}

/** Changes whenever one of the function's secrets or config maps does, and tells nothing of their content. */
export async function versionStamp(cluster: CachedCluster, fn: Fn): Promise<string | undefined> {
  const versions: unknown[] = [];
  for (const field of configurationFields) {
    for (const name of namesIn(fn, field).filter(isDnsSubdomain)) {
      const found = await cluster.get(configurationKinds[field], { namespace: fn.metadata.namespace, name });
      versions.push([found?.metadata.uid, found?.metadata.resourceVersion]);
    }
  }
  return versions.length > 0 ? fingerprint(versions) : undefined;
}

function variablesAfter(
  problems: Problems,
  fn: Fn,
  changes: NonNullable<ConfigurationChanges['variables']>,
): StringMap | null {
  const variables = new Map(Object.entries(variablesOf(fn)));
  for (const { name, value } of changes) {
    if (!isVariableName(name)) {
      const rule = 'use letters, digits and _, and begin with neither a digit nor TENANTRY_';
      problems.add('variables', `${quote(name)} is not a valid variable name: ${rule}.`);
    }
    if (value?.includes('\0')) problems.add('variables', `The value of ${quote(name)} has a NUL in it.`);
    if (typeof value === 'string') variables.set(name, Buffer.from(value).toString());
    else variables.delete(name);
  }
  const after = Object.fromEntries(variables);
  if (Buffer.byteLength(JSON.stringify(after)) > maxVariableBytes) {
    const message = `The variables have over ${maxVariableBytes} bytes. Use a config map for large values.`;
    problems.add('variables', message, 'TOO_LARGE');
  }
  return variables.size > 0 ? after : null;
}
