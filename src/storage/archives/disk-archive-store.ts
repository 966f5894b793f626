import { open, readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import type { Installation } from '../../cluster/installation.ts';
import { diskTroubleOf } from '../../lib/disk-trouble.ts';
import { codeOf } from '../../lib/errors.ts';
import { writeDurably } from '../../lib/files.ts';
import { refusal } from '../../lib/refusal.ts';
import { type ArchiveKey, type ArchiveStore, isArchiveId, type StoredArchive } from './archive-store.ts';

export class DiskArchiveStore implements ArchiveStore {
  readonly #root: string;
  readonly #installation: Pick<Installation, 'id'>;

  constructor(root: string, installation: Pick<Installation, 'id'>) {
    this.#root = root;
    this.#installation = installation;
  }

  put(key: ArchiveKey, read: () => Readable): Promise<void> {
    return writeDurably(this.#pathOf(key), read()).catch(refuseIfDiskFails);
  }

  async open(key: ArchiveKey): Promise<Readable | undefined> {
    return (await open(this.#pathOf(key)).catch(ignoreMissing))?.createReadStream();
  }

  async *list(only?: string): AsyncGenerator<StoredArchive> {
    const folders = only === undefined ? await namesIn(join(this.#root, this.#installation.id)) : [only];
    for (const namespaceUid of folders) {
      for (const id of await namesIn(this.#folderOf(namespaceUid))) {
        if (!isOwnFile(id)) continue;
        const key = { namespaceUid, id };
        const file = await stat(this.#pathOf(key)).catch(ignoreMissing);
        if (file?.isFile()) yield { key, storedAt: file.mtimeMs, bytes: file.size };
      }
    }
  }

  delete(key: ArchiveKey): Promise<void> {
    return rm(this.#pathOf(key), { force: true }).catch(refuseIfDiskFails);
  }

  deleteAll(namespaceUid: string): Promise<void> {
    return rm(this.#folderOf(namespaceUid), { recursive: true, force: true }).catch(refuseIfDiskFails);
  }

  /** Deletes all archives but these, and the folders of all other namespaces. Nothing may write meanwhile. */
  async keepOnly(namespaceUids: ReadonlySet<string>, ids: ReadonlySet<string>): Promise<void> {
    const folders = (await namesIn(join(this.#root, this.#installation.id))).filter(isArchiveId);
    for (const namespaceUid of folders) {
      const names = await namesIn(this.#folderOf(namespaceUid));
      const unused = names.filter((id) => isOwnFile(id) && !ids.has(id));
      for (const id of unused) await this.delete({ namespaceUid, id });
      if (!namespaceUids.has(namespaceUid) && unused.length === names.length)
        await this.deleteAll(namespaceUid);
    }
  }

  #folderOf(namespaceUid: string): string {
    if (namespaceUid === '') throw new Error('An archive belongs to a namespace that exists.');
    return join(this.#root, this.#installation.id, namespaceUid);
  }

  #pathOf({ namespaceUid, id }: ArchiveKey): string {
    return join(this.#folderOf(namespaceUid), id);
  }
}

/** An archive, or what a write of one left. */
const isOwnFile = (name: string): boolean => isArchiveId(name.replace(/\..+\.partial$/, ''));

function refuseIfDiskFails(error: unknown): never {
  const trouble = diskTroubleOf(error);
  throw trouble ? refusal('UNAVAILABLE', trouble) : error;
}

async function namesIn(folder: string): Promise<string[]> {
  return (await readdir(folder).catch(ignoreMissing)) ?? [];
}

function ignoreMissing(error: unknown): undefined {
  if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
  throw error;
}
