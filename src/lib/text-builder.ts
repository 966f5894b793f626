import { constants } from 'node:buffer';

/** Node.js 20 has these, although the language's 2023 edition does not. */
const Resizable = ArrayBuffer as unknown as new (
  bytes: number,
  options: { maxByteLength: number },
) => ArrayBuffer & { resize(bytes: number): void };

const longestOnHeap = 256 * 1024;

/**
 * Puts a text together from pieces. Long ASCII, such as a zip in base64, is kept outside the heap. There it
 * would take twice its size once it is used, and V8 would be in no hurry to free either half.
 */
export class TextBuilder {
  length = 0;
  /** The text is in one of these two. */
  #text = '';
  #ascii: InstanceType<typeof Resizable> | undefined;
  #isAscii = true;

  add(piece: string): void {
    this.length += piece.length;
    this.#isAscii &&= Buffer.byteLength(piece) === piece.length;
    if (!this.#isAscii || this.length <= longestOnHeap) {
      this.#text = this.finish() + piece;
      return;
    }
    this.#ascii ??= new Resizable(0, { maxByteLength: constants.MAX_STRING_LENGTH });
    const at = this.#ascii.byteLength;
    this.#ascii.resize(this.length);
    Buffer.from(this.#ascii, at, this.length - at).write(this.#text + piece, 'latin1');
    this.#text = '';
  }

  finish(): string {
    if (!this.#ascii) return this.#text;
    this.#text = Buffer.from(this.#ascii, 0, this.#ascii.byteLength).toString('latin1');
    // This gives the memory back at once.
    this.#ascii.resize(0);
    this.#ascii = undefined;
    return this.#text;
  }
}
