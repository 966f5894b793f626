import { Refusal, refusal, type UserErrorCode } from '../lib/refusal.ts';
import { ClusterError, type ClusterErrorReason } from './cluster.ts';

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

/** The error as a caller should hear it, unless it is a fault of ours. */
export function asRefusal(error: unknown): Refusal | undefined {
  if (error instanceof Refusal) return error;
  return error instanceof ClusterError ? refusal(codes[error.reason], error.message) : undefined;
}
