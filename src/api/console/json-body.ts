import type { IncomingMessage } from 'node:http';
import { messageOf } from '../../lib/errors.ts';
import { refusal } from '../../lib/refusal.ts';
import { isMultipart } from '../multipart.ts';
import { decodeBody } from '../request-text.ts';

export interface JsonBody {
  readonly text: string;
  /** Undefined if there was no body. */
  readonly value: unknown;
}

/** Reads JSON whatever the Content-Type says, since `curl -d` calls everything a form. */
export async function readJson(
  request: IncomingMessage,
  maxBytes: number,
  tooLarge: Error,
): Promise<JsonBody> {
  if (isMultipart(request)) throw refusal('INVALID', 'Send JSON here, not a multipart form.');
  const text = decodeBody(await readBytes(request, maxBytes, tooLarge), request.headers['content-type']);
  if (text.trim() === '') return { text: '', value: undefined };
  try {
    return { text, value: JSON.parse(text) };
  } catch (error) {
    throw refusal('INVALID', `The body is not JSON: ${likelyCause(text) ?? messageOf(error)}.`);
  }
}

async function readBytes(request: IncomingMessage, maxBytes: number, tooLarge: Error): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of request.iterator({ destroyOnReturn: false })) {
      bytes += chunk.length;
      if (bytes > maxBytes) throw tooLarge;
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  } catch (error) {
    throw error === tooLarge ? error : refusal('INVALID', 'The request was cut off.');
  } finally {
    // The rest of a refused body is read and dropped, so that the client can hear the answer.
    request.resume();
  }
}

function likelyCause(text: string): string | undefined {
  if (/^\w+=/.test(text)) return 'it looks like form fields. Send an object, such as {"name": "hello"}';
  if (text.startsWith("'")) return 'it starts with a single quote, which the shell has left in';
  return undefined;
}
