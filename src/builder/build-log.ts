/** The end of a log is what explains a failure, and a Package must stay far below an API server's 1.5 MB. */
const charactersKept = 64 * 1024;

/** One build's output so far, of bounded size. A reader holds only a position in it. */
export class BuildLog {
  #tail = '';
  #length = 0;

  /** The position after the last character. */
  get length(): number {
    return this.#length;
  }

  append(text: string): void {
    this.#tail = (this.#tail + text).slice(-charactersKept);
    this.#length += text.length;
  }

  /** Adds a remark of ours, on a line of its own. */
  note(remark: string): void {
    const onNewLine = this.#tail === '' || this.#tail.endsWith('\n');
    this.append(`${onNewLine ? '' : '\n'}${remark}\n`);
  }

  textFrom(position: number): string {
    const lost = this.#length - this.#tail.length - position;
    const text = lost > 0 ? `[${lost} characters left out]\n${this.#tail}` : this.#tail.slice(-lost);
    // The round trip through UTF-8 mends a character that was cut in half.
    return Buffer.from(text).toString();
  }
}
