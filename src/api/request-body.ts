// The one way in which a request's body gets into memory, for GraphQL and the console API alike.
import type { IncomingMessage } from 'node:http';
import type { ValueLimit } from '../lib/json-reader.ts';
import { refusal } from '../lib/refusal.ts';
import { sliceLength } from '../lib/slices.ts';
import type { ApiLimits, BodyLimit } from './limits.ts';
import { bodyDecoder } from './request-text.ts';
import type { ParkedBody } from './sharing/parked-body.ts';
import type { Share } from './sharing/share.ts';

/** What a message has beside its variables, such as its query. */
const valuesInEnvelope = 16;

export function valueLimit({ maxQueryTokens }: ApiLimits): ValueLimit {
  const most = 10 * maxQueryTokens;
  const message = `The request is over the limit of ${most} values (ten times TENANTRY_MAX_QUERY_TOKENS).`;
  return { most: most + valuesInEnvelope, exceeded: () => refusal('TOO_LARGE', message) };
}

/** Receives the whole body, waits until there is room for it, and then gives its text in pieces. */
export async function* bodyText(
  request: IncomingMessage,
  share: Share,
  limit: BodyLimit,
): AsyncGenerator<string> {
  if (Number(request.headers['content-length']) > limit.maxBytes) throw limit.tooLarge();
  const body = share.park();
  try {
    await receive(request, body, share, limit);
    await body.reserve(share.request, body.length);
    const decode = bodyDecoder(request.headers['content-type']);
    for await (const slice of body.slices()) {
      await share.pacer.pause();
      yield decode(slice);
    }
    yield decode();
  } finally {
    await body.discard();
  }
}

async function receive(
  request: IncomingMessage,
  body: ParkedBody,
  share: Share,
  limit: BodyLimit,
): Promise<void> {
  try {
    for await (const chunk of request.iterator({ destroyOnReturn: false })) {
      if (body.length + chunk.length > limit.maxBytes) throw limit.tooLarge();
      await body.add(chunk);
      if (body.length > sliceLength) await share.afterReceiving(chunk.length);
    }
  } catch (error) {
    throw request.readableAborted ? refusal('INVALID', 'The request was cut off.') : error;
  } finally {
    limit.onRead?.(body.length);
    // The rest of a refused body is read and dropped, so that the client can hear the answer.
    request.resume();
  }
}
