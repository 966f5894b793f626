import { quote } from '../lib/refusal.ts';
import type { Style } from '../workloads/styles.ts';
import type { LintProblem, ParseOutcome } from './parsers/protocol.ts';

export interface LintResult {
  /** A source file, or the entrypoint. */
  readonly file: string;
  readonly ok: boolean;
  /** For a file, only if it is not ok. For the entrypoint, always. */
  readonly output?: string;
  readonly problems: readonly LintProblem[];
}

export interface LintReport {
  readonly ok: boolean;
  readonly results: readonly LintResult[];
  readonly style: Style;
}

export function reportOf(results: readonly LintResult[], style: Style): LintReport {
  return { ok: results.every((result) => result.ok), results, style };
}

export function fileResult(file: string, outcome: ParseOutcome): LintResult {
  if ('failure' in outcome)
    return { file, ok: false, output: `${file} could not be checked: ${outcome.failure}.`, problems: [] };
  const { problems } = outcome;
  if (problems.length === 0) return { file, ok: true, problems };
  const lines = problems.map(({ message, line, column }) => `${file}:${line}:${column}: ${message}`);
  return { file, ok: false, output: lines.join('\n'), problems };
}

/** `candidates` are the files that may define the function. One that was not parsed has no outcome. */
export function entrypointResult(
  entrypoint: string,
  symbol: string | undefined,
  candidates: [file: string, outcome?: ParseOutcome][],
): LintResult {
  const result = (ok: boolean, output: string): LintResult => ({
    file: entrypoint,
    ok,
    output,
    problems: [],
  });
  const firstWhere = (test: (outcome?: ParseOutcome) => boolean): string | undefined =>
    candidates.find(([, outcome]) => test(outcome))?.[0];
  const presenceOf = (outcome?: ParseOutcome): string | undefined =>
    outcome && 'presence' in outcome ? outcome.presence : undefined;
  const place = candidates.length === 1 ? candidates[0]?.[0] : 'the code';
  if (symbol === undefined) return result(true, `Found ${place}.`);

  const what = symbol ? `function ${quote(symbol)}` : 'handler';
  const home = firstWhere((outcome) => presenceOf(outcome) === 'present');
  if (home) return result(true, `Found the ${what} in ${home}.`);
  const broken = firstWhere((outcome) => outcome !== undefined && presenceOf(outcome) === undefined);
  if (broken) return result(false, `The ${what} cannot be looked for until ${broken} parses.`);
  const open = firstWhere((outcome) => presenceOf(outcome) !== 'missing');
  if (open) return result(true, `Found ${open}. Only running it can show whether it has the ${what}.`);
  return result(false, `Found no ${what} that can be called in ${place}.`);
}
