import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import type { Cancel } from '../lib/clock.ts';
import type { Basics } from '../lib/index.ts';
import { refusal } from '../lib/refusal.ts';
import type { Spool } from '../storage/spool.ts';

/** A zip on the server's disk. */
export interface ReceivedArchive {
  readonly path: string;
  readonly filename?: string | undefined;
}

interface Upload extends ReceivedArchive {
  /** Those who read or write its file just now. It is removed only after them. */
  users: number;
  cancelExpiry?: Cancel;
}

const uploadLifeMs = 30 * 60_000;
const uploadsPerOwner = 10;

/** Archives that were streamed to the server, and wait for the operation that names them. */
export class Uploads {
  readonly #basics: Basics;
  readonly #spool: Spool;
  /** By owner, then id, oldest first. */
  readonly #uploads = new Map<string, Map<string, Upload>>();

  constructor(basics: Basics, spool: Spool) {
    this.#basics = basics;
    this.#spool = spool;
    basics.signal.addEventListener('abort', () => this.#dropAll(), { once: true });
  }

  /** `write` fills the file. Resolves to the upload's id. */
  async receive(owner: string, write: (path: string) => Promise<void>): Promise<string> {
    this.#makeRoom(owner);
    const id = randomUUID();
    const upload: Upload = { path: this.#spool.newPath(), users: 1 };
    this.#uploads.set(owner, (this.#uploads.get(owner) ?? new Map<string, Upload>()).set(id, upload));
    try {
      await write(upload.path);
      upload.cancelExpiry = this.#basics.clock.after(uploadLifeMs, () => void this.#drop(owner, id));
      return id;
    } catch (error) {
      await this.#drop(owner, id);
      throw error;
    } finally {
      await this.#leave(owner, id, upload);
    }
  }

  /** Lends the archive to the work. With `consume`, it is gone once the work has succeeded. */
  async use<T>(
    owner: string,
    id: string,
    afterwards: 'keep' | 'consume',
    work: (archive: ReceivedArchive) => Promise<T>,
  ): Promise<T> {
    const upload = this.#uploads.get(owner)?.get(id);
    if (!upload) {
      const message =
        'There is no such upload. One lasts for 30 minutes, until it is deployed or the server restarts.';
      throw refusal('NOT_FOUND', message, 'upload');
    }
    upload.users++;
    try {
      const result = await work(upload);
      if (afterwards === 'consume') await this.#drop(owner, id);
      return result;
    } finally {
      await this.#leave(owner, id, upload);
    }
  }

  #makeRoom(owner: string): void {
    const own = [...(this.#uploads.get(owner) ?? [])];
    if (own.length < uploadsPerOwner) return;
    const [oldestIdle] = own.find(([, upload]) => upload.users === 0) ?? [];
    if (!oldestIdle)
      throw refusal('RATE_LIMITED', `${uploadsPerOwner} of your uploads are in progress already.`);
    void this.#drop(owner, oldestIdle);
  }

  async #drop(owner: string, id: string): Promise<void> {
    const own = this.#uploads.get(owner);
    const upload = own?.get(id);
    if (!own || !upload) return;
    upload.cancelExpiry?.();
    own.delete(id);
    if (own.size === 0) this.#uploads.delete(owner);
    if (upload.users === 0) await this.#removeFile(upload);
  }

  async #leave(owner: string, id: string, upload: Upload): Promise<void> {
    if (--upload.users === 0 && !this.#uploads.get(owner)?.has(id)) await this.#removeFile(upload);
  }

  #removeFile({ path }: Upload): Promise<void> {
    return rm(path, { force: true }).catch((err: unknown) =>
      this.#basics.log.warn({ err }, 'an upload remains'),
    );
  }

  #dropAll(): void {
    for (const [owner, own] of this.#uploads) for (const id of own.keys()) void this.#drop(owner, id);
  }
}
