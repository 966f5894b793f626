/** Turns text that comes in pieces into lines. One that is too long is broken up, so nothing piles up here. */
export class LineSplitter {
  readonly #maxLength: number;
  #partial = '';

  constructor(maxLength: number) {
    this.#maxLength = maxLength;
  }

  get isEmpty(): boolean {
    return this.#partial === '';
  }

  /** The lines that this piece completes, without their line breaks. */
  push(text: string): string[] {
    const whole = (this.#partial + text).split('\n');
    const unfinished = this.#brokenUp(whole.pop() ?? '');
    this.#partial = unfinished.pop() ?? '';
    const lines = whole.flatMap((line) => this.#brokenUp(line.endsWith('\r') ? line.slice(0, -1) : line));
    return lines.concat(unfinished);
  }

  /** The last line, if it had no line break. */
  end(): string[] {
    return this.isEmpty ? [] : this.push('\n');
  }

  #brokenUp(line: string): string[] {
    const parts: string[] = [];
    let rest = line;
    while (rest.length > this.#maxLength) {
      const splitsCharacter = (rest.codePointAt(this.#maxLength - 1) ?? 0) > 0xffff;
      const length = this.#maxLength - Number(splitsCharacter);
      parts.push(rest.slice(0, length));
      rest = rest.slice(length);
    }
    parts.push(rest);
    return parts;
  }
}
