// What tests of backups and exports share.
import { join } from 'node:path';
import { expect } from 'vitest';
import { defaultUnzipLimits } from '../../src/storage/zip/unzip.ts';
import { readZip } from '../../src/storage/zip/zip-reader.ts';
import { routePrefix } from '../../src/tenants/logins.ts';
import { type Api, call } from './api.ts';
import { temporaryDirectory } from './backend.ts';
import { Cli } from './cli.ts';
import { furnish, portraitQuery, sampleAnswers } from './sample-tenant.ts';

export const newPath = (name = 'file.zip') => join(temporaryDirectory(), name);

export const cliOf = ({ url, token }: Api) => new Cli({ TENANTRY_URL: url, TENANTRY_TOKEN: token });

export function makeSampleTenant(admin: Api, name: string): Promise<void> {
  return furnish((operation, input) => admin.change(operation as string, input), name);
}

/** With its routes written as if it were named `tenant`. */
export async function portraitOf(admin: Api, name: string) {
  const { data, errors } = await admin.raw(portraitQuery, { name });
  expect(errors).toBeUndefined();
  return JSON.parse(JSON.stringify(data).replaceAll(`"${routePrefix(name)}/`, '"/tenant/'));
}

export async function expectSampleAnswers(routerUrl: string, name: string): Promise<void> {
  const answers = Object.keys(sampleAnswers).map(async (path) => [
    path,
    (await call(`${routerUrl}/${name}${path}`)).body,
  ]);
  expect(Object.fromEntries(await Promise.all(answers))).toEqual(sampleAnswers);
}

export function filesOfZip(path: string): Promise<Record<string, Buffer>> {
  return readZip(path, defaultUnzipLimits, async (zip) => {
    const files = {};
    for (const entry of zip.entries) files[entry.name] = await zip.read(entry);
    return files;
  });
}

/** The files of a backup or export, with its manifest changed in place by `edit`. */
export function withManifest(files: Record<string, Buffer>, edit: (manifest) => unknown) {
  const manifest = JSON.parse(String(files['manifest.json']));
  edit(manifest);
  return { ...files, 'manifest.json': Buffer.from(JSON.stringify(manifest)) };
}
