import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { temporaryDirectory } from '../../test/support/backend.ts';
import { receiveMultipartFile } from '../api/multipart.ts';
import { sha256 } from '../lib/hash.ts';
import { upload } from './upload.ts';

/** More than a socket's buffers hold, so that an early answer finds it still being sent. */
const result = randomBytes(16 * 2 ** 20);

async function uploadTo(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const [folder, storagesvcurl] = [temporaryDirectory(), `http://127.0.0.1:${server.address().port}`];
  writeFileSync(join(folder, 'result'), result);
  try {
    return await upload(folder, { filename: 'result', storagesvcurl, archivepackage: false });
  } finally {
    expect(readdirSync(folder)).toEqual(['result']);
  }
}

test('the result arrives whole, in the form that the gateway reads', async () => {
  const received = join(temporaryDirectory(), 'received');
  const answer = await uploadTo(async (request, response) => {
    await receiveMultipartFile(request, 'uploadfile', received, result.length);
    response.end(JSON.stringify({ id: request.headers['x-file-size'] }));
  });
  expect(answer.archiveDownloadUrl).toContain(`/v1/archive?id=${result.length}`);
  expect([answer.checksum.sum, sha256(readFileSync(received))]).toEqual([sha256(result), sha256(result)]);
});

test.each([
  ['refuses it early', (_, response) => response.writeHead(413).end('Too large'), 'status 413, Too large.'],
  ['hangs up', (request) => request.socket.destroy(), 'The result cannot be stored: '],
])('a gateway that %s fails the upload, with the reason', async (_title, listener, reason) => {
  await expect(uploadTo(listener)).rejects.toThrow(reason);
});
