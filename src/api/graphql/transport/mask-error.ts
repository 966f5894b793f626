import { GraphQLError } from 'graphql';
import { maskError as maskUnexpected } from 'graphql-yoga';
import type { Logger } from 'pino';
import { asRefusal } from '../../../cluster/refusals.ts';
import { AuthError } from '../../auth/auth-error.ts';

/** What a caller is told of an error that is no fault of ours. */
function deliberate(error: unknown): { message: string; code: string | undefined } | undefined {
  if (error instanceof AuthError) return error;
  const refused = asRefusal(error);
  return refused && { message: refused.message, code: refused.code };
}

export function logIfFault(log: Logger, error: Error & { originalError?: Error | undefined }): void {
  const err = error.originalError ?? error;
  if (!(err instanceof GraphQLError) && !deliberate(err)) log.error({ err }, 'a GraphQL operation failed');
}

/** A refusal outside a mutation's payload becomes a top-level error with its code. Faults are hidden. */
export function maskError(error: unknown, message: string): Error {
  const located = error instanceof GraphQLError ? error : undefined;
  const told = deliberate(located?.originalError ?? error);
  if (!told) return maskUnexpected(error, message, false);
  const { source, positions, path } = located ?? {};
  return new GraphQLError(told.message, { source, positions, path, extensions: { code: told.code } });
}
