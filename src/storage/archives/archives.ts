import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { readFile, stat, writeFile } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Archive } from '../../cluster/fission.ts';
import type { Installation } from '../../cluster/installation.ts';
import { sha256OfFile } from '../../lib/files.ts';
import { sha256 } from '../../lib/hash.ts';
import { Refusal } from '../../lib/refusal.ts';
import { type ArchiveKey, type ArchiveStore, putFile } from './archive-store.ts';
import { ArchiveUrls } from './archive-urls.ts';
import { CliArchives } from './cli-archives.ts';

/** Fission's webhook rejects larger literals. */
const maxLiteralBytes = 256 * 1024 - 1;

/** Code that the store no longer has as it was written. */
export class LostCode extends Error {}

export interface SignedUpload {
  readonly expiresAt: number;
  /** Stores the file, in place of any that came by the same URL, and resolves to its id. */
  store(path: string): Promise<string>;
}

/** Turns code into a Package's archive and back: a literal if it is small, else a signed URL of ours. */
export class Archives {
  readonly cli: CliArchives;
  readonly #store: ArchiveStore;
  readonly #urls: ArchiveUrls;

  constructor(store: ArchiveStore, installation: Installation, gatewayUrl: () => string) {
    this.#store = store;
    this.#urls = new ArchiveUrls(installation, gatewayUrl);
    this.cli = new CliArchives(this.#store, this.#urls);
  }

  /** What the store holds. It lists every archive to tell. */
  async totals(): Promise<{ count: number; bytes: number }> {
    const totals = { count: 0, bytes: 0 };
    for await (const { bytes } of this.#store.list()) {
      totals.count++;
      totals.bytes += bytes;
    }
    return totals;
  }

  async pack(namespaceUid: string, content: Buffer): Promise<Archive> {
    const checksum = { type: 'sha256', sum: sha256(content) };
    if (content.length <= maxLiteralBytes)
      return { type: 'literal', literal: content.toString('base64'), checksum };
    const key = { namespaceUid, id: randomUUID() };
    await this.#store.put(key, () => Readable.from([content]), content.length);
    return { type: 'url', url: this.#urls.download(key), checksum };
  }

  /** Like `pack`, without holding a large file in memory. */
  async packFile(namespaceUid: string, path: string): Promise<Archive> {
    const { size } = await stat(path);
    if (size <= maxLiteralBytes) return this.pack(namespaceUid, await readFile(path));
    const key = { namespaceUid, id: randomUUID() };
    const sum = await sha256OfFile(path);
    await putFile(this.#store, key, path);
    return { type: 'url', url: this.#urls.download(key), checksum: { type: 'sha256', sum } };
  }

  /** A literal, or an archive that we stored for this namespace or for Fission's CLI. */
  async open(namespaceUid: string, archive: Archive | undefined): Promise<Readable | undefined> {
    if (archive?.literal) return Readable.from([Buffer.from(archive.literal, 'base64')]);
    const key = this.#usableKey(namespaceUid, archive);
    return key && this.#store.open(key);
  }

  /** Writes the archive to a file. Rejects, in words for its owner, if it is missing or damaged. */
  async saveTo(namespaceUid: string, archive: Archive | undefined, path: string): Promise<void> {
    if (archive?.literal) return writeFile(path, Buffer.from(archive.literal, 'base64'));
    const content = await this.open(namespaceUid, archive);
    if (!content) throw new LostCode('The code is missing from the archive store. Deploy it again.');
    await pipeline(content, createWriteStream(path));
    if (archive?.checksum?.sum && archive.checksum.sum !== (await sha256OfFile(path))) {
      throw new LostCode('The stored code does not match its checksum. Deploy it again.');
    }
  }

  /** Opens the archive that a signed URL names, for whoever holds that URL. */
  async openSigned(url: string): Promise<Readable | undefined> {
    const key = this.#urls.readDownload(url);
    return key && this.#store.open(key);
  }

  /** Where a pod gets an archive of ours today: the address in its Package is that of when it was stored. */
  currentUrl(namespaceUid: string, archive: Archive | undefined): string | undefined {
    const key = this.#usableKey(namespaceUid, archive);
    return key && this.#urls.download(key);
  }

  /** An archive from Fission's CLI may serve other namespaces too, so it is left to the pruner. */
  async discard(namespaceUid: string, archive: Archive | undefined): Promise<void> {
    const key = this.#ownKey(namespaceUid, archive);
    if (!key) return;
    // A store that is down does not fail the change that freed the archive: the pruner will find it.
    await this.#store.delete(key).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
    });
  }

  discardAll(namespaceUid: string): Promise<void> {
    return this.#store.deleteAll(namespaceUid);
  }

  /** A `storagesvcurl` for a builder's fetcher. It holds one archive, so each build needs its own. */
  uploadUrl(namespaceUid: string, expiresAt: number): string {
    return this.#urls.upload(namespaceUid, expiresAt);
  }

  /** What the holder of an upload URL may do, until it expires. */
  signedUpload(url: string): SignedUpload | undefined {
    const upload = this.#urls.readUpload(url);
    if (!upload) return undefined;
    const { key, expiresAt } = upload;
    return { expiresAt, store: (path) => putFile(this.#store, key, path).then(() => key.id) };
  }

  /** The archive that a fetcher reports, if it was uploaded by a URL made for this namespace. */
  uploaded(
    namespaceUid: string,
    archiveDownloadUrl: string,
    checksum: Archive['checksum'],
  ): Archive | undefined {
    const key = this.#urls.readUpload(archiveDownloadUrl)?.key;
    if (key?.namespaceUid !== namespaceUid) return undefined;
    return { type: 'url', url: this.#urls.download(key), checksum };
  }

  #usableKey(namespaceUid: string, archive: Archive | undefined): ArchiveKey | undefined {
    return this.#ownKey(namespaceUid, archive) ?? this.#urls.readCliUrl(archive?.url ?? '');
  }

  #ownKey(namespaceUid: string, archive: Archive | undefined): ArchiveKey | undefined {
    const key = this.#urls.readDownload(archive?.url ?? '');
    return key?.namespaceUid === namespaceUid ? key : undefined;
  }
}
