import type { ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { jsonHeaders, sendJson } from '../../lib/http-listener.ts';
import { jsonPieces } from '../../lib/json-pieces.ts';
import { smallAmount } from '../sharing/budget.ts';
import type { Share } from '../sharing/share.ts';

/** A long answer is measured, counted against the request's share, and then sent a piece at a time. */
export async function sendAnswer(
  response: ServerResponse,
  { pacer, answer }: Share,
  status: number,
  body: object,
): Promise<void> {
  let bytes = 0;
  for await (const piece of jsonPieces(body, pacer)) bytes += Buffer.byteLength(piece);
  if (bytes <= smallAmount) return sendJson(response, status, body);
  await answer.take(bytes);
  response.writeHead(status, { ...jsonHeaders, 'content-length': bytes });
  // The only failure that the peer does not see for itself is its own leaving.
  await pipeline(jsonPieces(body, pacer), response).catch(() => {});
}
