import { duration } from '../terminal/format.ts';
import type { Output } from '../terminal/output.ts';
import { dim, green, red, type Text } from '../terminal/text.ts';
import type { Step } from './compare.ts';
import { toDo, whenDone, whenFailed } from './step-text.ts';

/** A quicker step is not worth a time of its own. */
const slowMs = 1000;

/** A line for each step that ends. On a terminal, those that are under way stand below them. */
export class Progress {
  readonly #out: Output;
  readonly #startedAt = new Map<Step, number>();
  #total: number;
  #ended = 0;

  constructor(out: Output, total: number) {
    this.#out = out;
    this.#total = total;
  }

  add(count: number): void {
    this.#total += count;
  }

  begin(step: Step): void {
    this.#startedAt.set(step, performance.now());
    this.#draw();
  }

  end(step: Step, hasSucceeded: boolean): void {
    const ms = performance.now() - (this.#startedAt.get(step) ?? 0);
    this.#startedAt.delete(step);
    this.say([
      dim(`[${++this.#ended}/${this.#total}] `),
      hasSucceeded ? [green('✓'), ` ${whenDone(step)}`] : [red('✗'), ` ${whenFailed(step)}`],
      ms < slowMs ? '' : dim(` (${duration(ms)})`),
    ]);
  }

  say(...lines: Text[]): void {
    const { stderr } = this.#out;
    if (stderr.isLive) stderr.redraw([]);
    stderr.lines(lines);
    this.#draw();
  }

  #draw(): void {
    const { stderr } = this.#out;
    if (stderr.isLive) stderr.redraw([...this.#startedAt.keys()].map((step) => dim(`… ${toDo(step)}`)));
  }
}
