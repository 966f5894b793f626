// The files that `init` writes, from examples/starters/.
import { randomBytes } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { packageFile } from '../../lib/package-root.ts';
import type { Language } from '../api/generated/operations.ts';

export const manifestFile = 'tenantry.yaml';

export interface Starter {
  readonly name: string;
  readonly language: Language;
  readonly tenant: string | undefined;
  readonly withCode: boolean;
}

export const manifestSchema = (): Promise<string> =>
  readFile(packageFile('schema/tenantry.schema.json'), 'utf8');

/** By name. The manifest is last, so that an `init` that was cut short can be run again. */
export async function starterFiles({
  name,
  language,
  tenant,
  withCode,
}: Starter): Promise<Map<string, string>> {
  const word = language.toLowerCase();
  const template = async (path: string): Promise<string> =>
    (await readFile(packageFile(`examples/starters/${path}`), 'utf8')).replaceAll('my-function', name);
  const files = new Map<string, string>();
  for (const file of withCode
    ? await readdir(packageFile(`examples/starters/${word}`), { withFileTypes: true })
    : [])
    if (file.isFile()) files.set(file.name, await template(`${word}/${file.name}`));
  // npm leaves a file named .gitignore out of a package.
  files.set('.gitignore', await template('gitignore'));
  files.set('tenantry.schema.json', await manifestSchema());
  const manifest = (await template(manifestFile))
    // Folders often share a name, and manifests that did would prune each other's objects.
    .replace(/^name: .*/m, `name: ${name}-${randomBytes(3).toString('hex')}`)
    .replace('language: nodejs', `language: ${word}`)
    // Only the starter's code reads that variable.
    .replace(/variables:\s+GREETING: .*/, (lines) => (withCode ? lines : '# variables: { STAGE: live }'));
  return files.set(manifestFile, tenant === undefined ? manifest : underTenant(manifest, tenant));
}

function underTenant(manifest: string, tenant: string): string {
  const start = manifest.search(/^functions:/m);
  return `${manifest.slice(0, start)}tenants:\n  ${tenant}:\n${manifest.slice(start).replace(/^(?=.)/gm, '    ')}`;
}
