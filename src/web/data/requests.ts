import type { DocumentTypeDecoration } from '@graphql-typed-document-node/core';
import type { UserProblemFragment } from '../generated/operations.ts';
import { refreshAll } from './cache.ts';
import { credential, endToken } from './credential.ts';
import { type GraphQLErrors, NoAnswer, Refusal, RequestError } from './errors.ts';

export type Operation<Result, Variables> = DocumentTypeDecoration<Result, Variables>;
type Payload = { userErrors: UserProblemFragment[] };

const signedOut = 'You were signed out.';

/** A header holds bytes, and the server reads a token's as UTF-8. */
export function authorizationHeader(token = credential.get().token): string {
  return `Bearer ${String.fromCharCode(...new TextEncoder().encode(token))}`;
}

/** The error to show. If it says that the token has ended, the token is forgotten too. */
export function failure(errors: GraphQLErrors, token = credential.get().token): RequestError {
  const error = new RequestError(errors);
  if (error.code === 'UNAUTHENTICATED') endToken(token, error.message);
  return error;
}

/** Over HTTP and not the socket, whose client would send a mutation again after a lost connection. */
export async function request<Result, Variables>(
  operation: Operation<Result, Variables>,
  variables: NoInfer<Variables>,
  otherToken?: string,
): Promise<Result> {
  const { token: ownToken, mark } = credential.get();
  const token = otherToken ?? ownToken;
  // A query can begin between a sign-out and the redrawing of the page.
  if (token === undefined) throw new NoAnswer(signedOut);
  const answer: { data?: Result; errors?: GraphQLErrors; error?: string } = await fetch('/graphql', {
    method: 'POST',
    headers: { authorization: authorizationHeader(token), 'content-type': 'application/json' },
    body: JSON.stringify({ query: String(operation), variables }),
  })
    .then((response) => response.json())
    .catch(() => Promise.reject(new NoAnswer()));
  // Whoever has signed in meanwhile must not see the answer, nor carry on from it.
  if (!otherToken && (credential.get().mark ?? mark) !== mark) throw new NoAnswer(signedOut);
  if (answer.data && !answer.errors) return answer.data;
  throw failure(answer.errors ?? [{ message: answer.error ?? 'The server gave no answer.' }], token);
}

const outcomeUnknown =
  'No answer came, so this may or may not have been done. Look at the page before you try again.';

/** Sends a mutation, and throws its user errors as a `Refusal`. When it ends, the page shows what came of it. */
export async function mutate<Result extends Record<string, Payload>, Input>(
  operation: Operation<Result, { input: Input }>,
  input: NoInfer<Input>,
): Promise<Result> {
  const result = await request(operation, { input })
    .catch((error: unknown) =>
      Promise.reject(error instanceof NoAnswer ? new NoAnswer(outcomeUnknown) : error),
    )
    .finally(refreshAll);
  const problems = Object.values(result).flatMap((field) => field.userErrors);
  if (problems.length > 0) throw new Refusal(problems);
  return result;
}
