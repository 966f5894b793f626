import type { IncomingMessage, ServerResponse } from 'node:http';
import { receiveFile } from '../archives/spool.ts';
import { sendJson } from '../lib/http-listener.ts';
import { refusal } from '../lib/refusal.ts';
import type { Caller } from './auth/caller.ts';
import { receiveMultipartFile } from './multipart.ts';
import type { ApiParts } from './services.ts';

/** An upload belongs to the tenant that sent it, or to the admins. */
export const ownerOfUploads = (caller: Caller): string =>
  caller.admin ? 'admin' : (caller.namespace?.uid ?? '');

/** `POST /uploads`: streams a zip to disk, as the body itself or as a form's `archive`, and answers with its id. */
export async function serveUpload(
  { services: { uploads, limits } }: ApiParts,
  caller: Caller,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const write = async (path: string): Promise<void> => {
    if (/^multipart\//i.test(request.headers['content-type'] ?? ''))
      return void (await receiveMultipartFile(request, 'archive', path, limits.maxArchiveBytes));
    await receiveBody(request, path, limits.maxArchiveBytes);
  };
  sendJson(response, 201, { upload: await uploads.receive(ownerOfUploads(caller), write) });
}

/** The rest of a refused body is read and dropped, so that the client can hear the answer. */
export function receiveBody(request: IncomingMessage, path: string, maxBytes: number): Promise<void> {
  return receiveFile(request.iterator({ destroyOnReturn: false }), path, maxBytes)
    .catch((error: unknown) =>
      Promise.reject(request.errored ? refusal('INVALID', 'The upload was cut off.') : error),
    )
    .finally(() => request.resume());
}
