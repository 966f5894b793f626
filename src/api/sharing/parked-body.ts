import { createReadStream } from 'node:fs';
import { appendFile, rm } from 'node:fs/promises';
import { sliceLength, slicesOfBytes } from '../../lib/slices.ts';
import type { Spool } from '../../storage/spool.ts';
import type { Holding } from './holding.ts';

const mostInMemory = { bytes: 2 ** 20, chunks: 256 };

/**
 * A body from when it begins to arrive until there is room to work on it. A large one waits on disk, so
 * that a slow sender keeps no memory from others, and nobody waits for memory while holding much of it.
 */
export class ParkedBody {
  length = 0;
  readonly #spool: Spool;
  readonly #memory: Holding;
  readonly #disk: Holding;
  /** What follows the file's content. */
  #chunks: Buffer[] = [];
  #bytesInMemory = 0;
  #path: string | undefined;
  #writing: Promise<void> = Promise.resolve();

  constructor(spool: Spool, memory: Holding, disk: Holding) {
    this.#spool = spool;
    this.#memory = memory;
    this.#disk = disk;
  }

  /** Gives a promise if the sender should wait. */
  add(chunk: Buffer): Promise<void> | undefined {
    this.length += chunk.length;
    this.#bytesInMemory += chunk.length;
    const isSmall =
      this.#chunks.push(chunk) <= mostInMemory.chunks && this.#bytesInMemory <= mostInMemory.bytes;
    return isSmall && this.#memory.tryTake(chunk.length) ? undefined : this.#moveToDisk();
  }

  /** Call it once the body is whole. It waits until `holding` has so many bytes in reserve. */
  async reserve(holding: Holding, bytes: number): Promise<void> {
    this.#memory.release();
    if (!this.#path && holding.tryReserve(bytes)) return;
    await this.#moveToDisk();
    await holding.reserve(bytes);
  }

  /** The first has at least three bytes, if the body has, and so any byte order mark. */
  slices(): AsyncIterable<Buffer> | Iterable<Buffer> {
    if (this.#path) return createReadStream(this.#path, { highWaterMark: sliceLength });
    return slicesOfBytes(Buffer.concat(this.#chunks));
  }

  async discard(): Promise<void> {
    const path = this.#path;
    [this.#chunks, this.#path] = [[], undefined];
    // Whatever is left in the spool goes when the server next starts.
    if (path) await this.#writing.finally(() => rm(path, { force: true })).catch(() => {});
    this.#disk.release();
  }

  #moveToDisk(): Promise<void> {
    this.#path ??= this.#spool.newPath();
    const [path, bytes] = [this.#path, Buffer.concat(this.#chunks)];
    [this.#chunks, this.#bytesInMemory] = [[], 0];
    this.#memory.release();
    this.#writing = this.#writing.then(() => {
      if (!this.#disk.tryTake(bytes.length)) throw this.#disk.budget.exhausted();
      return appendFile(path, bytes);
    });
    return this.#writing;
  }
}
