import { randomUUID } from 'node:crypto';
import type { Installation } from '../../cluster/installation.ts';
import { sameSecret } from '../../lib/secrets.ts';
import { type ArchiveKey, isArchiveId } from './archive-store.ts';

const downloadPath = /\/archives\/([\w-]+)\/([\w-]+)\?signature=([\w-]+)$/;
const uploadPath = /\/archives\/upload\/([\w-]+)\/([\w-]+)\/(\d+)\/([\w-]+)\/v1\/archive(?:\?id=\2)?$/;
const cliPath = /\/v1\/archive\?id=([\w.-]+)$/;

/** Stands where a namespace's UID would, for the archives of Fission's CLI. */
export const cliFolder = 'fission-cli';

/** The archive that a download address names, whoever signed it. */
export function keyInDownloadUrl(url: string): ArchiveKey | undefined {
  const [, namespaceUid, id] = downloadPath.exec(url) ?? [];
  return namespaceUid && id ? { namespaceUid, id } : undefined;
}

/** Whether the address has the form of one that Fission's CLI got from us, whoever signed it. */
export function looksLikeCliUrl(url: string): boolean {
  const [id = '', signature] = cliPath.exec(url)?.[1]?.split('.') ?? [];
  return isArchiveId(id) && signature !== undefined;
}

/** Writes and reads the signed addresses of archives. Reading ignores the host, which may have changed. */
export class ArchiveUrls {
  readonly #installation: Installation;
  readonly #gatewayUrl: () => string;

  constructor(installation: Installation, gatewayUrl: () => string) {
    this.#installation = installation;
    this.#gatewayUrl = gatewayUrl;
  }

  download({ namespaceUid, id }: ArchiveKey): string {
    const signature = this.#sign('archive', namespaceUid, id);
    return `${this.#gatewayUrl()}/archives/${namespaceUid}/${id}?signature=${signature}`;
  }

  readDownload(url: string): ArchiveKey | undefined {
    const [, namespaceUid, id, signature] = downloadPath.exec(url) ?? [];
    if (!namespaceUid || !id || !signature) return undefined;
    return sameSecret(signature, this.#sign('archive', namespaceUid, id)) ? { namespaceUid, id } : undefined;
  }

  /** Everything is in the path, since Fission's fetcher appends `/v1/archive` to it. */
  upload(namespaceUid: string, expiresAt: number): string {
    const words = [namespaceUid, randomUUID(), String(Math.floor(expiresAt))];
    return `${this.#gatewayUrl()}/archives/upload/${words.join('/')}/${this.#sign('upload', ...words)}`;
  }

  /** Reads the address that a fetcher posts to, and the one that it reports afterwards. */
  readUpload(url: string): { key: ArchiveKey; expiresAt: number } | undefined {
    const [, namespaceUid, id, expiresAt, signature] = uploadPath.exec(url) ?? [];
    if (!namespaceUid || !id || !expiresAt || !signature) return undefined;
    if (!sameSecret(signature, this.#sign('upload', namespaceUid, id, expiresAt))) return undefined;
    return { key: { namespaceUid, id }, expiresAt: Number(expiresAt) };
  }

  /** Signed, so that the ids of a Fission storage service that is still in use are never taken for ours. */
  cliId(id: string): string {
    return `${id}.${this.#sign('cli', id)}`;
  }

  readCliId(cliId: string): ArchiveKey | undefined {
    const [id = ''] = cliId.split('.');
    return sameSecret(cliId, this.cliId(id)) ? { namespaceUid: cliFolder, id } : undefined;
  }

  /** Reads the address that Fission's CLI writes into a Package. */
  readCliUrl(url: string): ArchiveKey | undefined {
    const cliId = cliPath.exec(url)?.[1];
    return cliId ? this.readCliId(cliId) : undefined;
  }

  #sign(...words: string[]): string {
    return this.#installation.sign(...words).toString('base64url');
  }
}
