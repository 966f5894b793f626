// A request that asks for it becomes a job, and is answered as soon as that is stored. The headers are Fission's.
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { CallRequest } from '../calls/call.ts';
import type { Headers } from '../calls/headers.ts';
import { textOfHeader } from '../jobs/header-text.ts';
import { bodyTooLarge, type JobService } from '../jobs/job-service.ts';
import { jobSettingsOf, maxBodyBytes } from '../jobs/policy.ts';
import { bodyOf, sendJson, wantsWebSocket } from '../lib/http-listener.ts';
import type { Basics } from '../lib/index.ts';
import { quote, Refusal, refusal, type UserErrorCode } from '../lib/refusal.ts';

const modeHeader = 'x-fission-invoke-mode';

const statuses: Partial<Record<UserErrorCode, number>> = {
  NOT_FOUND: 404,
  TOO_LARGE: 413,
  QUOTA_EXCEEDED: 429,
  RATE_LIMITED: 429,
  SUSPENDED: 503,
  UNAVAILABLE: 503,
};
/** A call's body streams, but a job's is in memory until it is stored. */
const bytesArrivingPerTenant = 64 * maxBodyBytes;

export function asksForJob({ headers }: IncomingMessage): boolean {
  return headers[modeHeader] !== undefined && !/^(sync)?$/i.test(String(headers[modeHeader]));
}

export class Enqueuer {
  readonly #log: Basics['log'];
  readonly #jobs: JobService;
  /** By tenancy, the bytes of the bodies that are not yet stored. */
  readonly #arriving = new Map<string, number>();

  constructor({ log }: Basics, jobs: JobService) {
    this.#log = log;
    this.#jobs = jobs;
  }

  /** `more` is added to the headers of any answer. */
  async serve(
    call: Omit<CallRequest, 'body'>,
    { isPublic, isAsync }: { readonly isPublic: boolean; readonly isAsync: boolean },
    request: IncomingMessage,
    response: ServerResponse,
    more: Headers,
  ): Promise<void> {
    const { tenant, functionName, route, method, path, headers, approach, depth } = call;
    const requestId = headers['x-request-id'];
    const answer = (status: number, body: object, own?: Headers): void =>
      sendJson(response, status, body, { 'x-request-id': requestId, ...own, ...more });
    let held = 0;
    const hold = (bytes: number): number => {
      const total = (this.#arriving.get(tenant.tenancy) ?? 0) + bytes;
      if (total > 0) this.#arriving.set(tenant.tenancy, total);
      else this.#arriving.delete(tenant.tenancy);
      held += bytes;
      return total;
    };
    try {
      requireAskedRightly(request, isAsync);
      const { fn } = this.#jobs.targetOf(tenant, functionName);
      // Whoever made a route that only makes jobs has allowed them there, unless the function says otherwise.
      if (isPublic && !(jobSettingsOf(fn).allowPublic ?? isAsync))
        return answer(403, { error: 'The function takes no jobs on its public routes.', requestId });
      const chunks: Buffer[] = [];
      // Such a body never ends by itself when its caller leaves.
      const body = bodyOf(request);
      response.on('close', () => body?.destroy(refusal('INVALID', 'The caller has gone.')));
      for await (const chunk of body ?? []) {
        if (hold(chunk.length) > bytesArrivingPerTenant)
          throw refusal(
            'RATE_LIMITED',
            `The tenant has over ${bytesArrivingPerTenant} bytes of jobs arriving at once.`,
          );
        if (held > maxBodyBytes) throw bodyTooLarge();
        chunks.push(chunk);
      }
      const key = (request.headers['x-fission-dedup-key'] ?? request.headers['idempotency-key'])?.toString();
      const given = {
        method: call.sentMethod ?? method,
        path,
        headers,
        route,
        approach,
        body: Buffer.concat(chunks),
      };
      const { job } = await this.#jobs.enqueue(tenant, functionName, given, {
        key: key && textOfHeader(key),
        depth,
        isPublic: isPublic || undefined,
      });
      answer(202, { invocationId: job.id }, { 'x-fission-invocation-id': job.id });
    } catch (error) {
      if (!(error instanceof Refusal)) {
        this.#log.error({ err: error, requestId }, 'a job could not be stored');
        return answer(500, { error: 'The job could not be stored.', requestId });
      }
      const status = statuses[error.code] ?? 400;
      answer(
        status,
        { error: error.message, requestId },
        status === 429 ? { 'retry-after': '1' } : undefined,
      );
    } finally {
      hold(-held);
    }
  }
}

function requireAskedRightly(request: IncomingMessage, isAsyncRoute: boolean): void {
  const mode = String(request.headers[modeHeader]);
  // A typo must not turn a job into a call that is tried only once.
  if (!isAsyncRoute && mode.toLowerCase() !== 'async')
    throw refusal('INVALID', `X-Fission-Invoke-Mode must be async or sync, not ${quote(mode)}.`);
  if (wantsWebSocket(request)) throw refusal('INVALID', 'A WebSocket cannot be a job.');
  if (Number(request.headers['content-length']) > maxBodyBytes) throw bodyTooLarge();
}
