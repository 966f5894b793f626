import type { UserErrorCode } from '../lib/refusal.ts';
import { WorkloadError } from '../workloads/index.ts';

/** How many calls and jobs of a tenant's functions may lead to one another, before that is taken for a loop. */
export const maxDepth = 16;

/** Every way in which a call can fail without an answer from its function. */
const failures = {
  'no-route': { status: 404, code: 'NOT_FOUND', summary: 'There is no such function.' },
  'wrong-method': { status: 405, code: 'INVALID', summary: 'The route does not allow this method.' },
  overloaded: {
    status: 429,
    code: 'RATE_LIMITED',
    summary: 'The function is at its limit of concurrent calls.',
  },
  'too-many-calls': {
    status: 429,
    code: 'RATE_LIMITED',
    summary: 'The tenant is at its limit of concurrent calls.',
  },
  'too-many-instances': {
    status: 429,
    code: 'RATE_LIMITED',
    summary: 'The limit of running instances is reached.',
  },
  'limit-rate': {
    status: 429,
    code: 'RATE_LIMITED',
    summary: 'The tenant is over its limit of requests per second.',
  },
  'limit-concurrency': {
    status: 429,
    code: 'RATE_LIMITED',
    summary: 'The tenant is at its limit of concurrent calls.',
  },
  'limit-month': {
    status: 429,
    code: 'QUOTA_EXCEEDED',
    summary: 'The tenant has reached its limit of calls for this month.',
  },
  unsupported: { status: 501, code: 'UNSUPPORTED', summary: 'This server cannot run the function.' },
  'load-failed': { status: 502, code: 'NOT_READY', summary: 'The function failed to load.' },
  broken: {
    status: 502,
    code: 'UNAVAILABLE',
    summary: 'The function ended or broke off without a valid answer.',
  },
  suspended: { status: 503, code: 'SUSPENDED', summary: 'The tenant is suspended.' },
  'not-ready': { status: 503, code: 'NOT_READY', summary: 'The function is not ready to run.' },
  unavailable: { status: 503, code: 'UNAVAILABLE', summary: 'No instance of the function could be started.' },
  timeout: { status: 504, code: 'UNAVAILABLE', summary: 'The function did not answer in time.' },
  loop: {
    status: 508,
    code: 'INVALID',
    summary: `A chain of calls and jobs has reached its limit of ${maxDepth}, and was cut off as a loop.`,
  },
  'loop-fills-function': {
    status: 508,
    code: 'INVALID',
    summary:
      'A loop of calls was cut off, because it holds all the places that the function has (maxInstances times requestsPerInstance).',
  },
  'loop-fills-tenant': {
    status: 508,
    code: 'INVALID',
    summary:
      "A loop of calls was cut off at the tenant's limit of concurrent calls (concurrentCalls, or else TENANTRY_CALLS_PER_TENANT).",
  },
} as const satisfies Record<string, { status: number; code: UserErrorCode; summary: string }>;

export type CallFailure = keyof typeof failures;

/** The message is for those who may read the function. Others get only the summary. */
export class CallError extends Error {
  readonly failure: CallFailure;
  readonly status: number;
  readonly code: UserErrorCode;
  readonly summary: string;
  /** Set for a 429. */
  readonly retryAfterSeconds: number | undefined;

  constructor(failure: CallFailure, detail?: string, retryAfterSeconds = 1) {
    const { status, code, summary } = failures[failure];
    super(detail ? `${summary} ${detail}` : summary);
    this.failure = failure;
    this.status = status;
    this.code = code;
    this.summary = summary;
    this.retryAfterSeconds = status === 429 ? retryAfterSeconds : undefined;
  }

  messageFor({ seesCauses }: { readonly seesCauses: boolean }): string {
    return seesCauses ? this.message : this.summary;
  }

  static fromStartFailure(error: Error): CallError {
    const byStage = {
      load: 'load-failed',
      start: 'unavailable',
      unsupported: 'unsupported',
      limit: 'too-many-instances',
    } as const;
    return new CallError(
      error instanceof WorkloadError ? byStage[error.stage] : 'unavailable',
      error.message,
    );
  }
}
