// How a function's secrets and config maps are presented to it as files, on either backend.

import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ConfigMap } from '../cluster/objects.ts';

/** By the field of a Function that names the objects: Fission's path, and the variable that tells it. */
export const configurationFolders = {
  secrets: { path: '/secrets', variable: 'TENANTRY_SECRETS_DIR' },
  configmaps: { path: '/configs', variable: 'TENANTRY_CONFIGS_DIR' },
} as const;
export type ConfigurationField = keyof typeof configurationFolders;
export const configurationFields = Object.keys(configurationFolders) as ConfigurationField[];

/** Writes each key of a Secret or ConfigMap as a file. The store has made sure that keys are plain names. */
export async function writeKeys(
  folder: string,
  field: ConfigurationField,
  { metadata, data = {}, binaryData = {} }: ConfigMap,
): Promise<void> {
  const directory = join(folder, metadata.namespace, metadata.name);
  await mkdir(directory, { recursive: true });
  for (const [key, value] of Object.entries({ ...data, ...binaryData })) {
    const isText = field === 'configmaps' && Object.hasOwn(data, key);
    await writeFile(join(directory, key), Buffer.from(value, isText ? 'utf8' : 'base64'));
  }
}
