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
    const lines = all.slice(0, maxShown).map(({ offset, message }) => this.describe(offset, message));
    if (all.length > maxShown) lines.push(`And ${all.length - maxShown} more.`);
    const heading = `The manifest has ${all.length === 1 ? 'a problem' : `${all.length} problems`}, so nothing was changed.`;
    return new Failure('failed', [heading, ...lines].join('\n'));
  }
}
