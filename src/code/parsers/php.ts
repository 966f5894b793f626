import { Engine } from 'php-parser';
import type { Parsed, ParseRequest, Presence } from './protocol.ts';
import { walk } from './walk.ts';

interface PhpNode {
  readonly kind?: string;
  readonly name?: string | { readonly name: string };
}

export function parse({ file, text, symbol }: ParseRequest): Parsed {
  const engine = new Engine({ parser: { version: '8.5' } });
  try {
    const program = engine.parseCode(text, file);
    return { problems: [], presence: symbol ? find(program, symbol) : undefined };
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const { lineNumber = 1, columnNumber = 0 } = error as { lineNumber?: number; columnNumber?: number };
    const message = error.message.replace(/^Parse Error : | on line \d+$/g, '');
    return { problems: [{ message, line: lineNumber, column: columnNumber + 1 }] };
  }
}

/** Names are compared without case, as in PHP, and without their namespace or class. */
function find(program: PhpNode, symbol: string): Presence {
  const wanted = symbol.toLowerCase().split(/\\|::/).at(-1);
  const kind = symbol.includes('::') ? 'method' : 'function';
  let presence: Presence = 'missing';
  walk(program, (node) => {
    if (node.kind === kind && typeof node.name === 'object' && node.name.name.toLowerCase() === wanted)
      presence = 'present';
    if (node.kind === 'include' && presence === 'missing') presence = 'unknown';
  });
  return presence;
}
