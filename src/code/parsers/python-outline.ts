// What a Python module binds, from Ruff's tokens: it gives out no syntax tree that a program can read.
import { tokensOf } from './python.ts';

/** Statements are on one line each, with a space between tokens, and with no comments or long strings. */
export interface Block {
  /** Its own statements, those in an `if`, `try` or `with` included. */
  readonly statements: string[];
  readonly definitions: Map<string, Definition>;
}

export interface Definition extends Block {
  /** Or a class's bases. */
  readonly parameters: string[];
  readonly decorators: string[];
  readonly isClass: boolean;
}

const unseen = /^(Comment|NonLogicalNewline|[FT]String(Start|Middle|End))$/;

/** Without what runs only when the module is a script. */
export function outlineOf(text: string): Block {
  const module: Block = { statements: [], definitions: new Map() };
  const open: { depth: number; block: Block }[] = [];
  let decorators: string[] = [];
  for (const { depth, line } of linesOf(text)) {
    while ((open.at(-1)?.depth ?? -1) >= depth) open.pop();
    const block = open.at(-1)?.block ?? module;
    const [, keyword, name, rest = ''] = /^(?:async )?(def|class) (\S+) (.*)/.exec(line) ?? [];
    if (name) {
      const { inside, after } = splitHeader(rest);
      const definition = {
        statements: after ? [after] : [],
        definitions: new Map(),
        parameters: inside,
        decorators,
        isClass: keyword === 'class',
      };
      block.definitions.set(name, definition);
      open.push({ depth, block: definition });
      decorators = [];
    } else if (line.startsWith('@ ')) decorators.push(line.slice(2));
    else if (line.startsWith('if __name__ == "__main__"'))
      open.push({ depth, block: { statements: [], definitions: new Map() } });
    else block.statements.push(line);
  }
  return module;
}

function* linesOf(text: string): Generator<{ depth: number; line: string }> {
  let [depth, words] = [0, [] as string[]];
  for (const { kind, source } of tokensOf(text)) {
    if (kind === 'Indent') depth++;
    else if (kind === 'Dedent') depth--;
    else if (kind === 'Newline' || kind === 'Semi') {
      yield { depth, line: words.join(' ').replaceAll(' . ', '.') };
      words = [];
    } else if (kind === 'String') words.push(`"${/^['"](\w+)['"]$/.exec(source)?.[1] ?? ''}"`);
    else if (kind === 'FStringStart') words.push('""');
    else if (!unseen.test(kind)) words.push(source);
  }
}

/** Of `( a , b = 1 ) -> c : d`, the parameters and the statement on the same line. */
function splitHeader(header: string): { inside: string[]; after: string } {
  const words = header.split(' ');
  const inside: string[][] = [[]];
  let depth = 0;
  for (const [index, word] of words.entries()) {
    if (word === ':' && depth === 0) {
      const parameters = inside.map((each) => each.join(' ')).filter(Boolean);
      return { inside: parameters, after: words.slice(index + 1).join(' ') };
    }
    if (/^[)\]}]$/.test(word)) depth--;
    if (word === ',' && depth === 1) inside.push([]);
    else if (depth > 0) inside.at(-1)?.push(word);
    if (/^[([{]$/.test(word)) depth++;
  }
  return { inside: [], after: '' };
}
