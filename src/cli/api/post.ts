import type { IncomingMessage } from 'node:http';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { codeOf, messageOf } from '../../lib/errors.ts';
import { isRecord, parseJson } from '../../lib/json.ts';
import { Failure } from '../failure.ts';
import type { Connection } from './connection.ts';

export interface Answer {
  readonly status: number;
  readonly body: Record<string, unknown>;
}

const connectMs = 10_000;

export async function post(...request: Parameters<typeof send>): Promise<Answer> {
  return answerOf(request[0], await send(...request));
}

/** Not `fetch`, which is slow to load, follows redirects and gives up on a call after five minutes. */
export async function send(
  { url, token }: Connection,
  path: string,
  contentType: string,
  body: Buffer | Readable,
  signal: AbortSignal,
): Promise<IncomingMessage> {
  // An import would read every export, which in newer versions of Node.js loads all of `fetch` too.
  const { request } = url.startsWith('https:')
    ? process.getBuiltinModule('node:https')
    : process.getBuiltinModule('node:http');
  const headers = {
    // Node.js sends a header's characters as Latin-1, and the server reads a token as UTF-8.
    authorization: `Bearer ${Buffer.from(token).toString('latin1')}`,
    'content-type': contentType,
    accept: 'application/json',
    // A server that refuses a long body early then reads on, where closing could lose its answer.
    ...(!Buffer.isBuffer(body) && { connection: 'keep-alive' }),
  };
  return new Promise<IncomingMessage>((resolve, reject) => {
    const options = { method: 'POST', headers, timeout: connectMs, agent: false, signal };
    const sent = request(url + path, options, resolve);
    sent.on('timeout', () => sent.socket?.connecting && sent.destroy(new Error('it does not answer')));
    sent.on('error', reject);
    // An answer that comes early is a refusal, so the rest of the body is not wanted.
    sent.on('response', (response) => response.on('end', () => sent.destroy()));
    if (Buffer.isBuffer(body)) sent.end(body);
    else body.on('error', (error) => sent.destroy(error)).pipe(sent);
  }).catch((error: unknown) => {
    throw unreachable(url, error);
  });
}

export async function answerOf({ url }: Connection, response: IncomingMessage): Promise<Answer> {
  const status = response.statusCode ?? 0;
  const answer = await text(response).catch((error: unknown) => {
    throw unreachable(url, error);
  });
  const body = parseJson(answer);
  if (!isRecord(body)) throw notTheApi(url, status);
  return { status, body };
}

export function unreachable(url: string, error: unknown): Failure {
  const reason = codeOf(error) === 'ECONNREFUSED' ? 'nothing is listening there' : messageOf(error).trim();
  return new Failure('unavailable', `Cannot reach ${url}: ${reason}.`);
}

export function notTheApi(url: string, status: number): Failure {
  return new Failure('unavailable', `${url} answered ${status}, but not as Tenantry's API port does.`);
}
