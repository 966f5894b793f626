// What the gateway and a fetcher agree on: Fission's requests, and the signature that ours asks for.

import { createPrivateKey, createPublicKey, type KeyObject, sign, verify } from 'node:crypto';
import type { Archive, Reference } from '../cluster/fission.ts';
import type { UnzipLimits } from '../storage/zip/zip-entry.ts';
import type { LoadRequest } from './runtime-protocol.ts';

export const fetcherPort = 8000;
export const runtimePort = 8888;
/** Where the fetcher finds its service account's token. */
export const accountDirectory = '/var/run/secrets/kubernetes.io/serviceaccount';
export const fetchTypes = { source: 0, deployment: 1, url: 2 } as const;

export interface FetchRequest {
  readonly fetchType: number;
  readonly package: Reference & { readonly resourceVersion?: string };
  /** For `url` fetches. For the others, ours takes it in place of the package's own URL. */
  readonly url?: string;
  readonly filename: string;
  readonly secretList?: readonly Reference[] | null;
  readonly configMapList?: readonly Reference[] | null;
  readonly keeparchive?: boolean;
  /** Ours only: the archive itself, so that the fetcher needs no account to read the package. */
  readonly archive?: Archive;
  /** Ours only: whether any user may change the files. */
  readonly writableByAll?: boolean;
  /** Ours only. */
  readonly limits?: UnzipLimits;
}

export interface UploadRequest {
  readonly filename: string;
  readonly storagesvcurl: string;
  /** Whether to zip it. Ours zips a folder, and sends a file as it is. */
  readonly archivepackage: boolean;
  /** Ours only. */
  readonly limits?: UnzipLimits;
}

export interface UploadAnswer {
  readonly archiveDownloadUrl: string;
  readonly checksum: Archive['checksum'];
}

export interface SpecializeRequest {
  readonly FetchReq: FetchRequest;
  readonly LoadReq: LoadRequest;
}

/** Holds the public half of the namespace's key, so that a pod's spec gives nothing away. */
export const publicKeyVariable = 'TENANTRY_FETCHER_PUBLIC_KEY';
export const signatureHeader = 'x-tenantry-signature';

/** All that a signature covers. It holds for one request to one pod. */
export interface Signed {
  readonly namespace: string;
  readonly pod: string;
  readonly path: string;
  readonly body: string;
}

const ed25519Pkcs8Prefix = Buffer.from('302e020100300506032b657004220420', 'hex');

export function keyFromSeed(seed: Buffer): KeyObject {
  return createPrivateKey({ key: Buffer.concat([ed25519Pkcs8Prefix, seed]), format: 'der', type: 'pkcs8' });
}

export function publicHalf(key: KeyObject): string {
  return createPublicKey(key).export({ format: 'jwk' }).x ?? '';
}

export function signRequest(key: KeyObject, request: Signed): string {
  return sign(null, bytesOf(request), key).toString('base64url');
}

export function isSignedBy(publicKey: string, signature: string, request: Signed): boolean {
  const key = createPublicKey({ key: { kty: 'OKP', crv: 'Ed25519', x: publicKey }, format: 'jwk' });
  return verify(null, bytesOf(request), key, Buffer.from(signature, 'base64url'));
}

function bytesOf({ namespace, pod, path, body }: Signed): Buffer {
  return Buffer.from(JSON.stringify([namespace, pod, path, body]));
}
