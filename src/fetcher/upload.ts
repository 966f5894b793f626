import { openAsBlob } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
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

async function send(file: string, url: string): Promise<string> {
  const content = await openAsBlob(file);
  const body = new FormData();
  body.set('uploadfile', content, 'archive');
  const headers = { 'x-file-size': String(content.size) };
  const response = await fetch(url, {
    method: 'POST',
    headers,
    body,
    // Without both of these, `fetch` keeps a copy of the whole body, in case it has to send it again.
    redirect: 'error',
    window: null,
    signal: AbortSignal.timeout(uploadTimeoutMs),
  });
  if (!response.ok) throw new Error(`status ${response.status}, ${(await response.text()).trim()}`);
  return ((await response.json()) as { id: string }).id;
}
