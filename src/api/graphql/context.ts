import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import { GraphQLError } from 'graphql';
import { refusal } from '../../lib/refusal.ts';
import type { Audit } from '../audit.ts';
import type { AuthError } from '../auth/auth-error.ts';
import type { Caller } from '../auth/caller.ts';
import type { Services, SystemInfo } from '../services.ts';
import type { Share } from '../sharing/share.ts';
import type { AnswerBudget } from './transport/answer-budget.ts';
import type { ExecutionSteps } from './transport/execution-steps.ts';

export interface Context {
  readonly caller: Caller;
  readonly system: SystemInfo;
  readonly audit: Audit;
  readonly share: Share;
  readonly answer: AnswerBudget;
  readonly maxTextLength: number;
  /** Set before a costly operation begins. */
  steps?: ExecutionSteps;
  /** The same for all operations on one WebSocket. */
  readonly connection: object | undefined;
  /** Of the HTTP request. An operation on a WebSocket has only those that tell where it came from. */
  readonly headers: IncomingHttpHeaders | undefined;
  /** Missing on a WebSocket. */
  readonly response: ServerResponse | undefined;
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

export function authFailure({ message, code, status, headers }: AuthError): GraphQLError {
  return new GraphQLError(message, { extensions: { code, http: { status, headers } } });
}
