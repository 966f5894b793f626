// One call for a job, and what its outcome means.
import type { Headers } from '../calls/headers.ts';
import type { Invoker } from '../calls/index.ts';
import type { CallFailure } from '../executor/call-error.ts';
import { type CutShort, latestOf } from '../history/queue/attempts.ts';
import type { Job, JobAnswer, JobRequest } from '../history/queue/job.ts';
import type { Tenant } from '../tenants/record.ts';
import { withoutFunctionTokens } from '../workloads/function-access.ts';
import { withoutCredentials } from './credentials.ts';

export const keptAnswerBytes = 16 * 1024;

/** One that got no instance is `unsent`. */
export type Outcome =
  | CutShort
  | {
      readonly kind: 'succeeded' | 'failed' | 'rejected';
      readonly status: number;
      readonly error?: string;
      readonly answer?: JobAnswer;
      readonly retryAfter?: Headers[string];
    };

const beforeAnInstance: ReadonlySet<CallFailure> = new Set<CallFailure>([
  'no-route',
  'overloaded',
  'too-many-calls',
  'too-many-instances',
  'limit-rate',
  'limit-concurrency',
  'limit-month',
  'suspended',
  'not-ready',
  'unavailable',
]);

/** Rejects if the signal aborts. */
export async function attempt(
  invoker: Invoker,
  tenant: Tenant,
  job: Job,
  { method, path, headers: stored, body, route, approach }: JobRequest,
  signal: AbortSignal,
): Promise<Outcome> {
  const { id, functionName, depth } = job;
  const headers = {
    ...stored,
    'x-request-id': latestOf(job)?.requestId,
    'x-fission-invocation-id': id,
    'x-fission-invocation-attempt': String(latestOf(job)?.number),
    'x-fission-invocation-depth': String(depth),
  };
  const request = { tenant, functionName, route, method, path, headers, approach, depth };
  const kept: Buffer[] = [];
  let size = 0;
  const take = (chunk: Buffer): undefined => {
    // A copy, since a slice would hold on to all that was read with it.
    if (size < keptAnswerBytes) kept.push(Buffer.from(chunk.subarray(0, keptAnswerBytes - size)));
    size += chunk.length;
  };
  const completion = await invoker.complete(
    { ...request, body: body.length > 0 ? body : null },
    signal,
    take,
  );
  const { status, error } = completion;
  if (error && beforeAnInstance.has(error.failure)) return { kind: 'unsent' };
  if (error) return { kind: 'failed', status, error: error.message.slice(0, 500) };
  const answer = {
    status,
    headers: withoutCredentials(completion.headers).headers,
    body: Buffer.from(withoutFunctionTokens(Buffer.concat(kept).toString('latin1')), 'latin1'),
    size,
  };
  const kind = kindOf(status);
  if (kind === 'succeeded') return { kind, status, answer };
  const retryAfter = completion.headers['retry-after'];
  return { kind, status, answer, retryAfter, error: `The function answered ${status}.` };
}

function kindOf(status: number): 'succeeded' | 'failed' | 'rejected' {
  if (status >= 500 || status === 408 || status === 429) return 'failed';
  // These redirects say that the work was not done here. A 302 or 303 usually follows work that was.
  return status >= 400 || [301, 307, 308].includes(status) ? 'rejected' : 'succeeded';
}
