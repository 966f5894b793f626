import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { request as send } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pino } from 'pino';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { HttpListener, sendJson } from '../lib/http-listener.ts';
import { Refusal } from '../lib/refusal.ts';
import { receiveMultipartFile } from './multipart.ts';

const folder = mkdtempSync(join(tmpdir(), 'multipart-'));
const path = join(folder, 'upload');
const maxBytes = 200_000;
const headers = { 'content-type': 'multipart/form-data; boundary=edge' };
const opening = '--edge\r\ncontent-disposition: form-data; name="file"; filename="a.zip"\r\n\r\nsome bytes';
let url: string;
let lastRefusal: string | undefined;

const listener = new HttpListener(
  pino({ level: 'silent' }),
  {
    async request(request, response) {
      try {
        sendJson(response, 200, await receiveMultipartFile(request, 'file', path, maxBytes));
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        lastRefusal = error.message;
        sendJson(response, 400, { error: error.message });
      }
    },
  },
  60_000,
);

beforeAll(async () => {
  url = `http://127.0.0.1:${await listener.listen('127.0.0.1', 0, 'port')}`;
});
beforeEach(() => rmSync(path, { force: true }));
afterAll(() => {
  listener.destroy();
  rmSync(folder, { recursive: true });
});

const file = (bytes: number): Blob => new Blob([Buffer.alloc(bytes, 'x')]);

function form(...parts: Array<[string, string | Blob]>): RequestInit {
  const body = new FormData();
  for (const [name, value] of parts) body.append(name, value);
  return { body };
}

test('a file at the limit is written, and the fields on both sides of it are returned', async () => {
  const sent = form(['before', 'größe'], ['file', file(maxBytes)], ['after', '']);
  const response = await fetch(url, { method: 'POST', ...sent });
  expect(await response.json()).toEqual({ fields: { before: 'größe', after: '' }, filename: 'blob' });
  expect(readFileSync(path, 'utf8')).toBe('x'.repeat(maxBytes));
});

test.each<[string, RequestInit]>([
  ['larger than 200000 bytes', form(['file', file(maxBytes + 1)])],
  ['larger than 200000', form(['file', file(40 * maxBytes)])],
  ['one file only', form(['file', file(9)], ['file', file(9)])],
  ['not "other"', form(['other', file(9)])],
  ['no file in the field "file"', form(['file', 'text'])],
  ['"note" is too long', form(['file', file(9)], ['note', 'x'.repeat(300_000)])],
  ['Send multipart/form-data', { body: 'plain' }],
  ['with the file in', { body: 'no boundary', headers: { 'content-type': 'multipart/form-data' } }],
  ['Unexpected end of form', { body: opening, headers }],
])('a bad form leaves no file, and its client hears: %s', async (cause, sent) => {
  const response = await fetch(url, { method: 'POST', ...sent });
  expect(await response.json()).toEqual({ error: expect.stringContaining(cause) });
  expect(existsSync(path)).toBe(false);
});

test('a client that leaves half-way leaves no file', async () => {
  const request = send(url, { method: 'POST', headers }).on('error', () => {});
  request.write(opening);
  await expect.poll(() => existsSync(path)).toBe(true);
  request.destroy();
  await expect.poll(() => lastRefusal).toBe('The upload was cut off.');
  expect(existsSync(path)).toBe(false);
});
