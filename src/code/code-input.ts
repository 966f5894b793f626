// Turns the code that a caller gives, in any of its forms, into what a Package holds.

import { join } from 'node:path';
import type { Archive, Environment } from '../cluster/fission.ts';
import { isDnsSubdomain } from '../cluster/names.ts';
import type { Draft } from '../cluster/objects.ts';
import { sha256 } from '../lib/hash.ts';
import { Pacer, paced } from '../lib/pacer.ts';
import { type Problems, quote, Refusal, refusal } from '../lib/refusal.ts';
import { base64Slices } from '../lib/slices.ts';
import type { Archives } from '../storage/archives/archives.ts';
import { receiveFile, type Spool } from '../storage/spool.ts';
import type { UnzipLimits } from '../storage/zip/zip-entry.ts';
import { styleProblem } from '../workloads/language-styles.ts';
import { languageOf } from '../workloads/languages.ts';
import type { Style } from '../workloads/styles.ts';
import type { CodeTree } from './code-tree.ts';
import type { Choice } from './inference.ts';
import type { Linter } from './linter.ts';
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
  /** Such code is taken as it is: a single folder in a zip is kept, and its entrypoint and text are not checked. */
  readonly deployedBefore?: boolean;
}

export interface CodeLimits extends UnzipLimits {
  readonly maxCodeBytes: number;
  readonly maxArchiveBytes: number;
}

export interface CodeDeps {
  readonly archives: Archives;
  readonly spool: Spool;
  readonly linter: Linter;
  readonly limits: CodeLimits;
}

/** Code that has passed every check, and is not stored yet. */
export interface VettedCode extends Choice {
  readonly sourceType: 'code' | 'archive';
  readonly filename?: string | undefined;
  readonly buildSecret: string | undefined;
  readonly needsBuild: boolean;
  /** The SHA-256 of a text, or of a zip's files. */
  readonly contentHash: string;
  store(namespaceUid: string): Promise<Archive>;
}

/** Where code is to run. */
export interface CodeTarget {
  /** Whose turn at the parser it takes. */
  readonly tenantUid: string;
  readonly environment: Draft<Environment> | undefined;
  /** Undefined to have it told from the code, as the style is if the input has none. */
  readonly entrypoint: string | undefined;
  /** What an update changes the style from. */
  readonly former?: Choice | undefined;
  /** Whether to take the style and the entrypoint as they are, even if they are left out. */
  readonly isSettled?: boolean;
}

export const codeForms = ['code', 'archiveBase64', 'upload'] as const;

export function hasCode(input: CodeInput): boolean {
  return codeForms.some((form) => input[form] !== undefined);
}

export function collectCodeProblems(problems: Problems, input: CodeInput, limits: CodeLimits): void {
  const { code, buildSecret } = input;
  if (buildSecret && !isDnsSubdomain(buildSecret))
    problems.add('buildSecret', `${quote(buildSecret)} is not the name of a secret.`);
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
export async function withVettedCode<T>(
  { archives, spool, limits, linter }: CodeDeps,
  input: CodeInput,
  { tenantUid, environment, entrypoint, former, isSettled }: CodeTarget,
  work: (code: VettedCode | undefined) => Promise<T>,
): Promise<T> {
  if (!hasCode(input)) return work(undefined);
  const { code, style, unzipLimits = limits, deployedBefore } = input;
  const buildSecret = input.buildSecret || undefined;
  const language = environment && languageOf(environment);
  const problem = style && styleProblem(language, style);
  if (problem) throw refusal('INVALID', problem, 'style');
  const choose = async (given: CodeTree | string): Promise<Choice> =>
    language && !isSettled
      ? linter.choose(tenantUid, given, { language, style, entrypoint, former })
      : { style: style ?? 'fission', entrypoint: entrypoint ?? '' };

  if (code !== undefined) {
    if (language === 'nodejs' && !deployedBefore) await linter.refuseTypeScript(tenantUid, code);
    const choice = await choose(code);
    const store = (namespaceUid: string): Promise<Archive> => archives.pack(namespaceUid, Buffer.from(code));
    const needsBuild = language === 'go' || (language === 'python' && choice.style === 'app');
    return work({ sourceType: 'code', ...choice, buildSecret, needsBuild, contentHash: sha256(code), store });
  }
  return withZip({ spool, limits }, input, async (path, folder, blame) => {
    const options = {
      language,
      style,
      entrypoint: entrypoint ?? former?.entrypoint,
      choose,
      limits: unzipLimits,
      deployedBefore,
    };
    const vetted = await vetZip(path, folder, options).catch(blame);
    return work({
      sourceType: 'archive',
      style: vetted.style,
      entrypoint: vetted.entrypoint,
      buildSecret,
      filename: input.upload?.filename,
      // Only its own builder knows what an unknown language needs.
      needsBuild: language ? vetted.needsBuild : Boolean(environment?.spec.builder?.image),
      contentHash: vetted.contentHash,
      store: (namespaceUid) => archives.packFile(namespaceUid, vetted.path),
    });
  });
}
