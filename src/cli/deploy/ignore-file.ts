import { readFile } from 'node:fs/promises';
import ignore, { type Ignore } from 'ignore';
import { codeOf, messageOf } from '../../lib/errors.ts';
import { Failure } from '../failure.ts';
import { unreadable } from '../file-failures.ts';

export type Verdict = 'ignored' | 'included' | undefined;

/** Git follows the file system, and these systems' usual ones do not tell cases apart. */
const ignoreCase = process.platform === 'darwin' || process.platform === 'win32';

/** The patterns of one file. Paths are from the top of the repository, and a folder's ends in a slash. */
export class IgnoreFile {
  readonly #folder: string;
  readonly #patterns: readonly string[];
  readonly #matchersByDepth: Ignore[] = [];

  constructor(folder: string, patterns: readonly string[]) {
    this.#folder = folder;
    this.#patterns = patterns;
  }

  /** What the last pattern that matches the path itself says, whatever is said of the folders above it. */
  verdict(path: string): Verdict {
    const relative = this.#relative(path);
    const { ignored, unignored } = this.#matcher(relative.replace(/\/$/, '').split('/').length).test(
      relative,
    );
    if (ignored) return 'ignored';
    return unignored ? 'included' : undefined;
  }

  /** Whether a `!` pattern spells out a path through this folder. */
  includesWithin(folder: string): boolean {
    const relative = this.#relative(folder);
    return this.#patterns.some((line) => line.startsWith(`!${relative}`) || line.startsWith(`!/${relative}`));
  }

  /** Without the `!` patterns whose last part has a wildcard. */
  withoutBroadInclusions(): IgnoreFile {
    return this.#without((pattern) => /^!.*(?<!\\)[*?[][^/]*\/?$/.test(pattern));
  }

  /** Without the patterns, such as `dist/*`, that ignore whatever lies in the folder. */
  withoutBlanketsOver(folder: string): IgnoreFile {
    const anyFile = `${folder}\uffff`;
    return this.#without((pattern) => new IgnoreFile(this.#folder, [pattern]).verdict(anyFile) === 'ignored');
  }

  #without(isDropped: (pattern: string) => boolean): IgnoreFile {
    return new IgnoreFile(
      this.#folder,
      this.#patterns.filter((pattern) => !isDropped(pattern)),
    );
  }

  #relative(path: string): string {
    return path.slice(this.#folder.length).normalize();
  }

  /**
   * The library ignores all that is below an ignored folder, but another file may have included that folder
   * again. So the folders above this depth are included here.
   */
  #matcher(depth: number): Ignore {
    this.#matchersByDepth[depth] ??= ignore({ ignoreCase, allowRelativePaths: true })
      // Given as a list, a pattern would lose a carriage return at its end.
      .add(this.#patterns.map((pattern) => `${pattern}\r\n`).join(''))
      .add(Array.from({ length: depth - 1 }, (_, above) => `!/${'*/'.repeat(above + 1)}`));
    return this.#matchersByDepth[depth];
  }
}

/** Undefined if there is no such file. One that cannot be read is an error, since it may name secrets. */
export async function readPatterns(location: string): Promise<string[] | undefined> {
  const bytes = await readFile(location).catch((error: unknown) => {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'EISDIR') return undefined;
    throw unreadable(location, error);
  });
  if (!bytes) return undefined;
  const { decodeText } = await import('../../lib/text.ts');
  try {
    return patternsIn(decodeText(bytes, location), location);
  } catch (error) {
    throw new Failure('failed', messageOf(error));
  }
}

function patternsIn(text: string, location: string): string[] {
  // UTF-16 with no mark, which PowerShell's `>>` appends, is valid UTF-8 in which no pattern would match.
  if (text.includes('\0'))
    throw new Error(`${location} has NUL characters, as UTF-16 without its mark does. Save it as UTF-8.`);
  // Among line feeds, a lone carriage return is part of a name, as in the usual pattern for macOS's icon files.
  const lines = text.normalize().split(text.includes('\n') ? /\r?\n/ : '\r');
  return lines
    .map((line) => line.replace(/^\ufeff+/, '').replace(/(?<!\\)[ \t\u00a0]+$/, ''))
    .filter((line) => line !== '' && !line.startsWith('#'));
}

/** The pattern that matches this path and no other. */
export function patternFor(path: string): string {
  return `/${path.replace(/[\\*?[]| $/g, '\\$&').replace(/[\t\r\n]/g, '?')}`;
}
