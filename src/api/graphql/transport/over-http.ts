import type { IncomingMessage, ServerResponse } from 'node:http';
import type { DocumentNode } from 'graphql';
import { createYoga, type GraphiQLOptions, type YogaServerInstance } from 'graphql-yoga';
import type { Logger } from 'pino';
import { RecentMap } from '../../../lib/recent-map.ts';
import { AuthError } from '../../auth/auth-error.ts';
import type { Caller } from '../../auth/caller.ts';
import type { ApiDeps } from '../../services.ts';
import type { Share } from '../../sharing/share.ts';
import { authFailure, type Context, guardedServices } from '../context.ts';
import { schema } from '../schema/index.ts';
import { AnswerBudget } from './answer-budget.ts';
import { Compiler, useCompiledQueries } from './compiler.ts';
import { useAnswersInPieces } from './http-answers.ts';
import { useBoundedParams } from './http-params.ts';
import { logIfFault, maskError } from './mask-error.ts';
import { usePersistedQueries } from './persisted-queries.ts';
import { useQueryLimits } from './query-limits.ts';
import { useSubscriptions } from './subscriptions.ts';

/** What a transport knows of a request before it is executed. */
export interface Admission {
  readonly authentication: Caller | AuthError;
  readonly share: Share;
  /** Aborts when a WebSocket closes. An HTTP request has a signal of its own. */
  readonly closed?: AbortSignal;
  readonly req?: IncomingMessage;
  readonly res?: ServerResponse;
}

export type Yoga = YogaServerInstance<Admission, Context>;

const graphiql: GraphiQLOptions = {
  title: 'Tenantry API',
  headers: JSON.stringify({ Authorization: 'Bearer <token>' }, null, 2),
  defaultEditorToolsVisibility: 'headers',
  defaultQuery:
    '# Put your token in the Headers tab below.\n{\n  namespaces {\n    nodes { name phase }\n  }\n}\n',
};

/** A cache by the text of a query. One with code in it may be megabytes long, and never comes again. */
function shortQueries<T>(): Pick<RecentMap<string, T>, 'get' | 'set'> {
  const recent = new RecentMap<string, T>(500);
  return {
    get: (query) => recent.get(query),
    set: (query, value) => void (query.length <= 8192 && recent.set(query, value)),
  };
}

/** Serves HTTP and server-sent events. WebSockets run their operations through the same instance. */
export function createGraphql(log: Logger, deps: ApiDeps): Yoga {
  const { services, system, audit, limits, allowances } = deps;
  const compiler = new Compiler();
  return createYoga<Admission, Context>({
    schema,
    plugins: [
      useBoundedParams(deps),
      usePersistedQueries(),
      useAnswersInPieces(),
      useCompiledQueries(compiler),
      useQueryLimits(limits, allowances),
      useSubscriptions(log, deps, compiler),
    ],
    parserAndValidationCache: {
      documentCache: shortQueries<DocumentNode>(),
      errorCache: shortQueries<unknown>(),
    },
    context({ authentication: caller, share, request, req, res, closed }): Context {
      if (caller instanceof AuthError) throw authFailure(caller);
      return {
        caller,
        system,
        audit,
        share,
        answer: new AnswerBudget(limits.maxAnswerBytes, share),
        maxTextLength: limits.maxTextLength,
        connection: closed,
        headers: req?.headers ?? caller.forwarding,
        response: res,
        services: guardedServices(services, system, caller),
        signal: () => closed ?? request?.signal,
      };
    },
    maskedErrors: { maskError },
    logging: {
      debug() {},
      info() {},
      warn: (message: unknown) => log.warn(String(message)),
      error: (error: Error) => logIfFault(log, error),
    },
    maxRequestBodySize: false,
    multipart: false,
    cors: false,
    landingPage: false,
    graphiql,
    // The bundled page works offline but costs 47 MB, so it is loaded on first use.
    renderGraphiQL: async (options) =>
      (await import('@graphql-yoga/render-graphiql')).renderGraphiQL(options),
  });
}
