import type { Clock } from '../lib/clock.ts';
import { FairSlots } from '../lib/fair-slots.ts';
import type { Basics } from '../lib/index.ts';
import { Refusal, refusal } from '../lib/refusal.ts';
import { decodeLeniently } from '../lib/text.ts';
import type { UnzipLimits } from '../storage/zip/zip-entry.ts';
import { readZip, type ZipReader } from '../storage/zip/zip-reader.ts';
import { styleProblem } from '../workloads/language-styles.ts';
import { type Language, singleFileName } from '../workloads/languages.ts';
import type { Style } from '../workloads/styles.ts';
import { CodeTree } from './code-tree.ts';
import { findEntryFiles, hasBuildScript, missingEntrypoint, splitEntrypoint } from './entrypoints.ts';
import { type Choice, choose, inlineProject, leavesNothingOpen, type Wish } from './inference.ts';
import { entrypointResult, fileResult, type LintReport, reportOf } from './lint-report.ts';
import { checkedSources, ownSources, ownTexts } from './own-sources.ts';
import { ParserProcess } from './parser-process.ts';
import { ParserTurns } from './parser-turns.ts';
import type { InferRequest, ParsedLanguage, ParseOutcome, ParseRequest } from './parsers/protocol.ts';
import { jsonIn } from './shipped/files.ts';
import { sourceText } from './source-text.ts';
import { unwrap } from './unwrap.ts';

export interface CodeToLint {
  readonly language: Language;
  readonly code: string;
  readonly entrypoint?: string;
  readonly style?: Style;
  readonly signal?: AbortSignal;
}

export interface ArchiveLintOptions {
  readonly language?: Language;
  readonly entrypoint?: string;
  readonly style?: Style;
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
/** Code that has none of these is no TypeScript, and costs no parser. */
const typeScriptHint =
  /\b(interface|enum|type|satisfies|implements|private) [\w{]|\bas (const|any|[A-Z])|\w<[\w{]|[\w)}?]: ?(string|number|boolean|any|unknown|void|[A-Z]\w{0,80} ?[,)=|[{;])/;
const inlineTypeScript =
  'This is TypeScript, and inline code must be JavaScript. Deploy it as a .ts file with "tenantry fn deploy", or in a zip as index.ts.';

/** Checks syntax and entrypoints, and tells styles, without running anything. Tenants take turns at the one parser. */
export class Linter {
  readonly #clock: Clock;
  readonly #parser: ParserProcess;
  readonly #maxCodeBytes: number;
  readonly #admitted = new FairSlots({ total: Number.POSITIVE_INFINITY, perTenant: maxLintsPerTenant });
  readonly #zips = new FairSlots(openZips);
  /** Of sources that are held in memory until their turn. */
  readonly #readings = new FairSlots(openZips);
  readonly #turns: ParserTurns;

  constructor(basics: Basics, { maxCodeBytes = Number.POSITIVE_INFINITY } = {}) {
    this.#maxCodeBytes = maxCodeBytes;
    this.#clock = basics.clock;
    this.#turns = new ParserTurns(basics);
    this.#parser = new ParserProcess(basics);
  }

  /** Settles what the wish leaves open, for a zip's files or for inline code. */
  async choose(tenant: string, code: CodeTree | string, wish: Wish, signal?: AbortSignal): Promise<Choice> {
    const { language, style = 'fission', entrypoint = '' } = wish;
    if (leavesNothingOpen(wish)) return { style, entrypoint };
    const ask = (request: InferRequest) => this.#turns.run(tenant, signal, () => this.#parser.parse(request));
    if (typeof code === 'string') return choose(inlineProject(language, code), wish, ask);
    return this.#readings.run(tenant, signal, async () => {
      const { found } = await findEntryFiles(code, language, entrypoint);
      return choose({ tree: code, sources: await ownTexts(code, language, found) }, wish, ask);
    });
  }

  async refuseTypeScript(tenant: string, code: string): Promise<void> {
    if (!typeScriptHint.test(code)) return;
    const request = { language: 'nodejs', file: singleFileName.nodejs, isInline: true } as const;
    const outcome = await this.#turns.run(tenant, undefined, () => this.#parse(request, Buffer.from(code)));
    if ('isTypeScript' in outcome && outcome.isTypeScript) throw refusal('INVALID', inlineTypeScript, 'code');
  }

  lintCode(tenant: string, { language, code, entrypoint, style, signal }: CodeToLint): Promise<LintReport> {
    return this.#admit(tenant, async () => {
      requireParser(language, style);
      const [file, bytes] = [singleFileName[language], Buffer.byteLength(code)];
      if (bytes > this.#maxCodeBytes)
        throw refusal('TOO_LARGE', `The code has ${bytes} bytes; the most is ${this.#maxCodeBytes}.`);
      const choice = await this.choose(tenant, code, { language, style, entrypoint }, signal);
      const symbol = entrypoint?.trim() ? symbolOf(language, choice) : undefined;
      const parse = (): Promise<ParseOutcome> =>
        this.#parse({ language, file, symbol, isInline: true }, Buffer.from(code));
      const outcome = tooLarge(language, bytes) ?? (await this.#turns.run(tenant, signal, parse));
      const results = [fileResult(file, withAdvice(outcome))];
      if (entrypoint?.trim()) results.push(entrypointResult(entrypoint, symbol, [[file, outcome]]));
      return reportOf(results, choice.style);
    });
  }

