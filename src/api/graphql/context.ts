import { GraphQLError } from 'graphql';
import { refusal } from '../../lib/refusal.ts';
import type { AuthError } from '../auth/authenticator.ts';
import type { Caller } from '../auth/caller.ts';
import type { Services, SystemInfo } from '../services.ts';

export interface Context {
  readonly caller: Caller;
  readonly system: SystemInfo;
  /** Refuses until the server has started, when an empty answer would be a wrong one. */
  readonly services: () => Services;
  /** Aborts when the caller has gone. */
  readonly signal: () => AbortSignal | undefined;
}

export function guardedServices(
  services: Services,
  { readiness }: SystemInfo,
  caller: Caller,
): () => Services {
  return () => {
    if (readiness.started) return services;
    throw refusal(
      'UNAVAILABLE',
      ['The server is not ready.', ...(caller.admin ? readiness.problems : [])].join(' '),
    );
  };
}

export function authFailure({ message, code, status }: AuthError): GraphQLError {
  const headers: Record<string, string> = status === 401 ? { 'www-authenticate': 'Bearer' } : {};
  return new GraphQLError(message, { extensions: { code, http: { status, headers } } });
}
