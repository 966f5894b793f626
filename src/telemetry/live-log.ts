import { bytesOf, type LogLine } from '../history/ledgers/log-lines.ts';

const mostBytes = 2 * 2 ** 20;

/** The new lines that one follower has yet to take. Followers of one function share the lines themselves. */
export class LiveLog {
  #lines: LogLine[] = [];
  /** The index of the first line that is still to be taken. */
  #next = 0;
  #bytes = 0;
  #missed = 0;
  #closed = false;
  #wake = (): void => {};

  get waiting(): LogLine[] {
    return this.#lines.slice(this.#next);
  }

  add(line: LogLine): void {
    this.#lines.push(line);
    this.#bytes += bytesOf(line);
    for (; this.#bytes > mostBytes; this.#missed++) this.#shift();
    this.#wake();
  }

  close(): void {
    this.#closed = true;
    this.#wake();
  }

  async *follow(noticeOf: (text: string) => LogLine): AsyncGenerator<LogLine> {
    while (!this.#closed) {
      const missed = this.#missed;
      this.#missed = 0;
      const line =
        missed > 0
          ? noticeOf(`${missed} lines were dropped before this reader could take them.`)
          : this.#shift();
      if (line) yield line;
      else
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
        });
    }
  }

  #shift(): LogLine | undefined {
    const line = this.#lines[this.#next];
    if (!line) return undefined;
    this.#bytes -= bytesOf(line);
    if (++this.#next * 2 >= this.#lines.length) [this.#lines, this.#next] = [this.waiting, 0];
    return line;
  }
}
