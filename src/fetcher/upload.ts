import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdtemp, rm, stat } from 'node:fs/promises';
import * as http from 'node:http';
import * as https from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { messageOf } from '../lib/errors.ts';
import { sha256OfFile } from '../lib/files.ts';
import { defaultUnzipLimits } from '../storage/zip/unzip.ts';
import { fileOfResult } from '../storage/zip/zip-folder.ts';
import { FetchError, requirePlainName } from './fetch-error.ts';
import type { UploadAnswer, UploadRequest } from './protocol.ts';

const uploadTimeoutMs = 300_000;

/** Sends a build's result to the gateway, as Fission's storage service would take it. */
export async function upload(sharedDir: string, request: UploadRequest): Promise<UploadAnswer> {
  const { filename, storagesvcurl, limits = defaultUnzipLimits } = request;
  requirePlainName(filename);
  const folder = await mkdtemp(join(sharedDir, 'upload-'));
  try {
    const file = await fileOfResult(join(sharedDir, filename), join(folder, 'result.zip'), limits);
    const url = `${storagesvcurl}/v1/archive`;
    const id = await send(file, url).catch((error: Error) => {
      throw new FetchError(500, `The result cannot be stored: ${messageOf(error.cause ?? error)}.`);
    });
    const checksum = { type: 'sha256', sum: await sha256OfFile(file) };
    return { archiveDownloadUrl: `${url}?id=${encodeURIComponent(id)}`, checksum };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Not with `fetch`, which keeps a copy of the body for redirects, and on Node.js 24 reads a form ahead without limit. */
async function send(file: string, url: string): Promise<string> {
  const [{ size }, boundary] = [await stat(file), randomUUID()];
  const opening = [
    `--${boundary}`,
    'Content-Disposition: form-data; name="uploadfile"; filename="archive"',
    'Content-Type: application/octet-stream',
    '\r\n',
  ].join('\r\n');
  const closing = `\r\n--${boundary}--\r\n`;
  async function* form(): AsyncGenerator<string | Buffer> {
    yield opening;
    yield* createReadStream(file);
    yield closing;
  }
  const headers = {
    'content-type': `multipart/form-data; boundary=${boundary}`,
    'content-length': opening.length + size + closing.length,
    'x-file-size': size,
  };
  const { request } = url.startsWith('https:') ? https : http;
  const sent = request(url, { method: 'POST', headers, signal: AbortSignal.timeout(uploadTimeoutMs) });
  try {
    // A refusal can come before the whole form has gone.
    const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
      pipeline(form, sent.on('response', resolve).on('error', reject)).catch(reject);
    });
    const answer = await text(response);
    if (response.statusCode !== 200) throw new Error(`status ${response.statusCode}, ${answer.trim()}`);
    return (JSON.parse(answer) as { id: string }).id;
  } finally {
    sent.destroy();
  }
}
