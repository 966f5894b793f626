import type { Clock } from '../lib/clock.ts';
import { FairSlots } from '../lib/fair-slots.ts';
import type { Basics } from '../lib/index.ts';
import { Refusal, refusal } from '../lib/refusal.ts';
import { decodeLeniently } from '../lib/text.ts';
import type { UnzipLimits } from '../storage/zip/zip-entry.ts';
import { readZip, type ZipReader } from '../storage/zip/zip-reader.ts';
import { type Language, singleFileName } from '../workloads/languages.ts';
import { CodeTree } from './code-tree.ts';
import { findEntryFiles, missingEntrypoint, splitEntrypoint } from './entrypoints.ts';
import { entrypointResult, fileResult, type LintReport, reportOf } from './lint-report.ts';
import { ownSources } from './own-sources.ts';
import { ParserProcess } from './parser-process.ts';
import { ParserTurns } from './parser-turns.ts';
import type { ParsedLanguage, ParseOutcome, ParseRequest } from './parsers/protocol.ts';
import { sourceText } from './source-text.ts';
import { unwrap } from './unwrap.ts';

export interface CodeToLint {
  readonly language: Language;
  readonly code: string;
  readonly entrypoint?: string;
  readonly signal?: AbortSignal;
}

export interface ArchiveLintOptions {
  readonly language?: Language;
  readonly entrypoint?: string;
  readonly limits: UnzipLimits;
  readonly signal?: AbortSignal;
}

/** Ruby is last, since any of its files fits any entrypoint. */
const parsedLanguages: readonly ParsedLanguage[] = ['python', 'nodejs', 'php', 'ruby'];
/** Those that wait for their turn included. */
export const maxLintsPerTenant = 16;
/** An open zip has its index in memory. */
const openZips = { total: 16, perTenant: 2 };
/** A turn is for a time, and not for a file, so that a zip of many small files is not held up at each. */
const turnMs = 2000;
const unchecked: ParseOutcome = { problems: [], presence: 'unknown' };
const maxFiles = 5000;
const archiveLimitMs = 60_000;
/** Ordinary code of this size fits the parsers' memory. */
const maxFileBytes: Record<ParsedLanguage, number> = {
  nodejs: 4 * 2 ** 20,
  php: 4 * 2 ** 20,
  python: 2 ** 20,
  ruby: 2 ** 20,
};

/** Checks syntax and entrypoints without running anything. Tenants take turns at the one parser. */
export class Linter {
  readonly #clock: Clock;
  readonly #parser: ParserProcess;
  readonly #maxCodeBytes: number;
  readonly #admitted = new FairSlots({ total: Number.POSITIVE_INFINITY, perTenant: maxLintsPerTenant });
  readonly #zips = new FairSlots(openZips);
  readonly #turns: ParserTurns;

  constructor(basics: Basics, { maxCodeBytes = Number.POSITIVE_INFINITY } = {}) {
    this.#maxCodeBytes = maxCodeBytes;
    this.#clock = basics.clock;
    this.#turns = new ParserTurns(basics);
    this.#parser = new ParserProcess(basics);
  }

  lintCode(tenant: string, { language, code, entrypoint, signal }: CodeToLint): Promise<LintReport> {
    return this.#admit(tenant, async () => {
      requireParser(language);
      const [file, bytes] = [singleFileName[language], Buffer.byteLength(code)];
      if (bytes > this.#maxCodeBytes)
        throw refusal('TOO_LARGE', `The code has ${bytes} bytes; the most is ${this.#maxCodeBytes}.`);
      const symbol = entrypoint?.trim() ? symbolOf(language, entrypoint) : undefined;
      const parse = (): Promise<ParseOutcome> => this.#parse({ language, file, symbol }, Buffer.from(code));
      const outcome = tooLarge(language, bytes) ?? (await this.#turns.run(tenant, signal, parse));
      const results = [fileResult(file, outcome)];
      if (entrypoint?.trim()) results.push(entrypointResult(entrypoint, symbol, [[file, outcome]]));
      return reportOf(results);
    });
  }

