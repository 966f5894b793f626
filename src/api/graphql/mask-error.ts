import { GraphQLError } from 'graphql';
import { maskError as maskUnexpected } from 'graphql-yoga';
import { asRefusal } from '../../cluster/refusals.ts';

/** A refusal outside a mutation's payload becomes a top-level error with its code. Faults are hidden. */
export function maskError(error: unknown, message: string): Error {
  const located = error instanceof GraphQLError ? error : undefined;
  const refused = asRefusal(located?.originalError ?? error);
  if (!refused) return maskUnexpected(error, message, false);
  const { nodes, path } = located ?? {};
  return new GraphQLError(refused.message, { nodes, path, extensions: { code: refused.errors[0]?.code } });
}
