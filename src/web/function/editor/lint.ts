import { type Diagnostic, linter, lintGutter, lintKeymap } from '@codemirror/lint';
import type { Extension, Text } from '@codemirror/state';
import { keymap } from '@codemirror/view';
import { request } from '../../data/requests.ts';
import { type Language, LintCodeDocument, type LintReportFragment } from '../../generated/operations.ts';

type Problem = LintReportFragment['results'][number]['problems'][number];

/** Marks the syntax errors that the server's own parsers find. It has none for Go, whose build reports them. */
export function serverLint(language: Language): Extension {
  if (language === 'GO') return [];
  const check = async (doc: Text): Promise<Diagnostic[]> => {
    // Marks are a courtesy: if the check fails, a deployment still tells what is wrong.
    const answer = await request(LintCodeDocument, { code: doc.toString(), language }).catch(() => undefined);
    return (
      answer?.lintCode.results.flatMap(({ problems }) => problems.map((problem) => mark(doc, problem))) ?? []
    );
  };
  return [
    linter(({ state }) => (state.readOnly ? [] : check(state.doc)), { delay: 400 }),
    lintGutter(),
    keymap.of(lintKeymap),
  ];
}

function mark(doc: Text, { line, column, message }: Problem): Diagnostic {
  const { from, to } = doc.line(Math.max(1, Math.min(line, doc.lines)));
  return { from: Math.min(from + Math.max(0, column - 1), to), to, severity: 'error', message };
}
