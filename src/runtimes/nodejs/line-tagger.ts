const SEPARATOR = '\x1f';
const CUT_CHARACTER = /(?:[\xc0-\xff]|[\xe0-\xff][\x80-\xbf]|[\xf0-\xff][\x80-\xbf]{2})$/;

/** Marks one stream's text as src/workloads/call-tags.ts describes. Text of no known call has the id ''. */
export class LineTagger {
  /** Whose line the stream is in the middle of. */
  #open: string | undefined;
  readonly #setAside = new Set<string>();

  hasUnfinishedLine(requestId: string): boolean {
    return this.#open === requestId || this.#setAside.has(requestId);
  }

  /** `isBytes` says that the text is bytes in Latin-1, which may stop within a character. */
  tag(requestId: string, text: string, isBytes = false): string {
    if (text === '') return text;
    const start = this.#open === requestId ? '' : this.#leaveLine() + this.#enterLine(requestId);
    this.#open = text.endsWith('\n') ? undefined : requestId;
    const escaped = text.replaceAll(SEPARATOR, '^_');
    const tagged = requestId ? escaped.replace(/\n(?!$)/g, `\n${SEPARATOR}[${requestId}] `) : escaped;
    return start + tagged + (isBytes && CUT_CHARACTER.test(text) ? '' : this.#leaveLine());
  }

  #leaveLine(): string {
    if (this.#open === undefined) return '';
    this.#setAside.add(this.#open);
    this.#open = undefined;
    return `${SEPARATOR}\n`;
  }

  #enterLine(requestId: string): string {
    if (this.#setAside.delete(requestId)) return `${SEPARATOR}[${requestId}]+`;
    return requestId && `${SEPARATOR}[${requestId}] `;
  }
}
