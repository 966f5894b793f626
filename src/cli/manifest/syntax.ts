// Says why a file is not YAML. The library's own messages may quote the file, and so a secret.
import type { ErrorCode, YAMLError } from 'yaml';
import type { Mistakes } from './mistakes.ts';

export const quoteIt = 'If this is text, put it in quotes.';
export const aliasMessage =
  'A value that starts with * is an alias, and no anchor before it has its name. If this is text, such as a cron expression, put it in quotes.';
export const noBreakMessage =
  'This line has a no-break space, as text from a web page may. Use plain spaces.';
const indentation = 'Check the indentation, and put text that holds ": " in quotes.';

/** What a faulty line looks like tells more than the parser's code does. */
const byLine: ReadonlyArray<[RegExp, string]> = [
  [/^(<{7}|={7}|>{7})/, 'This is a mark of a merge conflict. Resolve it first.'],
  [/^```/, 'This is a fence of Markdown. Keep only what is between the fences.'],
  [/^\s*\/\//, 'A comment starts with #.'],
  [/(^ *|:)\u00a0/, noBreakMessage],
  [/^[^"']*[:,[-] *\*/, aliasMessage],
];

const byCode: Partial<Record<ErrorCode, string>> = {
  TAB_AS_INDENT: 'YAML cannot be indented with tabs. Use spaces.',
  BAD_DQ_ESCAPE: 'In double quotes a backslash starts an escape. Use single quotes, and / in a path.',
  BAD_INDENT:
    'This is not indented like the lines that it belongs with, or a bracket before it is not closed.',
  BAD_SCALAR_START: `YAML reserves this first character. ${quoteIt}`,
  BLOCK_AS_IMPLICIT_KEY: `A key cannot start here. ${indentation}`,
  MULTILINE_IMPLICIT_KEY: `A key must be on one line, with ": " after it. ${indentation}`,
  MISSING_CHAR:
    'Something is missing here, such as a closing quote or bracket, a comma, or ": " after a key.',
};

/** Adds the first error, and the same slip on other lines. The rest mostly follow from it. */
export function reportSyntax(source: string, errors: readonly YAMLError[], mistakes: Mistakes): void {
  let first: string | undefined;
  let lastLine = 0;
  for (const { code, pos } of errors.toSorted((a, b) => a.pos[0] - b.pos[0])) {
    const number = mistakes.lineOf(pos[0]);
    if (number === lastLine) continue;
    lastLine = number;
    const line = source.slice(mistakes.lines.lineStarts[number - 1], mistakes.lines.lineStarts[number]);
    const message =
      byLine.find(([sign]) => sign.test(line))?.[1] ?? byCode[code] ?? `This is not valid YAML. ${quoteIt}`;
    first ??= message;
    if (message === first) mistakes.add(pos[0], message);
  }
}
