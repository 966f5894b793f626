// Archives over HTTP: the signed downloads and uploads of the API port, and what other routes share with them.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { sendJson } from '../lib/http-listener.ts';
import { refusal } from '../lib/refusal.ts';
import { receiveFile } from '../storage/spool.ts';
import { receiveMultipartFile } from './multipart.ts';
import { answeringRefusals } from './refusal-answers.ts';
import type { Services } from './services.ts';

/** Everything below `/archives/`. The signature in the URL is the only credential. */
export function serveSignedArchives(
  services: Services,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { archives, clock, limits } = services;
  const url = request.url ?? '';
  return answeringRefusals(response, async () => {
    if (request.method === 'GET') return sendArchive(response, await archives.openSigned(url));
    const upload = request.method === 'POST' ? archives.signedUpload(url) : undefined;
    if (!upload) return sendArchive(response, undefined);
    if (clock.now() >= upload.expiresAt)
      return sendJson(response, 403, { error: 'This upload URL has expired.' });
    const id = await receiveArchive(services, request, limits.maxUnpackedBytes, upload.store);
    sendJson(response, 200, { id });
  });
}

/** Takes an upload in the form that Fission's fetcher and CLI send, and hands its file to `store`. */
export function receiveArchive(
  { spool }: Services,
  request: IncomingMessage,
  maxBytes: number,
  store: (path: string) => Promise<string>,
): Promise<string> {
  return spool.withFolder(async (folder) => {
    const path = join(folder, 'upload');
    await receiveMultipartFile(request, 'uploadfile', path, maxBytes);
    return store(path);
  });
}

/** Streams a body to `path`. The rest of a refused one is read and dropped, so that the client hears the answer. */
export function receiveBody(request: IncomingMessage, path: string, maxBytes: number): Promise<void> {
  return receiveFile(request.iterator({ destroyOnReturn: false }), path, maxBytes)
    .catch((error: unknown) =>
      Promise.reject(request.errored ? refusal('INVALID', 'The upload was cut off.') : error),
    )
    .finally(() => request.resume());
}

export async function sendArchive(response: ServerResponse, content: Readable | undefined): Promise<void> {
  if (!content) return sendJson(response, 404, { error: 'There is no such archive.' });
  response.writeHead(200, {
    'content-type': 'application/octet-stream',
    'x-content-type-options': 'nosniff',
  });
  // The only failure that the peer does not see for itself is its own leaving.
  await pipeline(content, response).catch(() => {});
}
