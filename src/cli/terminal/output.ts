import type { Shell } from '../shell.ts';
import { table } from './layout.ts';
import { Screen } from './screen.ts';
import { green, type Text } from './text.ts';

/** Results go to standard output, for a person or as JSON. Remarks go to standard error. */
export class Output {
  readonly stdout: Screen;
  readonly stderr: Screen;
  readonly #wantsJson: () => boolean | undefined;

  /** `wantsJson` is asked only later, since a command is defined before its options are parsed. */
  constructor({ stdout, stderr, env }: Shell, wantsJson: () => boolean | undefined) {
    this.stdout = new Screen(stdout, env);
    this.stderr = new Screen(stderr, env);
    this.#wantsJson = wantsJson;
  }

  get json(): boolean {
    return this.#wantsJson() === true;
  }

  result(value: unknown, lines: readonly Text[]): void {
    if (this.json) this.stdout.json(value, 2);
    else this.stdout.lines(lines);
  }

  /** The result of a change. */
  done(value: unknown, message: Text): void {
    this.result(value, [this.stdout.isLive ? [green('✓'), ' ', message] : message]);
  }

  list<Item>(items: readonly Item[], row: (item: Item) => Record<string, Text>, ifEmpty: string): void {
    this.result(items, table(items.map(row)));
    if (items.length === 0 && !this.json) this.remark(ifEmpty);
  }

  /** One result of many: as JSON, each takes one line. */
  event(value: unknown, line: Text): void {
    if (this.json) this.stdout.json(value);
    else this.stdout.line(line);
  }

  remark(...parts: Text[]): void {
    this.stderr.line(...parts);
  }
}
