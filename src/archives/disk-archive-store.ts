import { open, readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import type { Installation } from '../cluster/installation.ts';
import { codeOf } from '../lib/errors.ts';
import { writeDurably } from '../lib/files.ts';
import { type ArchiveKey, type ArchiveStore, isArchiveId, type StoredArchive } from './archive-store.ts';

export class DiskArchiveStore implements ArchiveStore {
  readonly #root: string;
  readonly #installation: Pick<Installation, 'id'>;

  constructor(root: string, installation: Pick<Installation, 'id'>) {
    this.#root = root;
    this.#installation = installation;
  }

  put(key: ArchiveKey, content: Readable): Promise<void> {
    return writeDurably(this.#pathOf(key), content);
  }

  async open(key: ArchiveKey): Promise<Readable | undefined> {
    return (await open(this.#pathOf(key)).catch(ignoreMissing))?.createReadStream();
  }

  async *list(only?: string): AsyncGenerator<StoredArchive> {
    const folders = only === undefined ? await namesIn(join(this.#root, this.#installation.id)) : [only];
    for (const namespaceUid of folders) {
      for (const id of await namesIn(this.#folderOf(namespaceUid))) {
        if (!isArchiveId(id.replace(/\..+\.partial$/, ''))) continue;
        const key = { namespaceUid, id };
        const file = await stat(this.#pathOf(key)).catch(ignoreMissing);
        if (file?.isFile()) yield { key, storedAt: file.mtimeMs, bytes: file.size };
      }
    }
  }

  delete(key: ArchiveKey): Promise<void> {
    return rm(this.#pathOf(key), { force: true });
  }

  deleteAll(namespaceUid: string): Promise<void> {
    return rm(this.#folderOf(namespaceUid), { recursive: true, force: true });
  }

  #folderOf(namespaceUid: string): string {
    if (namespaceUid === '') throw new Error('An archive belongs to a namespace that exists.');
    return join(this.#root, this.#installation.id, namespaceUid);
  }

  #pathOf({ namespaceUid, id }: ArchiveKey): string {
    return join(this.#folderOf(namespaceUid), id);
  }
}

async function namesIn(folder: string): Promise<string[]> {
  return (await readdir(folder).catch(ignoreMissing)) ?? [];
}

function ignoreMissing(error: unknown): undefined {
  if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
  throw error;
}
