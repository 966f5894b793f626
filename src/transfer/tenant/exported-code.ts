import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { packageMarks } from '../../cluster/annotations.ts';
import type { CachedCluster } from '../../cluster/cached-cluster.ts';
import type { Caches } from '../../cluster/caches.ts';
import type { FissionFunction, Package } from '../../cluster/fission.ts';
import { kinds } from '../../cluster/kinds.ts';
import type { NamespaceId } from '../../cluster/objects.ts';
import { hasContent, isRunnable, whyLeftAlone } from '../../cluster/packages.ts';
import { activePackageName, liveRolloutOf } from '../../cluster/revisions.ts';
import { revisionsOf } from '../../functions/revisions/revisions.ts';
import { messageOf } from '../../lib/errors.ts';
import { quote } from '../../lib/refusal.ts';
import { type Archives, LostCode } from '../../storage/archives/archives.ts';
import type { AddFile } from '../../storage/zip/bundle.ts';
import { isZipFile } from '../../storage/zip/unzip.ts';
import { languageOf } from '../../workloads/languages.ts';
import { styleOf, unlessFission } from '../../workloads/styles.ts';
import { leaveOutUnsupported } from './exported-objects.ts';
import type { ExportedConfiguration, ExportedFunction, ExportedRevision } from './format.ts';
import type { LeaveOut } from './omissions.ts';

export interface CodeExport {
  readonly cluster: CachedCluster;
  readonly caches: Caches;
  readonly archives: Archives;
  readonly tenant: NamespaceId;
  /** Those that go with the export. */
  readonly secrets: readonly ExportedConfiguration[];
  /** Where one archive at a time is held while it is checked. */
  readonly scratchFile: string;
  readonly add: AddFile;
  readonly leaveOut: LeaveOut;
}

type ExportedCode = Pick<ExportedFunction, 'revisions' | 'activeRevision' | 'nextRevision'>;

/** Adds the code of each revision to the export. Undefined if the function would have none to run. */
export async function exportCode(
  codeExport: CodeExport,
  fn: FissionFunction,
): Promise<ExportedCode | undefined> {
  const { cluster, caches, tenant, secrets, leaveOut } = codeExport;
  const subject = `the function ${quote(fn.metadata.name)}`;
  const environment = caches.environments.get(tenant.name, fn.spec.environment.name);
  if (!environment) return void leaveOut(`All of ${subject}, whose environment does not exist.`);

  const exportedCode: ExportedCode = { revisions: [] };
  const rollout = liveRolloutOf(fn);
  for (const { package: name, image: _, chosen: _chosen, ...revision } of revisionsOf(caches, fn)) {
    const isNext = revision.number === rollout?.revision && name !== activePackageName(fn);
    if (isNext && rollout.canary) continue;
    const pkg = await cluster.get(kinds.package, { namespace: tenant.name, name });
    const stem = `code/${fn.metadata.name}/${revision.number}`;
    if (pkg) leaveOutUnsupported(leaveOut, `the package ${quote(name)}`, kinds.package, pkg);
    const code = pkg
      ? await addCode(codeExport, pkg, stem, languageOf(environment) !== undefined)
      : 'It was deleted.';
    if (typeof code === 'string') {
      leaveOut(`Of ${subject}, revision ${revision.number}. ${code}`);
      continue;
    }
    if (pkg?.spec.buildcmd) leaveOut(`Of ${subject}, the build command of revision ${revision.number}.`);
    let buildSecret = pkg && packageMarks.read(pkg, 'buildSecret');
    if (buildSecret && !secrets.some((each) => each.name === buildSecret)) {
      const secret = `the build secret ${quote(buildSecret)} of revision ${revision.number}`;
      leaveOut(`Of ${subject}, ${secret}, which is gone or which the API did not make.`);
      buildSecret = undefined;
    }
    // An import refuses a field that the format lacks, so such a field must not compile.
    const facts: Pick<ExportedRevision, keyof typeof revision> = revision;
    exportedCode.revisions.push({ ...facts, ...code, style: unlessFission(styleOf(pkg)), buildSecret });
    if (name === activePackageName(fn)) exportedCode.activeRevision = revision.number;
    if (isNext) exportedCode.nextRevision = revision.number;
  }
  if (exportedCode.activeRevision === undefined)
    return void leaveOut(`All of ${subject}, which has no code to run.`);
  return exportedCode;
}

/** Resolves to the file that it added, or to why it could not. */
async function addCode(
  { archives, tenant, scratchFile, add }: CodeExport,
  pkg: Package,
  stem: string,
  canBeRebuilt: boolean,
): Promise<Pick<ExportedRevision, 'file' | 'sourceType' | 'filename'> | string> {
  // A build's result suits only the system and interpreter that built it, so the source goes in its place.
  const { source, deployment } = pkg.spec;
  const leftAlone = whyLeftAlone(pkg);
  if (leftAlone && !isRunnable(pkg)) return `${leftAlone}.`;
  const archive = (canBeRebuilt && !leftAlone ? [source, deployment] : [deployment, source]).find(hasContent);
  await rm(scratchFile, { force: true });
  try {
    await archives.saveTo(tenant.uid, archive, scratchFile);
  } catch (error) {
    if (error instanceof LostCode) return messageOf(error);
    throw error;
  }
  const isZip = packageMarks.read(pkg, 'sourceType') !== 'code' && (await isZipFile(scratchFile));
  if (!isZip && !isUtf8(await readFile(scratchFile))) return 'Its code is neither text nor a zip.';
  const file = `${stem}.${isZip ? 'zip' : 'txt'}`;
  await add(file, createReadStream(scratchFile), { compress: !isZip });
  return {
    file,
    sourceType: isZip ? 'archive' : 'code',
    filename: packageMarks.read(pkg, 'archiveFilename'),
  };
}
