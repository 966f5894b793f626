import { randomUUID } from 'node:crypto';
import type { Readable } from 'node:stream';
import { type ArchiveStore, isArchiveId, putFile } from './archive-store.ts';
import { type ArchiveUrls, cliFolder } from './archive-urls.ts';

/**
 * What Fission's CLI uploads. It names no namespace, so these have a folder of their own, and whoever
 * holds an id may use that archive. No id leads to any other folder.
 */
export class CliArchives {
  readonly #store: ArchiveStore;
  readonly #urls: ArchiveUrls;

  constructor(store: ArchiveStore, urls: ArchiveUrls) {
    this.#store = store;
    this.#urls = urls;
  }

  /** Resolves to the new archive's id. */
  async add(path: string): Promise<string> {
    const id = randomUUID();
    await putFile(this.#store, { namespaceUid: cliFolder, id }, path);
    return this.#urls.cliId(id);
  }

  async open(cliId: string): Promise<Readable | undefined> {
    const key = this.#urls.readCliId(cliId);
    return key && this.#store.open(key);
  }

  async ids(): Promise<string[]> {
    const ids: string[] = [];
    for await (const { key } of this.#store.list(cliFolder)) {
      if (isArchiveId(key.id)) ids.push(this.#urls.cliId(key.id));
    }
    return ids;
  }

  /** Tells whether the id is one that this installation gave out. */
  async delete(cliId: string): Promise<boolean> {
    const key = this.#urls.readCliId(cliId);
    if (key) await this.#store.delete(key);
    return key !== undefined;
  }
}
