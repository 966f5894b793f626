const SEPARATOR = '\x1f';

/** Marks one stream's text as src/workloads/call-tags.ts describes. Text of no known call has the id ''. */
export class LineTagger {
  /** Whose line the stream is in the middle of. */
  #open: string | undefined;
  readonly #setAside = new Set<string>();

  hasUnfinishedLine(requestId: string): boolean {
    return this.#open === requestId || this.#setAside.has(requestId);
  }

  tag(requestId: string, text: string): string {
    if (text === '') return text;
    const start = this.#open === requestId ? '' : this.#leaveLine() + this.#enterLine(requestId);
    this.#open = text.endsWith('\n') ? undefined : requestId;
    const escaped = text.replaceAll(SEPARATOR, '^_');
    return start + (requestId ? escaped.replace(/\n(?!$)/g, `\n${SEPARATOR}[${requestId}] `) : escaped);
  }

  #leaveLine(): string {
    if (!this.#open) return this.#open === undefined ? '' : '\n';
    this.#setAside.add(this.#open);
    return `${SEPARATOR}\n`;
  }

  #enterLine(requestId: string): string {
    return requestId && `${SEPARATOR}[${requestId}]${this.#setAside.delete(requestId) ? '+' : ' '}`;
  }
}
