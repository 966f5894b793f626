import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { Pacer } from '../lib/pacer.ts';
import { refusal } from '../lib/refusal.ts';
import { repack } from '../storage/zip/repack.ts';
import type { UnzipLimits, ZipEntry } from '../storage/zip/zip-entry.ts';
import { readZip, type ZipReader } from '../storage/zip/zip-reader.ts';
import type { Language } from '../workloads/languages.ts';
import type { Style } from '../workloads/styles.ts';
import { CodeTree } from './code-tree.ts';
import { contentHashOf } from './content-hash.ts';
import { findEntryFiles, missingEntrypoint } from './entrypoints.ts';
import type { Choice } from './inference.ts';
import { needsBuild } from './needs-build.ts';
import { requireSourceText } from './source-text.ts';
import { unwrap } from './unwrap.ts';

export interface ZipOptions {
  /** Undefined for an environment with its own image, whose rules are unknown. */
  readonly language?: Language;
  readonly style?: Style;
  readonly entrypoint?: string;
  /** Settles what the two above leave open. */
  readonly choose?: ((tree: CodeTree) => Promise<Choice>) | undefined;
  readonly limits: UnzipLimits;
  readonly deployedBefore?: boolean | undefined;
  readonly signal?: AbortSignal;
}

export interface VettedZip extends Choice {
  /** The zip itself, or a rewritten one in the work folder. */
  readonly path: string;
  readonly needsBuild: boolean;
  /** Of its files, whatever their order, dates and compression. */
  readonly contentHash: string;
}

/** Refuses an uploaded zip that could not run, and makes of any other one that every unzip unpacks rightly. */
export function vetZip(path: string, workFolder: string, options: ZipOptions): Promise<VettedZip> {
  const { language, limits, signal } = options;
  return readZip(path, limits, async (zip) => {
    const whole = await CodeTree.of(zip, limits);
    const tree = options.deployedBefore
      ? whole
      : await unwrap(whole, language, options.entrypoint, options.style);
    const { entries, contentHash } = await readThrough(zip, tree.entries, signal);
    const { style = 'fission', entrypoint = '' } = (await options.choose?.(tree)) ?? options;
    const entry =
      language && !options.deployedBefore
        ? await findEntryFiles(tree, language, entrypoint, style)
        : undefined;
    if (language && entry) await requireSourceText(tree, language, entry.found);
    // This refuses a broken manifest, which would otherwise show as a missing entry file.
    const mustBuild = language !== undefined && (await needsBuild(tree, language, style, entrypoint));
    if (entry && !entry.isPresent)
      throw refusal('INVALID', missingEntrypoint(tree, entry.wanted, entrypoint));
    const vetted = { style, entrypoint, needsBuild: mustBuild, contentHash };
    if (entries.length === zip.entries.length && entries.every((entry) => entry.isPortable))
      return { ...vetted, path };
    const rewritten = join(workFolder, `${randomUUID()}.zip`);
    await repack(zip, entries, rewritten);
    return { ...vetted, path: rewritten };
  });
}

/** Proves each file's size and checksum. Where the zip has no modes, a file that starts with `#!` may be run. */
async function readThrough(
  zip: ZipReader,
  entries: readonly ZipEntry[],
  signal?: AbortSignal,
): Promise<{ entries: ZipEntry[]; contentHash: string }> {
  const checked: ZipEntry[] = [];
  const pacer = new Pacer();
  const contentHash = await contentHashOf(entries, async function* (entry) {
    let start: string | undefined;
    for await (const chunk of zip.content(entry)) {
      signal?.throwIfAborted();
      start ??= chunk.toString('latin1', 0, 2);
      yield chunk;
    }
    checked.push(
      entry.isExecutable === undefined && start === '#!' ? { ...entry, isExecutable: true } : entry,
    );
    await pacer.pause();
  });
  return { entries: checked, contentHash };
}
