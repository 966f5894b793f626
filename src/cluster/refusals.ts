import { diskTroubleOf } from '../lib/disk-trouble.ts';
import { Refusal, refusal, type UserErrorCode } from '../lib/refusal.ts';
import { ClusterError, type ClusterErrorReason } from './index.ts';
import { inUsersWords } from './quota-words.ts';

const codes: Record<ClusterErrorReason, UserErrorCode> = {
  NotFound: 'NOT_FOUND',
  AlreadyExists: 'ALREADY_EXISTS',
  Conflict: 'CONFLICT',
  Terminating: 'CONFLICT',
  Invalid: 'INVALID',
  QuotaExceeded: 'QUOTA_EXCEEDED',
  QuotaPending: 'NOT_READY',
  Forbidden: 'UNAVAILABLE',
  NotServed: 'UNAVAILABLE',
  Expired: 'UNAVAILABLE',
  Unavailable: 'UNAVAILABLE',
};

/** Its message, in the words that users know if it is about a quota. */
export function wordsOf({ reason, message }: ClusterError): string {
  return reason === 'QuotaExceeded' || reason === 'QuotaPending' ? inUsersWords(message) : message;
}

/** The error as a caller should hear it, unless it is a fault of ours. */
export function asRefusal(error: unknown): Refusal | undefined {
  if (error instanceof Refusal) return error;
  if (error instanceof ClusterError) return refusal(codes[error.reason], wordsOf(error));
  const trouble = diskTroubleOf(error);
  return trouble ? refusal('UNAVAILABLE', trouble) : undefined;
}

/** The cause, if it lies with a store or a disk that is out of order, and so may pass at any moment. */
export function outageBehind(error: unknown): string | undefined {
  if (error instanceof ClusterError && error.reason !== 'Unavailable') return undefined;
  const refused = asRefusal(error);
  return refused?.errors[0]?.code === 'UNAVAILABLE' ? refused.message : undefined;
}
