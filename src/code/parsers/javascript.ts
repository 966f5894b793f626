import { Parser, type Program } from 'acorn';
import { type Transform, transform } from 'sucrase';
import { findExport } from './javascript-exports.ts';
import { isTypeScript, type LintProblem, type Parsed, type ParseRequest } from './protocol.ts';

type PlacedError = SyntaxError & { loc: { line: number; column: number } };

export function parse({ file, text, symbol, isInline, isBuilt }: ParseRequest): Parsed {
  const program = programOf(file, text);
  if ('body' in program)
    return { problems: [], presence: symbol === undefined ? undefined : findExport(program, symbol) };
  if (isBuilt && 'body' in programOf(`${file}.tsx`, text)) return { problems: [], presence: 'unknown' };
  return { problems: [program], isTypeScript: isInline && 'body' in programOf(`${file}.ts`, text) };
}

/** A script's syntax tree, or its first mistake. TypeScript loses its types, and keeps its lines. */
export function programOf(file: string, text: string, locations = false): Program | LintProblem {
  const script = isTypeScript(file) ? attempt(() => stripped(file, text)) : text;
  if (typeof script !== 'string') return script;
  const problems: LintProblem[] = [];
  for (const sourceType of formatsOf(file)) {
    const program = attempt(() => Parser.parse(script, { ecmaVersion: 'latest', sourceType, locations }));
    if ('body' in program) return program;
    problems.push(program);
  }
  // The format that got further is the one that the author meant.
  return problems.reduce((best, each) =>
    (each.line - best.line || each.column - best.column) > 0 ? each : best,
  );
}

function stripped(file: string, text: string): string {
  const transforms: Transform[] = file.endsWith('.tsx') ? ['typescript', 'jsx'] : ['typescript'];
  try {
    return transform(text, { transforms, disableESTransforms: true, production: true }).code;
  } catch (error) {
    // Sucrase counts columns from 1, and acorn from 0.
    if (isPlaced(error)) error.loc.column--;
    throw error;
  }
}

function attempt<T>(work: () => T): T | LintProblem {
  try {
    return work();
  } catch (error) {
    if (!isPlaced(error)) throw error;
    const { message, loc } = error;
    return { message: message.replace(/ \(\d+:\d+\)$/, ''), line: loc.line, column: loc.column + 1 };
  }
}

function isPlaced(error: unknown): error is PlacedError {
  return error instanceof SyntaxError && 'loc' in error;
}

function formatsOf(file: string): ('commonjs' | 'module')[] {
  if (file.endsWith('.cjs')) return ['commonjs'];
  return file.endsWith('.mjs') ? ['module'] : ['commonjs', 'module'];
}
