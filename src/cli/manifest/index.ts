// Reads a manifest file, and all that it names on this machine, into what the server is told.
//
// `tree.ts` parses the YAML, `shaping.ts` holds it to the format, and `contents.ts` reads code, secrets and
// other files. Each adds to one list of mistakes, so the user sees them all at once, with their lines.

import { stat } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import { manifestShape } from '../../manifests/format.ts';
import { repeatedDomains } from '../../manifests/repeated-domains.ts';
import type { Finding } from '../../manifests/steps.ts';
import type { Wanted } from '../../manifests/wanted.ts';
import { manifestNames } from '../deploy/well-known.ts';
import { Failure } from '../failure.ts';
import type { Shell } from '../shell.ts';
import { nameOfInput, readText } from '../terminal/input.ts';
import { ContentsReader, type Keys, type Report, type TenantContents } from './contents.ts';
import { type LocalCode, LocalFiles, maxFileMiB } from './local-files.ts';
import { Mistakes } from './mistakes.ts';
import { Shaper } from './shaping.ts';
import { offsetOf, parseTree } from './tree.ts';

export type { LocalCode };

export interface ReadManifest {
  readonly wanted: Wanted;
  /** Whether it has the key `tenants`, and so speaks of every tenant. */
  readonly listsTenants: boolean;
  /** Undefined for a function with an image, or one that the manifest does not have. */
  codeOf(tenant: string, name: string): LocalCode | undefined;
  secretValue(tenant: string, name: string, key: string): string | undefined;
  /** As `file:line:column: message`. */
  describe(finding: Finding): string;
  /** Likewise, in the file's order. Tenants that share a part through an alias get one line between them. */
  describeAll(findings: readonly Finding[]): string[];
}

/**
 * Reads the file, or standard input for `-`. `tenantForTopLevel` is called only if the file is sound and has
 * contents at its top. Throws a Failure that lists all that is wrong.
 */
export async function readManifest(
  shell: Shell,
  path: string,
  tenantForTopLevel: () => Promise<string>,
): Promise<ReadManifest> {
  const text = await readText(shell, path, '', maxFileMiB);
  const mistakes = new Mistakes(path === '-' ? '<stdin>' : path);
  const tree = parseTree(text, mistakes);
  const isEmpty =
    tree?.kind === 'mapping' ? tree.entries.size === 0 : tree?.kind === 'scalar' && tree.value === null;
  // More likely a failed command before this one than a wish.
  if (!tree || isEmpty)
    throw new Failure('failed', `The manifest is empty: ${nameOfInput(path)} describes nothing.`);
  const report: Report = (keys, message) => mistakes.add(offsetOf(tree, keys), message);
  const { name, plans, tenants, ...atTop } = new Shaper(mistakes).shape(tree, manifestShape) ?? {};
  const [topKey] = Object.keys(atTop);
  if (topKey && tenants)
    report(
      [topKey],
      `A manifest with tenants cannot also have ${topKey} at its top. Move them under a tenant.`,
    );

  // A pipe, such as a shell's <(...), has no folder of its own.
  const location = resolve(shell.cwd, path);
  const isFile = path !== '-' && (await stat(location)).isFile() && !location.startsWith('/dev/');
  const folder = isFile ? dirname(location) : shell.cwd;
  const files = new LocalFiles(shell, folder);
  const reader = new ContentsReader(shell, files, report);
  const contents = new Map<string, TenantContents>();
  for (const [tenant, written] of Object.entries(tenants ?? {}))
    contents.set(tenant, await reader.read(written, ['tenants', tenant]));
  const own = topKey ? await reader.read(atTop, []) : undefined;
  await reader.reportLeaks();
  const sender = isFile && !manifestNames.test(basename(path)) && (await files.senderOf(location));
  if (sender)
    report(
      [],
      `This file would be deployed as part of the code in "${sender}". Name it tenantry.yaml or tenantry.NAME.yaml, or add it to .tenantryignore.`,
    );
  // The server sees only a page of tenants at a time.
  for (const repeat of repeatedDomains(tenants)) report(repeat.path, repeat.message);
  mistakes.throwIfAny();
  if (own) contents.set(await tenantForTopLevel(), own);

  const inFile = (keys: Keys): Keys => (own && keys[0] === 'tenants' ? keys.slice(2) : keys);
  const placeOf = (finding: Finding): number => offsetOf(tree, inFile(finding.path));
  const describe = (finding: Finding): string => mistakes.describe(placeOf(finding), finding.message);
  return {
    wanted: {
      ...(name !== undefined && { name }),
      ...(plans && { plans }),
      tenants: Object.fromEntries([...contents].map(([tenant, { wanted }]) => [tenant, wanted])),
    },
    listsTenants: tenants !== undefined,
    codeOf: (tenant, fn) => contents.get(tenant)?.code.get(fn),
    secretValue: (tenant, secret, key) => contents.get(tenant)?.secrets[secret]?.[key]?.value,
    describe,
    describeAll: (findings) => [
      ...new Set(findings.toSorted((a, b) => placeOf(a) - placeOf(b)).map(describe)),
    ],
  };
}
