import type { IncomingMessage, ServerResponse } from 'node:http';
import { sendJson } from '../lib/http-listener.ts';
import { receiveBody } from './archive-transfer.ts';
import { type Caller, ownerOfUploads } from './auth/caller.ts';
import { isMultipart, receiveMultipartFile } from './multipart.ts';
import type { ApiDeps } from './services.ts';

/** `POST /uploads`: streams a zip to disk, as the body itself or as a form's `archive`, and answers with its id. */
export async function serveUpload(
  { services: { uploads, limits } }: ApiDeps,
  caller: Caller,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const write = async (path: string): Promise<void> => {
    if (isMultipart(request))
      return void (await receiveMultipartFile(request, 'archive', path, limits.maxArchiveBytes));
    await receiveBody(request, path, limits.maxArchiveBytes);
  };
  sendJson(response, 201, { upload: await uploads.receive(ownerOfUploads(caller), write) });
}
