import { type Cell, csvRecord } from '../../client/csv.ts';
import { printableJson } from '../../client/printable.ts';
import type { OutputStream, Shell } from '../shell.ts';
import { csi, oneLine, render, type Text } from './text.ts';

/** Standard output or error. Nothing that is written through it can carry a control sequence. */
export class Screen {
  readonly #stream: OutputStream;
  readonly #colour: boolean;
  /** Whether lines can be redrawn. */
  readonly isLive: boolean;
  #drawn = 0;

  constructor(stream: OutputStream, env: Shell['env']) {
    this.#stream = stream;
    this.isLive = stream.isTTY === true && env.TERM !== 'dumb';
    this.#colour = this.isLive && !env.NO_COLOR;
  }

  write(text: Text): void {
    this.#stream.write(render(text, this.#colour));
  }

  line(...parts: Text[]): void {
    this.write([parts, '\n']);
  }

  lines(lines: readonly Text[]): void {
    this.write(lines.map((line) => [line, '\n']));
  }

  /** On one line unless `indent` is given. */
  json(value: unknown, indent?: number): void {
    this.#stream.write(`${printableJson(value, indent)}\n`);
  }

  csv(records: ReadonlyArray<readonly Cell[]>): void {
    this.#stream.write(records.map(csvRecord).join(''));
  }

  /** Replaces the lines of the previous call. Wrapping is off meanwhile, so that each takes one row. */
  redraw(lines: readonly Text[]): void {
    const erase = this.#drawn > 0 ? `${csi}${this.#drawn}F${csi}J` : '';
    const body = lines.map((line) => `${render(oneLine(line), this.#colour)}\n`).join('');
    this.#stream.write(`${erase}${csi}?7l${body}${csi}?7h`);
    this.#drawn = lines.length;
  }
}
