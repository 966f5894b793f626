// Turns the code that a caller gives, in any of its forms, into what a Package holds.

import { join } from 'node:path';
import type { Archive, Environment } from '../cluster/fission.ts';
import type { Draft } from '../cluster/objects.ts';
import { sha256 } from '../lib/hash.ts';
import { Pacer, paced } from '../lib/pacer.ts';
import { type Problems, Refusal } from '../lib/refusal.ts';
import { base64Slices } from '../lib/slices.ts';
import type { Archives } from '../storage/archives/archives.ts';
import { receiveFile, type Spool } from '../storage/spool.ts';
import type { UnzipLimits } from '../storage/zip/zip-entry.ts';
import { languageOf } from '../workloads/languages.ts';
import type { Style } from '../workloads/styles.ts';
import type { ReceivedArchive } from './uploads.ts';
import { vetZip } from './vet-zip.ts';

/** At most one of the three forms is given. */
export interface CodeInput {
  readonly code?: string;
  readonly archiveBase64?: string;
  readonly upload?: ReceivedArchive;
  readonly style?: Style;
  /** A secret for the build alone. Empty for none. */
  readonly buildSecret?: string;
  /** The pace at which its sender may have a large archive decoded. */
  readonly pacer?: Pacer;
  /** For an API whose zips must be smaller than the server's own limits allow. */
  readonly unzipLimits?: UnzipLimits;
  /** Such a zip is taken as it is: a single folder in it is kept, and its entrypoint and text are not checked. */
  readonly deployedBefore?: boolean;
}

export interface CodeLimits extends UnzipLimits {
  readonly maxCodeBytes: number;
  readonly maxArchiveBytes: number;
}

export interface CodeDeps {
  readonly archives: Archives;
  readonly spool: Spool;
  readonly limits: CodeLimits;
}

/** Code that has passed every check, and is not stored yet. */
export interface VettedCode {
  readonly sourceType: 'code' | 'archive';
  readonly filename?: string | undefined;
  readonly style: Style;
  readonly buildSecret: string | undefined;
  readonly needsBuild: boolean;
  /** The SHA-256 of a text, or of a zip's files. */
  readonly contentHash: string;
  store(namespaceUid: string): Promise<Archive>;
}

export const codeForms = ['code', 'archiveBase64', 'upload'] as const;

export function hasCode(input: CodeInput): boolean {
  return codeForms.some((form) => input[form] !== undefined);
}

export function collectCodeProblems(problems: Problems, input: CodeInput, limits: CodeLimits): void {
  const { code } = input;
  const given = codeForms.filter((form) => input[form] !== undefined);
  if (given.length > 1) {
    problems.add(given[0] ?? 'code', `Give only one of ${given.join(' and ')}.`);
  } else if (code?.trim() === '') {
    problems.add('code', 'The code is blank.');
  } else if (code !== undefined) {
    const [bytes, most] = [Buffer.byteLength(code), limits.maxCodeBytes];
    if (bytes > most) problems.add('code', `The code has ${bytes} bytes; the most is ${most}.`, 'TOO_LARGE');
  }
}

/** Runs the work on the input's zip as a file. `blame` rethrows a refusal as one about the zip's field. */
export function withZip<T>(
  { spool, limits }: Pick<CodeDeps, 'spool' | 'limits'>,
  { archiveBase64 = '', upload, pacer = new Pacer() }: CodeInput,
  work: (path: string, folder: string, blame: (error: unknown) => never) => Promise<T>,
): Promise<T> {
  const blame = (error: unknown): never => {
    const field = upload ? 'upload' : 'archiveBase64';
    throw error instanceof Refusal
      ? new Refusal(error.errors.map((each) => ({ ...each, field: each.field ?? field })))
      : error;
  };
  return spool.withFolder(async (folder) => {
    const path = upload?.path ?? join(folder, 'given.zip');
    if (!upload)
      await receiveFile(
        paced(base64Slices(archiveBase64, 'archiveBase64'), pacer),
        path,
        limits.maxArchiveBytes,
      ).catch(blame);
    return work(path, folder, blame);
  });
}

/** Vets the input's code, if it has any, and runs the work while the files that this takes exist. */
export function withVettedCode<T>(
  { archives, spool, limits }: CodeDeps,
  input: CodeInput,
  target: { readonly environment: Draft<Environment> | undefined; readonly entrypoint: string },
  work: (code: VettedCode | undefined) => Promise<T>,
): Promise<T> {
  const { code, style = 'fission', unzipLimits = limits, deployedBefore } = input;
  const buildSecret = input.buildSecret || undefined;
  const { environment, entrypoint } = target;
  const language = environment && languageOf(environment);
  if (!hasCode(input)) return work(undefined);
  if (code !== undefined) {
    const store = (namespaceUid: string): Promise<Archive> => archives.pack(namespaceUid, Buffer.from(code));
    const needsBuild = language === 'go' || (language === 'python' && style === 'app');
    return work({ sourceType: 'code', style, buildSecret, needsBuild, contentHash: sha256(code), store });
  }
  return withZip({ spool, limits }, input, async (path, folder, blame) => {
    const vetted = await vetZip(path, folder, {
      language,
      style,
      entrypoint,
      limits: unzipLimits,
      deployedBefore,
    }).catch(blame);
    return work({
      sourceType: 'archive',
      style,
      buildSecret,
      filename: input.upload?.filename,
      // Only its own builder knows what an unknown language needs.
      needsBuild: language ? vetted.needsBuild : Boolean(environment?.spec.builder?.image),
      contentHash: vetted.contentHash,
      store: (namespaceUid) => archives.packFile(namespaceUid, vetted.path),
    });
  });
}
