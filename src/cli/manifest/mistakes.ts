import { LineCounter } from 'yaml';
import { Failure } from '../failure.ts';

const maxShown = 30;

/** Gathers what is wrong with one file, so that all of it is reported at once. */
export class Mistakes {
  readonly lines = new LineCounter();
  readonly #file: string;
  /** By place and message, since many aliases may lead to one mistake. */
  readonly #found = new Map<string, { offset: number; message: string }>();

  constructor(file: string) {
    this.#file = file;
  }

  add(offset: number, message: string): undefined {
    this.#found.set(`${offset} ${message}`, { offset, message });
  }

  lineOf(offset: number): number {
    return this.lines.linePos(offset).line;
  }

  /** In the form that editors and CI systems link to the place. */
  describe(offset: number, message: string): string {
    const { line, col } = this.lines.linePos(offset);
    return `${this.#file}:${line}:${col}: ${message}`;
  }

  throwIfAny(): void {
    if (this.#found.size > 0) throw this.failure();
  }

  failure(): Failure {
    const all = [...this.#found.values()].sort((a, b) => a.offset - b.offset);
    const lines = all.map(({ offset, message }) => this.describe(offset, message));
    return new Failure('failed', refusalText(lines));
  }
}

/** Why a manifest is refused, from one line for each of its problems. */
export function refusalText(lines: readonly string[]): string {
  const heading = `The manifest has ${lines.length === 1 ? 'a problem' : `${lines.length} problems`}, so nothing was changed.`;
  return [heading, ...firstOf(lines)].join('\n');
}

export function firstOf(lines: readonly string[]): readonly string[] {
  return lines.length > maxShown
    ? [...lines.slice(0, maxShown), `And ${lines.length - maxShown} more.`]
    : lines;
}
