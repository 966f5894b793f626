import { GraphQLError } from 'graphql';
import { maskError as maskUnexpected } from 'graphql-yoga';
import type { Logger } from 'pino';
import { asRefusal } from '../../cluster/refusals.ts';
import { AuthError } from '../auth/auth-error.ts';

/** What a caller is told of an error that is no fault of ours. */
function deliberate(error: unknown): { message: string; code: string | undefined } | undefined {
  if (error instanceof AuthError) return error;
  const refused = asRefusal(error);
  return refused && { message: refused.message, code: refused.errors[0]?.code };
}

export function logIfFault(log: Logger, error: Error & { originalError?: Error | undefined }): void {
  const err = error.originalError ?? error;
  if (!(err instanceof GraphQLError) && !deliberate(err)) log.error({ err }, 'a GraphQL operation failed');
}

/** A refusal outside a mutation's payload becomes a top-level error with its code. Faults are hidden. */
export function maskError(error: unknown, message: string): Error {
  const located = error instanceof GraphQLError ? error : undefined;
  const told = deliberate(located?.originalError ?? error);
  const masked = told
    ? new GraphQLError(told.message, { path: located?.path, extensions: { code: told.code } })
    : maskUnexpected(error, message, false);
  // A compiled operation's errors have locations, but not the nodes from which a new error would take them.
  return masked === error ? masked : Object.assign(masked, { locations: located?.locations });
}
