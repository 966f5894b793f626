import { Parser, type Program } from 'acorn';
import { findExport } from './javascript-exports.ts';
import type { Parsed, ParseRequest } from './protocol.ts';

type AcornError = SyntaxError & { pos: number; loc: { line: number; column: number } };

export function parse({ file, text, symbol }: ParseRequest): Parsed {
  const errors: AcornError[] = [];
  for (const sourceType of formatsOf(file)) {
    let program: Program;
    try {
      program = Parser.parse(text, { ecmaVersion: 'latest', sourceType });
    } catch (error) {
      if (!(error instanceof SyntaxError && 'loc' in error)) throw error;
      errors.push(error as AcornError);
      continue;
    }
    return { problems: [], presence: symbol === undefined ? undefined : findExport(program, symbol) };
  }
  // The format that got further is the one that the author meant.
  const { message, loc } = errors.reduce((best, error) => (error.pos > best.pos ? error : best));
  return {
    problems: [{ message: message.replace(/ \(\d+:\d+\)$/, ''), line: loc.line, column: loc.column + 1 }],
  };
}

function formatsOf(file: string): ('commonjs' | 'module')[] {
  if (file.endsWith('.cjs')) return ['commonjs'];
  return file.endsWith('.mjs') ? ['module'] : ['commonjs', 'module'];
}
