// How a function's variables, secrets and config maps are presented to it, on either backend.
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { FissionFunction } from '../cluster/fission.ts';
import { annotationOf } from '../cluster/markers.ts';
import type { ConfigMap, Draft, StringMap } from '../cluster/objects.ts';
import { isRecord, parseJson } from '../lib/json.ts';

/** By the field of a Function that names the objects: Fission's path, and the variable that tells it. */
export const configurationFolders = {
  secrets: { path: '/secrets', variable: 'TENANTRY_SECRETS_DIR' },
  configmaps: { path: '/configs', variable: 'TENANTRY_CONFIGS_DIR' },
} as const;
export type ConfigurationField = keyof typeof configurationFolders;
export const configurationFields = Object.keys(configurationFolders) as ConfigurationField[];

export const isVariableName = (name: string): boolean => /^(?!TENANTRY_)[A-Za-z_]\w{0,127}$/.test(name);

/** Anyone with kubectl can write the annotation, so what no process could be given is left out. */
export function variablesOf(fn: Draft<FissionFunction>): StringMap {
  const stored = parseJson(annotationOf(fn, 'variables') ?? '{}');
  const usable = (entry: [string, unknown]): entry is [string, string] =>
    isVariableName(entry[0]) && typeof entry[1] === 'string' && !entry[1].includes('\0');
  return Object.fromEntries(Object.entries(isRecord(stored) ? stored : {}).filter(usable));
}

/** Writes each key of a Secret or ConfigMap as a file. The store has made sure that keys are plain names. */
export async function writeKeys(
  folder: string,
  field: ConfigurationField,
  { metadata, data = {}, binaryData = {} }: ConfigMap,
): Promise<void> {
  const directory = join(folder, metadata.namespace ?? '', metadata.name);
  await mkdir(directory, { recursive: true });
  for (const [key, value] of Object.entries({ ...data, ...binaryData })) {
    const isText = field === 'configmaps' && Object.hasOwn(data, key);
    await writeFile(join(directory, key), Buffer.from(value, isText ? 'utf8' : 'base64'));
  }
}
