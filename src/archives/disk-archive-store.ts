import { open, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import type { Installation } from '../cluster/installation.ts';
import { codeOf } from '../lib/errors.ts';
import { writeDurably } from '../lib/files.ts';
import type { ArchiveKey, ArchiveStore } from './archive-store.ts';

export class DiskArchiveStore implements ArchiveStore {
  readonly #root: string;
  readonly #installation: Installation;

  constructor(root: string, installation: Installation) {
    this.#root = root;
    this.#installation = installation;
  }

  put(key: ArchiveKey, content: Readable): Promise<void> {
    return writeDurably(this.#pathOf(key), content);
  }

  async open(key: ArchiveKey): Promise<Readable | undefined> {
    try {
      return (await open(this.#pathOf(key))).createReadStream();
    } catch (error) {
      if (codeOf(error) === 'ENOENT') return undefined;
      throw error;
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
