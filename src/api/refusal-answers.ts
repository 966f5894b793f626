import type { ServerResponse } from 'node:http';
import { asRefusal } from '../cluster/refusals.ts';
import { sendJson } from '../lib/http-listener.ts';
import type { UserErrorCode } from '../lib/refusal.ts';
import { AuthError } from './auth/auth-error.ts';

const statuses: Record<UserErrorCode, number> = {
  INVALID: 400,
  SUSPENDED: 403,
  NOT_FOUND: 404,
  ALREADY_EXISTS: 409,
  CONFLICT: 409,
  TOO_LARGE: 413,
  QUOTA_EXCEEDED: 429,
  RATE_LIMITED: 429,
  UNSUPPORTED: 501,
  LOAD_FAILED: 400,
  NOT_READY: 503,
  UNAVAILABLE: 503,
};

export type RefusalStatuses = Partial<typeof statuses>;

/** For the routes outside GraphQL: a refusal becomes a status and `{error}`. */
export async function answeringRefusals(
  response: ServerResponse,
  work: () => Promise<void>,
  ownStatuses: RefusalStatuses = {},
): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (error instanceof AuthError)
      return sendJson(response, error.status, { error: error.message }, error.headers);
    const refused = asRefusal(error);
    if (!refused) throw error;
    const code = refused.code;
    const seconds = refused.errors[0]?.retryAfterSeconds;
    const headers = seconds === undefined ? undefined : { 'retry-after': String(seconds) };
    sendJson(response, ownStatuses[code] ?? statuses[code], { error: refused.message }, headers);
  }
}
