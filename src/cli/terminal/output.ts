import { table } from './layout.ts';
import { Screen } from './screen.ts';
import { green, type Text } from './text.ts';

/** Results go to standard output, for a person or as JSON. Remarks go to standard error. */
export class Output {
  readonly stdout = new Screen(process.stdout);
  readonly stderr = new Screen(process.stderr);
  readonly json: boolean;

  constructor(json: boolean) {
    this.json = json;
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
