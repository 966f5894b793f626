/** Puts `***` in the place of some texts, in output that comes in pieces. None of the texts may span lines. */
export class Redactor {
  readonly #texts: readonly string[];
  readonly #longest: number;
  /** The end of an unfinished line, which the next piece may make into one of the texts. */
  #held = '';
  /** How much of that is known to be hidden, by a text that began before it. */
  #hiddenAhead = 0;

  constructor(texts: readonly string[]) {
    this.#texts = texts;
    this.#longest = Math.max(0, ...texts.map(({ length }) => length));
  }

  /** What can be shown, now that this has come. */
  push(piece: string): string {
    this.#held += piece;
    const { length } = this.#held;
    const endOfLines = Math.max(this.#held.lastIndexOf('\n'), this.#held.lastIndexOf('\r')) + 1;
    return this.#release(length - endOfLines > 2 * this.#longest ? length - this.#longest : endOfLines);
  }

  /** The rest, once no more will come. */
  end(): string {
    return this.#release(this.#held.length);
  }

  #release(count: number): string {
    if (count === 0) return '';
    const held = this.#held;
    // All are marked before any is replaced, since they may overlap.
    const hidden = new Uint8Array(held.length + 1).fill(1, 0, this.#hiddenAhead);
    for (const text of this.#texts) {
      for (let at = held.indexOf(text); at >= 0; at = held.indexOf(text, at + text.length))
        hidden.fill(1, at, at + text.length);
    }
    let shown = '';
    for (let at = 0; at < count; ) {
      const change = hidden.indexOf(hidden[at] ? 0 : 1, at);
      const next = change < 0 ? count : Math.min(change, count);
      if (!hidden[at]) shown += held.slice(at, next);
      else if (at > 0 || this.#hiddenAhead === 0) shown += '***';
      at = next;
    }
    this.#hiddenAhead = hidden[count - 1] ? hidden.indexOf(0, count) - count : 0;
    this.#held = held.slice(count);
    return shown;
  }
}
