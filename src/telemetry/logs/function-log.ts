import type { Cancel, Clock } from '../../lib/clock.ts';
import { TokenBucket } from '../../lib/token-bucket.ts';
import type { Output } from '../../workloads/index.ts';

export interface LogLine {
  readonly at: number;
  /** Missing from a notice about the log as a whole. */
  readonly instance: string | undefined;
  readonly text: string;
  /** Whether it is the server's own, and not something that the function wrote. */
  readonly notice: boolean;
}

/** The bounds of a selection's `tail`. */
export const linesShown = { usual: 100, most: 5000 };

export interface LogSelection {
  readonly tail: number;
  readonly since?: number | undefined;
}

/** What a line costs beyond its text. */
const overheadBytes = 100;
const burstSeconds = 5;
const dropReportMs = 1000;

const bytesOf = ({ text }: LogLine): number => overheadBytes + Buffer.byteLength(text);

/** The recent lines of all of one function's instances. A follower holds only a position in it. */
export class FunctionLog {
  bytes = 0;
  readonly #clock: Clock;
  readonly #linesPerSecond: number;
  readonly #allowance: TokenBucket;
  readonly #resized: (bytes: number) => void;
  readonly #sleepers = new Set<() => void>();
  #lines: LogLine[] = [];
  /** The number of lines that have gone from the front. */
  #trimmed = 0;
  #dropped = 0;
  #cancelDropReport: Cancel | undefined;
  #closed = false;

  /** `resized` is told of each change in `bytes`. */
  constructor(clock: Clock, linesPerSecond: number, resized: (bytes: number) => void) {
    this.#clock = clock;
    this.#linesPerSecond = linesPerSecond;
    this.#allowance = new TokenBucket(linesPerSecond, linesPerSecond * burstSeconds);
    this.#resized = resized;
  }

  write({ at, instance, lines, notice = false }: Output): void {
    const allowed = notice ? lines.length : this.#allowance.take(this.#clock.now(), lines.length);
    // Through a buffer, since a slice of a string would keep the whole of it alive.
    this.#append(
      lines.slice(0, allowed).map((text) => ({ at, instance, notice, text: Buffer.from(text).toString() })),
    );
    this.#dropped += lines.length - allowed;
    if (this.#dropped > 0)
      this.#cancelDropReport ??= this.#clock.after(dropReportMs, () => this.#reportDrops());
  }

  /** Oldest first. */
  read({ tail, since = 0 }: LogSelection): LogLine[] {
    const lines = this.#lines.filter(({ at }) => at >= since).sort((a, b) => a.at - b.at);
    return lines.slice(Math.max(0, lines.length - tail));
  }

  /** The selected lines, then each new one, until the signal aborts or the log is closed. */
  async *follow(selection: LogSelection, signal: AbortSignal): AsyncGenerator<LogLine> {
    let position = this.#trimmed + this.#lines.length;
    yield* this.read(selection);
    while (!signal.aborted && !this.#closed) {
      const line = this.#lines[position - this.#trimmed];
      const missed = this.#trimmed - position;
      position += Math.max(missed, line ? 1 : 0);
      if (missed > 0) yield this.#notice(`${missed} lines were dropped before this reader could take them.`);
      else if (line) yield line;
      else await this.#changed(signal);
    }
  }

  /** Forgets the oldest lines. */
  trimTo(bytes: number): void {
    let [count, freed] = [0, 0];
    for (const line of this.#lines) {
      if (this.bytes - freed <= bytes) break;
      freed += bytesOf(line);
      count++;
    }
    if (count === 0) return;
    this.#lines = this.#lines.slice(count);
    this.#trimmed += count;
    this.#resize(-freed);
  }

  close(): void {
    this.#closed = true;
    this.#cancelDropReport?.();
    this.trimTo(0);
    this.#wake();
  }

  #reportDrops(): void {
    const text = `${this.#dropped} lines were dropped: the limit is ${this.#linesPerSecond} a second.`;
    this.#dropped = 0;
    this.#cancelDropReport = undefined;
    this.#append([this.#notice(text)]);
  }

  #notice(text: string): LogLine {
    return { at: this.#clock.now(), instance: undefined, notice: true, text };
  }

  #append(lines: readonly LogLine[]): void {
    if (lines.length === 0) return;
    for (const line of lines) this.#lines.push(line);
    this.#resize(lines.reduce((sum, line) => sum + bytesOf(line), 0));
    this.#wake();
  }

  #resize(bytes: number): void {
    this.bytes += bytes;
    this.#resized(bytes);
  }

  #wake(): void {
    for (const wake of this.#sleepers) wake();
  }

  #changed(signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        this.#sleepers.delete(wake);
        signal.removeEventListener('abort', wake);
        resolve();
      };
      this.#sleepers.add(wake);
      signal.addEventListener('abort', wake);
    });
  }
}
