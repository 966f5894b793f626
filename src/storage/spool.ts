import { randomUUID } from 'node:crypto';
import { createWriteStream, mkdirSync, rmSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { refusal } from '../lib/refusal.ts';

/** A folder for archives on their way in or out, so that none has to fit in memory. */
export class Spool {
  readonly #root: string;

  /** Empties the folder of whatever a killed server left in it. */
  constructor(root: string) {
    this.#root = root;
    rmSync(root, { recursive: true, force: true });
    mkdirSync(root, { recursive: true, mode: 0o700 });
  }

  /** A path that nothing has. Whoever writes there removes it. */
  newPath(): string {
    return join(this.#root, randomUUID());
  }

  /** Runs the work with a new folder, which is gone afterwards however the work ends. */
  async withFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
    const folder = this.newPath();
    await mkdir(folder);
    try {
      return await work(folder);
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }
}

/** Streams an archive into a file, and refuses it as soon as it passes the limit. */
export async function receiveFile(
  content: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  path: string,
  maxBytes: number,
): Promise<void> {
  async function* limited(): AsyncGenerator<Uint8Array> {
    let bytes = 0;
    for await (const chunk of content) {
      bytes += chunk.length;
      if (bytes > maxBytes) throw refusal('TOO_LARGE', `The archive is larger than ${maxBytes} bytes.`);
      yield chunk;
    }
  }
  await pipeline(limited, createWriteStream(path));
}
