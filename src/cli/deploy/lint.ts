import { join } from 'node:path';
import type { Api } from '../api/api.ts';
import { type Language, LintCodeDocument, LintUploadDocument } from '../api/generated/operations.ts';
import { Failure } from '../failure.ts';

export type Code = { readonly code: string } | { readonly upload: string };

/** The hosts of these languages try no other name, so its absence is sure to fail the first call. */
const strictDefaults: Partial<Record<Language, string>> = { PYTHON: 'main.main', RUBY: 'handler' };

/** Code is only loaded at its first call, so without this a slip would replace a function that works. */
export async function requireSoundCode(
  api: Api,
  path: string,
  code: Code,
  target: { readonly language: Language; readonly entrypoint: string | undefined },
): Promise<void> {
  const { language } = target;
  // Its build reports what is wrong, and the previous revision serves meanwhile.
  if (language === 'GO') return;
  const entrypoint = target.entrypoint || strictDefaults[language];
  const { report } = await ('code' in code
    ? api.query(LintCodeDocument, { language, entrypoint, ...code })
    : api.query(LintUploadDocument, { language, entrypoint, ...code }));

  const syntaxErrors = report.results.flatMap(({ file, problems }) =>
    problems.map(({ line, column, message }) => {
      return `${'code' in code ? path : join(path, file)}:${line}:${column}: ${message}`;
    }),
  );
  if (syntaxErrors.length > 0) throw notDeployed(syntaxErrors);
  const ofEntrypoint = entrypoint ? report.results.at(-1) : undefined;
  if (ofEntrypoint?.ok !== false) return;
  // The server knows a single file only by a name of its own.
  const finding = ofEntrypoint.output ?? '';
  const ownName = 'code' in code ? report.results[0]?.file : undefined;
  throw notDeployed([
    ownName ? finding.replace(ownName, () => path) : finding,
    'Name what to call with --entrypoint.',
  ]);
}

function notDeployed(findings: string[]): Failure {
  return new Failure(
    'failed',
    ['Nothing was deployed. (--no-lint skips this check.)', ...findings].join('\n  '),
  );
}
