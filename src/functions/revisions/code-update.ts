// The code that an update deploys. What it does not say of that code stays as it was last deployed.
import { isUtf8 } from 'node:buffer';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { packageMarks, type Revision } from '../../cluster/annotations.ts';
import type { FissionFunction, Package } from '../../cluster/fission.ts';
import { kinds } from '../../cluster/kinds.ts';
import type { NamespaceId } from '../../cluster/objects.ts';
import { hasContent } from '../../cluster/packages.ts';
import {
  type CodeDeps,
  type CodeInput,
  hasCode,
  type VettedCode,
  withVettedCode,
} from '../../code/code-input.ts';
import { refusal } from '../../lib/refusal.ts';
import { LostCode } from '../../storage/archives/archives.ts';
import { isZipFile } from '../../storage/zip/unzip.ts';
import { styleOf } from '../../workloads/styles.ts';
import type { FunctionUpdate } from '../function-input.ts';
import type { PackageDeps } from './package-writer.ts';
import { type Packages, packageOf, wantedRevision } from './revisions.ts';

type Deps = CodeDeps & PackageDeps;

export function entrypointAfter(
  caches: Packages,
  fn: FissionFunction,
  { entrypoint }: FunctionUpdate,
): string {
  return entrypoint?.trim() ?? wantedRevision(caches, fn)?.entrypoint ?? fn.spec.package.functionName ?? '';
}

/** Which of the style and the entrypoint count as given, by these changes or for the revision before them. */
export function chosenAfter(changes: FunctionUpdate, former?: Revision): Revision['chosen'] {
  const kept = startsAfresh(changes) ? [] : (former?.chosen ?? []);
  const chosen = (['style', 'entrypoint'] as const).filter((field) =>
    changes[field] === undefined ? kept.includes(field) : changes[field].trim() !== '',
  );
  return chosen.length > 0 ? chosen : undefined;
}

const startsAfresh = (changes: FunctionUpdate): boolean => changes.replace === true && hasCode(changes);

/**
 * Vets the update's code. If it only changes the style or the build secret, that is the stored source, and the
 * work is told which revision's.
 */
export function withUpdatedCode<T>(
  deps: Deps,
  tenant: NamespaceId,
  fn: FissionFunction,
  changes: FunctionUpdate,
  work: (code: VettedCode | undefined, reusedRevision?: number) => Promise<T>,
): Promise<T> {
  const { caches } = deps;
  const place = {
    tenantUid: tenant.uid,
    environment: caches.environments.get(tenant.name, fn.spec.environment.name),
  };
  if (startsAfresh(changes))
    return withVettedCode(deps, changes, { ...place, entrypoint: changes.entrypoint?.trim() }, work);
  const wanted = wantedRevision(caches, fn);
  const pkg = wanted && packageOf(caches, fn, wanted);
  const before = { style: styleOf(pkg), buildSecret: (pkg && packageMarks.read(pkg, 'buildSecret')) ?? '' };
  const { style = before.style, buildSecret = before.buildSecret } = changes;
  const entrypoint = entrypointAfter(caches, fn, changes);
  const needsEntrypoint = style !== before.style && !changes.entrypoint?.trim();
  const former = changes.entrypoint === undefined ? { style: before.style, entrypoint } : undefined;
  const target = {
    ...place,
    ...(needsEntrypoint ? { entrypoint: undefined, former } : { entrypoint, isSettled: true }),
  };
  if (hasCode(changes) || (style === before.style && buildSecret === before.buildSecret))
    return withVettedCode(deps, { ...changes, style, buildSecret }, target, work);
  return deps.spool.withFolder(async (folder) => {
    const stored = await storedCode(deps, tenant, pkg, join(folder, 'stored'));
    return withVettedCode(deps, { ...stored, style, buildSecret }, target, (code) =>
      work(code, wanted?.number),
    );
  });
}

async function storedCode(
  { cluster, archives }: Deps,
  tenant: NamespaceId,
  cached: Package | undefined,
  path: string,
): Promise<CodeInput> {
  const lost = refusal(
    'INVALID',
    'Its source is not stored here. Send the code along with this change.',
    'code',
  );
  // The cache leaves code out.
  const pkg = cached && (await cluster.get(kinds.package, cached.metadata));
  if (!pkg) throw lost;
  await archives
    .saveTo(tenant.uid, [pkg.spec.source, pkg.spec.deployment].find(hasContent), path)
    .catch((error: unknown) => {
      throw error instanceof LostCode ? lost : error;
    });
  if (await isZipFile(path)) return { upload: { path, filename: packageMarks.read(pkg, 'archiveFilename') } };
  const content = await readFile(path);
  if (!isUtf8(content)) throw lost;
  return { code: content.toString() };
}
