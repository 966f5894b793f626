import type { IncomingMessage } from 'node:http';
import { JsonReader, type ValueLimit } from '../../lib/json-reader.ts';
import { refusal } from '../../lib/refusal.ts';
import type { BodyLimit } from '../limits.ts';
import { isMultipart } from '../multipart.ts';
import { bodyText } from '../request-body.ts';
import type { Share } from '../sharing/share.ts';

export interface JsonBody {
  /** Undefined if there was no body, or if it was only checked. */
  readonly value: unknown;
  /** In UTF-8, if it was only checked. */
  readonly bytes: readonly Buffer[];
}

/**
 * Reads JSON whatever the Content-Type says, since `curl -d` calls everything a form. With no limit on its
 * values it is only checked, and kept as it is.
 */
export async function readJson(
  request: IncomingMessage,
  share: Share,
  limit: BodyLimit,
  values: ValueLimit | undefined,
): Promise<JsonBody> {
  if (isMultipart(request)) throw refusal('INVALID', 'Send JSON here, not a multipart form.');
  const bytes: Buffer[] = [];
  let start = '';
  async function* pieces(): AsyncGenerator<string> {
    for await (const piece of bodyText(request, share, limit)) {
      start ||= piece.slice(0, 100);
      if (!values) bytes.push(Buffer.from(piece));
      yield piece;
    }
  }
  const reader = new JsonReader(share.pacer, values);
  try {
    const hasValue = await reader.read(pieces());
    return { value: reader.value, bytes: hasValue ? bytes : [] };
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw refusal('INVALID', `The body is not JSON: ${likelyCause(start) ?? error.message}.`);
  }
}

function likelyCause(text: string): string | undefined {
  if (/^\w+=/.test(text)) return 'it looks like form fields. Send an object, such as {"name": "hello"}';
  if (text.startsWith("'")) return 'it starts with a single quote, which the shell has left in';
  return undefined;
}
