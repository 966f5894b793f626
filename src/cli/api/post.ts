import type { IncomingMessage } from 'node:http';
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

/** Not `fetch`, which is slow to load, follows redirects and gives up on a call after five minutes. */
export async function post(
  { url, token }: Connection,
  path: string,
  contentType: string,
  body: Buffer,
): Promise<Answer> {
  const { request } = await (url.startsWith('https:') ? import('node:https') : import('node:http'));
  const headers = {
    // Node.js sends a header's characters as Latin-1, and the server reads a token as UTF-8.
    authorization: `Bearer ${Buffer.from(token).toString('latin1')}`,
    'content-type': contentType,
    accept: 'application/json',
  };
  const exchange = async (): Promise<[number, string]> => {
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const sent = request(
        url + path,
        { method: 'POST', headers, timeout: connectMs, agent: false },
        resolve,
      );
      sent.on('timeout', () => sent.socket?.connecting && sent.destroy(new Error('it does not answer')));
      sent.on('error', reject).end(body);
    });
    return [response.statusCode ?? 0, await text(response)];
  };
  const [status, answer] = await exchange().catch((error: unknown) => {
    const reason = codeOf(error) === 'ECONNREFUSED' ? 'nothing is listening there' : messageOf(error).trim();
    throw new Failure('unavailable', `Cannot reach ${url}: ${reason}.`);
  });
  const parsed = parseJson(answer);
  if (!isRecord(parsed)) throw notTheApi(url, status);
  return { status, body: parsed };
}

export function notTheApi(url: string, status: number): Failure {
  return new Failure('unavailable', `${url} answered ${status}, but not as Tenantry's API port does.`);
}
