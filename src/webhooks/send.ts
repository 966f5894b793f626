// One signed request to an endpoint.
import { unescape as percentDecoded } from 'node:querystring';
import { type Dispatcher, request } from 'undici';
import type { JobAnswer } from '../history/queue/job.ts';
import type { Clock } from '../lib/clock.ts';
import { messageOf } from '../lib/errors.ts';
import { signedHeaders } from '../lib/signed-headers.ts';
import { formerSecretsAt, type Webhook } from './webhook.ts';

export interface Sent {
  readonly kind: 'sent';
  /** Missing if the endpoint has taken it. */
  readonly error?: string | undefined;
  readonly answer?: JobAnswer;
  readonly retryAfter?: unknown;
}

const timeoutMs = 15_000;
export const keptAnswerBytes = 1024;

/** Rejects only if the signal aborts. */
export async function send(
  { clock, agent }: { readonly clock: Clock; readonly agent: Dispatcher },
  webhook: Webhook,
  { id, body }: { readonly id: string; readonly body: string },
  signal: AbortSignal,
): Promise<Sent> {
  const sentAt = clock.now();
  const secrets = [webhook, ...formerSecretsAt(webhook, sentAt)].map(({ secret }) => secret);
  const { origin, pathname, search, username, password } = new URL(webhook.url);
  const login = Buffer.from(`${percentDecoded(username)}:${percentDecoded(password)}`).toString('base64');
  const timeout = new AbortController();
  const cancelTimeout = clock.after(timeoutMs, () => timeout.abort());
  try {
    const response = await request(origin + pathname + search, {
      dispatcher: agent,
      method: 'POST',
      headers: {
        ...signedHeaders({ id, sentAt, body }, secrets),
        'user-agent': 'Tenantry',
        authorization: username || password ? `Basic ${login}` : undefined,
      },
      body,
      signal: AbortSignal.any([signal, timeout.signal]),
    });
    const { statusCode: status, headers } = response;
    const kept = await beginningOf(response.body);
    const answer = { status, headers: {}, body: kept, size: kept.length };
    return { kind: 'sent', error: errorOf(status), answer, retryAfter: headers['retry-after'] };
  } catch (error) {
    signal.throwIfAborted();
    return {
      kind: 'sent',
      error: timeout.signal.aborted
        ? `The endpoint did not answer within ${timeoutMs / 1000} s.`
        : `The request failed: ${messageOf(error).trim().slice(0, 300)}.`,
    };
  } finally {
    cancelTimeout();
  }
}

function errorOf(status: number): string | undefined {
  if (status >= 200 && status < 300) return undefined;
  const isRedirect = status >= 300 && status < 400;
  return `The endpoint answered ${status}.${isRedirect ? ' Redirects are not followed.' : ''}`;
}

/** The status has said all that counts, so a body that breaks off or never ends is no failure. */
async function beginningOf(body: AsyncIterable<Buffer>): Promise<Buffer> {
  let kept = Buffer.alloc(0);
  try {
    for await (const chunk of body) {
      kept = Buffer.concat([kept, chunk.subarray(0, keptAnswerBytes - kept.length)]);
      if (kept.length === keptAnswerBytes) break;
    }
    return kept;
  } catch {
    return kept;
  }
}
