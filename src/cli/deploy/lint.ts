import { join } from 'node:path';
import { defaultEntrypointOf } from '../../workloads/language-styles.ts';
import type { Api } from '../api/api.ts';
import {
  type HandlerStyle,
  type Language,
  LintCodeDocument,
  LintUploadDocument,
} from '../api/generated/operations.ts';
import { Failure } from '../failure.ts';
import { onServer } from './needed.ts';
import type { Source } from './source.ts';

export type Code = { readonly code: string } | { readonly upload: string };

/** The hosts of these languages try no other name, so its absence is sure to fail the first call. */
const hasStrictDefault: readonly Language[] = ['PYTHON', 'RUBY'];

interface Target {
  readonly language: Language;
  /** Undefined where the server is to choose it, and empty for the default. */
  readonly entrypoint: string | undefined;
  readonly style: HandlerStyle | undefined;
}

/** Code is only loaded at its first call, so without this a slip would replace a function that works. */
export async function requireSoundCode(api: Api, source: Source, code: Code, target: Target): Promise<void> {
  const { findings } = await lint(
    api,
    source,
    code,
    target,
    'Name what to call with --entrypoint, and how with --style.',
  );
  if (findings.length > 0)
    throw new Failure(
      'failed',
      ['Nothing was deployed. (--no-lint skips this check.)', ...findings].join('\n  '),
    );
}

/** Finds the syntax errors, or else what is wrong with the entrypoint, followed by the advice. */
export async function lint(
  api: Api,
  { path, isSingle }: Pick<Source, 'path' | 'isSingle'>,
  code: Code | { readonly archiveBase64: string },
  target: Target,
  entrypointAdvice: string,
): Promise<{ findings: string[]; style?: HandlerStyle }> {
  const { language, style } = target;
  // Its build reports what is wrong, and the previous revision serves meanwhile.
  if (language === 'GO') return { findings: [] };
  const isStrict = target.entrypoint === '' && style && hasStrictDefault.includes(language);
  const entrypoint = isStrict ? defaultEntrypointOf(onServer(language), onServer(style)) : target.entrypoint;
  const { report } = await ('code' in code
    ? api.query(LintCodeDocument, { language, entrypoint, style, ...code })
    : api.query(LintUploadDocument, { language, entrypoint, style, ...code }));

  const syntaxErrors = report.results.flatMap(({ file, problems }) =>
    problems.map(({ line, column, message }) => {
      return `${isSingle ? path : join(path, file)}:${line}:${column}: ${message}`;
    }),
  );
  if (syntaxErrors.length > 0) return { findings: syntaxErrors };
  const ofEntrypoint = entrypoint ? report.results.at(-1) : undefined;
  if (ofEntrypoint?.ok !== false) return { findings: [], style: report.style };
  // The server knows a single file only by a name of its own.
  const finding = ofEntrypoint.output ?? '';
  const ownName = 'code' in code ? report.results[0]?.file : undefined;
  return { findings: [ownName ? finding.replace(ownName, () => path) : finding, entrypointAdvice] };
}
