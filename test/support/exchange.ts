import { once } from 'node:events';
import { type IncomingMessage, type RequestOptions, request } from 'node:http';
import { text } from 'node:stream/consumers';

/** One request with nothing added or followed, which may name any `Host` and come from any loopback address. */
export async function exchange(url: string, options: RequestOptions = {}, body?: string) {
  const [response]: IncomingMessage[] = await once(request(url, options).end(body), 'response');
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}
