import { type Diagnostic, PositionEncoding, Workspace } from '@astral-sh/ruff-wasm-nodejs';
import { maxProblems, type Parsed, type ParseRequest, type Presence } from './protocol.ts';

/** Ruff reports as rules some of what Python raises as a SyntaxError, such as `return` outside a function. */
const syntaxRules = ['F404', 'F622', 'F701', 'F702', 'F704', 'F706', 'F707', 'PLE0115', 'PLE1700'];
const [undefinedExport, maybeStarImported] = ['F822', 'F405'];

const syntaxChecker = checker(syntaxRules);
const exportChecker = checker([undefinedExport, maybeStarImported]);
const syntax = (text: string): Diagnostic[] => syntaxChecker.check(text);
const exported = (text: string): Diagnostic[] => exportChecker.check(text);

function checker(select: string[]): Workspace {
  return new Workspace({ 'target-version': 'py314', lint: { select } }, PositionEncoding.Utf16);
}

/** Ruff lists them as text, each with its kind and its place in the UTF-8 bytes. */
export function* tokensOf(text: string): Generator<{ kind: string; source: string }> {
  const bytes = Buffer.from(text);
  for (const [, kind = '', start, end] of syntaxChecker.tokens(text).matchAll(/^ +(\w+) (\d+)\.\.(\d+)/gm))
    yield { kind, source: bytes.toString('utf8', Number(start), Number(end)) };
}

export function parse({ text, symbol }: ParseRequest): Parsed {
  const problems = syntax(text)
    .map(({ message, start_location: { row, column } }) => ({ message, line: row, column }))
    .sort((a, b) => a.line - b.line || a.column - b.column)
    .slice(0, maxProblems);
  return { problems, presence: symbol && problems.length === 0 ? find(text, symbol) : undefined };
}

/** Ruff gives out no syntax tree, but it does tell whether a name in `__all__` is bound in the module. */
function find(text: string, symbol: string): Presence {
  if (!/^\p{ID_Continue}+$/u.test(symbol)) return 'missing';
  const lines = text.split(/\r\n?|\n/).length;
  const complaint = exported(`${text}\n\n__all__ = ["${symbol}"]\n`).find(
    ({ start_location }) => start_location.row > lines,
  );
  if (!complaint) return 'present';
  return complaint.code === undefinedExport ? 'missing' : 'unknown';
}