  lintArchive(tenant: string, zipPath: string, options: ArchiveLintOptions): Promise<LintReport> {
    return this.#admit(tenant, async () => {
      const { language, style, limits, signal } = options;
      if (language) requireParser(language, style);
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
    { entrypoint, style: stated, limits, signal }: ArchiveLintOptions,
  ): Promise<LintReport> {
    const tree = await unwrap(await CodeTree.of(zip, limits), given, entrypoint, stated);
    const language = await chooseLanguage(tree, given, entrypoint, stated);
    const choice = await this.choose(
      tenant,
      tree,
      { language, style: stated, entrypoint: entrypoint ?? '' },
      signal,
    );
    const { found, isPresent, wanted } = await findEntryFiles(
      tree,
      language,
      choice.entrypoint,
      choice.style,
    );
    const sources = await checkedSources(tree, found);
    const symbol = entrypoint && symbolOf(language, choice);
    const isBuilt = await hasBuildScript(tree, language);

    const outcomes = new Map<string, ParseOutcome>();
    const entryFiles = new Set(found);
    const checks = [...tree.files].flatMap(([file, entry]) => {
      const language = sources.get(file);
      if (!language || language === 'go') return [];
      const request = { language, file, symbol: entryFiles.has(file) ? symbol : undefined, isBuilt };
      // Such as the scripts that a Python function serves to browsers.
      const isData = given !== undefined && language !== given;
      return async () => {
        // Those may be templates, or in a dialect that the project's own tools compile.
        const outcome =
          isData && language === 'nodejs'
            ? unchecked
            : (tooLarge(language, entry.size) ??
              (await this.#parse(request, await tree.read(entry), isData)));
        outcomes.set(file, outcome);
      };
    });
    await this.#inTurns(tenant, signal, checks);

    const results = [...outcomes]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([file, outcome]) => fileResult(file, outcome));
    if (entrypoint && found.length === 0) {
      const output = isPresent
        ? 'The build script has yet to make it.'
        : missingEntrypoint(tree, wanted, entrypoint);
      results.push({ file: entrypoint, ok: isPresent, output, problems: [] });
    } else if (entrypoint) {
      results.push(
        entrypointResult(
          entrypoint,
          symbol,
          found.map((file) => [file, outcomes.get(file)]),
        ),
      );
    }
    return reportOf(results, choice.style);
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

function requireParser(language: Language, style: Style = 'fission'): asserts language is ParsedLanguage {
  if (language === 'go')
    throw refusal('UNSUPPORTED', 'Go cannot be linted. Its build reports syntax errors.');
  const problem = styleProblem(language, style);
  if (problem) throw refusal('INVALID', problem, 'style');
}

function withAdvice(outcome: ParseOutcome): ParseOutcome {
  if (!('isTypeScript' in outcome && outcome.isTypeScript)) return outcome;
  return { problems: outcome.problems.map((problem) => ({ ...problem, message: inlineTypeScript })) };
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

/** The name to look for. A PHP script that names none runs from its top, and an app may only listen. */
function symbolOf(language: ParsedLanguage, { entrypoint, style }: Choice): string | undefined {
  const { symbol } = splitEntrypoint(language, entrypoint, style);
  // Of `create_app()` or `site.app`, only the first name is the module's.
  if (language === 'python') return symbol.split(/[.(]/)[0];
  return symbol === '' && (language === 'php' || style === 'app') ? undefined : symbol;
}

/** The language of the entrypoint: the given one, or else the first in which it names a file. */
async function chooseLanguage(
  tree: CodeTree,
  given?: ParsedLanguage,
  entrypoint?: string,
  style?: Style,
): Promise<ParsedLanguage> {
  const sources = await ownSources(tree);
  if (sources.size > maxFiles)
    throw refusal('TOO_LARGE', `The zip has more than ${maxFiles} source files to check.`);
  const present = new Set(sources.values());
  const candidates = (given ? [given] : parsedLanguages).filter((language) => present.has(language));
  if (!candidates[0]) {
    if (await hasBuildScript(tree, given)) return 'nodejs';
    // It may have been meant to have such a script.
    if (given === 'nodejs') jsonIn('package.json', await tree.manifest('package.json'));
    const kind = given ? singleFileName[given].replace(/^\w+/, '') : '.py, .js, .rb or .php';
    throw refusal('INVALID', `The zip has no ${kind} file to check. Files found: ${tree.summary}.`);
  }
  for (const language of candidates) {
    if ((await findEntryFiles(tree, language, entrypoint, style)).found.length > 0) return language;
  }
  return candidates[0];
}
