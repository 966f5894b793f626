// Reads dotenv files. The library skips what it does not understand and cuts a value at any `#`, so it is
// given one assignment at a time, and only one whose meaning is beyond doubt.
import { parse } from 'dotenv';
import { Failure } from './failure.ts';
import type { Shell } from './shell.ts';
import { nameOfInput, readText } from './terminal/input.ts';

/** Far more than a function's variables or a secret can hold. */
const maxMiB = 8;

export interface Variable {
  readonly name: string;
  readonly value: string;
}

/**
 * The variables of a file, or of standard input for `-`, in their order. Nothing is expanded. Throws a
 * Failure that names the line of anything unclear, but never shows it, since it may hold a secret.
 */
export async function readVariablesFile(shell: Shell, path: string): Promise<Variable[]> {
  const content = await readText(shell, path, '', maxMiB);
  // More likely an export that failed than a wish, and in a manifest it would remove every variable.
  if (content.trim() === '')
    throw new Failure(
      'failed',
      `There is nothing in ${nameOfInput(path)}. If that is meant, put a comment in it.`,
    );
  const lines = content.split(/\r\n?|\n/);
  const found = new Map<string, { value: string; line: number }>();
  for (let index = 0; index < lines.length; index++) {
    if (/^\s*(#|$)/.test(lines[index] ?? '')) continue;
    const line = index + 1;
    const unclear = (doubt: string) => new Failure('failed', `Line ${line} of ${nameOfInput(path)} ${doubt}`);
    const assignment = assignmentAt(lines, index);
    index += assignment.length - 1;
    const text = assignment.join('\n').replace(urlWithHash, "$1'$2'");
    const doubt = doubtAbout(text, found);
    if (doubt) throw unclear(doubt);
    // Without `fast`, it uses a pattern that can overflow the stack on a long value.
    const [entry, another] = Object.entries(parse(text, { fast: true }));
    if (!entry || another) throw unclear(notAnAssignment);
    const [name, value] = entry;
    const earlier = found.get(name);
    if (earlier && earlier.value !== value)
      throw unclear(`gives ${name} another value than line ${earlier.line} does. Remove one of them.`);
    found.set(name, { value, line });
  }
  return [...found].map(([name, { value }]) => ({ name, value }));
}

/** In the middle of a URL, nobody means a `#` for a comment. */
const urlWithHash = /^([^=]*=\s*)(?=[^\s#]*#)(\w[\w+.:-]*:\/\/[^\s'$]*)(?=\s*$|\s+#)/;

const notAnAssignment = 'does not have the form NAME=value. Start a comment with #.';

/** A line, and those after it up to the one that closes its value's quote. */
function assignmentAt(lines: readonly string[], first: number): string[] {
  const [, quote, rest = ''] = /^[^=]*=\s*(['"`])(.*)/s.exec(lines[first] ?? '') ?? [];
  let last = first;
  if (quote && !rest.includes(quote)) {
    do last++;
    while (last < lines.length && !lines[last]?.includes(quote));
  }
  return lines.slice(first, last + 1);
}

function doubtAbout(assignment: string, earlier: ReadonlyMap<string, unknown>): string | undefined {
  if (assignment.includes('\0')) return 'has a NUL in it. Save the file as UTF-8.';
  const written = /^[^=:]*=(.*)/s.exec(assignment)?.[1];
  if (written === undefined) return notAnAssignment;
  const quote = /^\s*(['"`])/.exec(written)?.[1];
  if (!quote) {
    if (/^\s*[“”„‘’]/.test(written)) return `has a curly quote. Use a straight one: " or '.`;
    const [value = ''] = written.split(/\s#/, 1);
    if (value.includes('#') || /^\s+#\S/.test(written))
      return 'has a # that may or may not start a comment. Quote the value, or put a space on each side of the #.';
    return doubtAboutReferences(value, earlier);
  }
  const [, inside = '', ...after] = written.split(quote);
  if (after.length === 0) return `opens a quote (${quote}) that is never closed.`;
  if (!/^(\s*$|\s+#)/.test(after.join(quote)))
    return `has a value that goes on after its closing quote (${quote}). Close the quote, or put the value in quotes of another kind.`;
  if (quote === '"' && /\\(?![nr])/.test(inside))
    return 'has a backslash in double quotes that is not part of \\n or \\r. Use single quotes, which keep every character.';
  return quote === '"' ? doubtAboutReferences(inside, earlier) : undefined;
}

/** Many readers expand these. Any other `$` is more likely part of a password. */
function doubtAboutReferences(value: string, earlier: ReadonlyMap<string, unknown>): string | undefined {
  for (const [, brace, name = ''] of value.matchAll(/\$(\{)?(\w+)/g))
    if (brace || earlier.has(name))
      return 'refers to a variable, and none is expanded. Write its value out, or use single quotes, which keep every character.';
  return undefined;
}
