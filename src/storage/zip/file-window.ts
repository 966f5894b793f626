import type { FileHandle } from 'node:fs/promises';
import { RandomAccessReader } from 'yauzl';

export const windowBytes = 64 * 1024;

/** Reads ahead, because a zip is read in tens of thousands of small pieces that follow each other. */
export class FileWindow extends RandomAccessReader {
  readonly #file: FileHandle;
  #start = 0;
  #held: Buffer = Buffer.alloc(0);

  constructor(file: FileHandle) {
    super();
    this.#file = file;
  }

  /** Fewer bytes than asked for, where the file ends. */
  async bytes(position: number, length: number): Promise<Buffer> {
    if (position < this.#start || position + length > this.#start + this.#held.length) {
      const buffer = Buffer.allocUnsafe(Math.max(length, windowBytes));
      const { bytesRead } = await this.#file.read(buffer, 0, buffer.length, position);
      [this.#start, this.#held] = [position, buffer.subarray(0, bytesRead)];
    }
    return this.#held.subarray(position - this.#start, position - this.#start + length);
  }

  override read(
    buffer: Buffer,
    offset: number,
    length: number,
    position: number,
    callback: (error: Error | null, bytesRead?: number) => void,
  ): void {
    this.bytes(position, length)
      .then((bytes) => callback(null, bytes.copy(buffer, offset)))
      .catch(callback);
  }
}