  lintArchive(tenant: string, zipPath: string, options: ArchiveLintOptions): Promise<LintReport> {
    return this.#admit(tenant, async () => {
      const { language, limits, signal } = options;
      if (language) requireParser(language);
      const entrypoint = options.entrypoint?.trim() || undefined;
      return this.#zips.run(tenant, signal, () =>
        readZip(zipPath, limits, (zip) => this.#lintZip(tenant, zip, language, { ...options, entrypoint })),
      );
    });
  }

  async #lintZip(
    tenant: string,
    zip: ZipReader,
    given: ParsedLanguage | undefined,
    { entrypoint, limits, signal }: ArchiveLintOptions,
  ): Promise<LintReport> {
    const tree = await unwrap(await CodeTree.of(zip, limits), given, entrypoint);
    const sources = await ownSources(tree);
    const language = await chooseLanguage(tree, sources, given, entrypoint);
    const { found, wanted } = await findEntryFiles(tree, language, entrypoint);
    const symbol = entrypoint && symbolOf(language, entrypoint);

    const outcomes = new Map<string, ParseOutcome>();
    const entryFiles = new Set(found);
    const checks = [...tree.files].flatMap(([file, entry]) => {
      const language = sources.get(file);
      if (!language || language === 'go') return [];
      const request = { language, file, symbol: entryFiles.has(file) ? symbol : undefined };
      // Such as the scripts that a Python function serves to browsers.
      const isData = given !== undefined && language !== given;
      return async () => {
        const outcome =
          tooLarge(language, entry.size) ?? (await this.#parse(request, await tree.read(entry), isData));
        outcomes.set(file, outcome);
      };
    });
    await this.#inTurns(tenant, signal, checks);

    const results = [...outcomes]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([file, outcome]) => fileResult(file, outcome));
    if (entrypoint && found.length === 0) {
      results.push({
        file: entrypoint,
        ok: false,
        output: missingEntrypoint(tree, wanted, entrypoint),
        problems: [],
      });
    } else if (entrypoint) {
      results.push(
        entrypointResult(
          entrypoint,
          symbol,
          found.map((file) => [file, outcomes.get(file)]),
        ),
      );
    }
    return reportOf(results);
  }

  async #parse(
    request: Omit<ParseRequest, 'text' | 'source'>,
    source: Buffer,
    isData = false,
  ): Promise<ParseOutcome> {
    let text: string | undefined;
    try {
      text = sourceText(request.language, request.file, source);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return isData ? unchecked : { problems: [{ message: error.message, ...placeOfInvalidBytes(source) }] };
    }
    // Ruby's parser reads the bytes, and knows every encoding that Ruby does.
    if (request.language === 'ruby') return this.#parser.parse({ ...request, text: '', source });
    return text === undefined
      ? unchecked
      : this.#parser.parse({ ...request, text, source: new Uint8Array() });
  }

  /** Only the tenant's own turns count toward the time limit. */
  async #inTurns(
    tenant: string,
    signal: AbortSignal | undefined,
    checks: Array<() => Promise<void>>,
  ): Promise<void> {
    for (let usedMs = 0; checks.length > 0; ) {
      if (usedMs > archiveLimitMs)
        throw refusal('TOO_LARGE', `The zip could not be checked within ${archiveLimitMs / 1000} seconds.`);
      usedMs += await this.#turns.run(tenant, signal, async () => {
        const startedAt = this.#clock.now();
        while (checks.length > 0 && this.#clock.now() - startedAt < turnMs && !signal?.aborted)
          await checks.shift()?.();
        return this.#clock.now() - startedAt;
      });
    }
  }

  async #admit(tenant: string, lint: () => Promise<LintReport>): Promise<LintReport> {
    const release = this.#admitted.tryAcquire(tenant, 1);
    if (release) return lint().finally(release);
    throw refusal(
      'RATE_LIMITED',
      `The tenant is at its limit of ${maxLintsPerTenant} lints at once. Try again in a moment.`,
    );
  }
}

function requireParser(language: Language): asserts language is ParsedLanguage {
  if (language === 'go')
    throw refusal('UNSUPPORTED', 'Go cannot be linted. Its build reports syntax errors.');
}

function tooLarge(language: ParsedLanguage, bytes: number): ParseOutcome | undefined {
  return bytes > maxFileBytes[language]
    ? { failure: `it has more than ${maxFileBytes[language]} bytes` }
    : undefined;
}

function placeOfInvalidBytes(source: Buffer): { line: number; column: number } {
  const text = decodeLeniently(source);
  const lines = text.slice(0, text.indexOf('\uFFFD') + 1).split('\n');
  return { line: lines.length, column: lines.at(-1)?.length || 1 };
}

/** The function to look for. A PHP script that names none runs from its top. */
function symbolOf(language: ParsedLanguage, entrypoint: string): string | undefined {
  const { symbol } = splitEntrypoint(language, entrypoint);
  return language === 'php' && symbol === '' ? undefined : symbol;
}

/** The language of the entrypoint: the given one, or else the first in which it names a file. */
async function chooseLanguage(
  tree: CodeTree,
  sources: Map<string, Language>,
  given?: ParsedLanguage,
  entrypoint?: string,
): Promise<ParsedLanguage> {
  if (sources.size > maxFiles)
    throw refusal('TOO_LARGE', `The zip has more than ${maxFiles} source files to check.`);
  const present = new Set(sources.values());
  const candidates = (given ? [given] : parsedLanguages).filter((language) => present.has(language));
  if (!candidates[0]) {
    const kind = given ? singleFileName[given].replace(/^\w+/, '') : '.py, .js, .rb or .php';
    throw refusal('INVALID', `The zip has no ${kind} file to check. Files found: ${tree.summary}.`);
  }
  for (const language of candidates) {
    if ((await findEntryFiles(tree, language, entrypoint)).found.length > 0) return language;
  }
  return candidates[0];
}
