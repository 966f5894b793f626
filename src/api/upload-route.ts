import type { IncomingMessage, ServerResponse } from 'node:http';
import { receiveFile } from '../archives/spool.ts';
import { sendJson } from '../lib/http-listener.ts';
import { refusal } from '../lib/refusal.ts';
import type { Caller } from './auth/caller.ts';
import { receiveMultipartFile } from './multipart.ts';
import { answeringRefusals } from './refusal-answers.ts';
import type { Services } from './services.ts';

/** An upload belongs to the tenant that sent it, or to the admins. */
export const ownerOfUploads = (caller: Caller): string =>
  caller.admin ? 'admin' : (caller.namespace?.uid ?? '');

/** `POST /uploads`: streams a zip to disk, as the body itself or as a form's `archive`, and answers with its id. */
export async function serveUpload(
  { uploads, limits }: Services,
  caller: Caller,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  if (request.method !== 'POST') return sendJson(response, 405, { error: 'Use POST.' }, { allow: 'POST' });
  const write = async (path: string): Promise<void> => {
    if (/^multipart\//i.test(request.headers['content-type'] ?? ''))
      return void (await receiveMultipartFile(request, 'archive', path, limits.maxArchiveBytes));
    // The rest of a refused body is read and dropped, so that the client can hear the answer.
    await receiveFile(request.iterator({ destroyOnReturn: false }), path, limits.maxArchiveBytes)
      .catch((error: unknown) =>
        Promise.reject(request.errored ? refusal('INVALID', 'The upload was cut off.') : error),
      )
      .finally(() => request.resume());
  };
  await answeringRefusals(response, async () =>
    sendJson(response, 201, { upload: await uploads.receive(ownerOfUploads(caller), write) }),
  );
}
