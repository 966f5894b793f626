import type { IncomingMessage, ServerResponse } from 'node:http';
import { type DocumentNode, GraphQLError } from 'graphql';
import { createYoga, type GraphiQLOptions, type Plugin, type YogaServerInstance } from 'graphql-yoga';
import type { Logger } from 'pino';
import { messageOf } from '../../../lib/errors.ts';
import { RecentMap } from '../../../lib/recent-map.ts';
import { AuthError } from '../../auth/auth-error.ts';
import type { Caller } from '../../auth/caller.ts';
import { decodeBody, withUtf8Escapes } from '../../request-text.ts';
import type { ApiDeps } from '../../services.ts';
import { authFailure, type Context, guardedServices } from '../context.ts';
import { schema } from '../schema/index.ts';
import { answerBudget } from './answer-budget.ts';
import { Compiler, useCompiledQueries } from './compiler.ts';
import { logIfFault, maskError } from './mask-error.ts';
import { useQueryLimits } from './query-limits.ts';
import { useSubscriptions } from './subscriptions.ts';

/** What a transport knows of a request before it is executed. */
export interface Admission {
  readonly authentication: Caller | AuthError;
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

/** Turns a stranger away before the body is read, let alone parsed. */
const useAuthentication: Plugin<object, Admission> = {
  onRequestParse({ serverContext: { authentication } }) {
    if (authentication instanceof AuthError) throw authFailure(authentication);
  },
};

/** Yoga's parsers take any bytes for UTF-8 and replace those that are not, so they are given text. */
const useStrictText: Plugin = {
  onRequestParse({ requestParser, setRequestParser, fetchAPI }) {
    if (!requestParser) return;
    setRequestParser(async (request) => {
      const { method, headers } = request;
      const { url, body } = await textOf(request).catch((error: unknown) => {
        if (error instanceof GraphQLError) throw error;
        throw new GraphQLError(messageOf(error), {
          extensions: { code: 'BAD_REQUEST', http: { status: 400 } },
        });
      });
      return requestParser(new fetchAPI.Request(url, { method, headers, body }));
    });
  },
};

async function textOf(request: Request): Promise<{ url: string; body?: string }> {
  const { url, method, headers } = request;
  if (method === 'GET') return { url: withUtf8Escapes(url, 'The URL') };
  const type = headers.get('content-type');
  const text = decodeBody(new Uint8Array(await request.arrayBuffer()), type);
  const isForm = type?.startsWith('application/x-www-form-urlencoded');
  return { url, body: isForm ? withUtf8Escapes(text, 'The body', type) : text };
}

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
      useAuthentication,
      useStrictText,
      useCompiledQueries(compiler),
      useQueryLimits(limits, allowances),
      useSubscriptions(log, deps, compiler),
    ],
    parserAndValidationCache: {
      documentCache: shortQueries<DocumentNode>(),
      errorCache: shortQueries<unknown>(),
    },
    context({ authentication: caller, request, req, res, closed }): Context {
      if (caller instanceof AuthError) throw authFailure(caller);
      return {
        caller,
        system,
        audit,
        spend: answerBudget(limits.maxAnswerBytes),
        connection: closed,
        headers: req?.headers,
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
    maxRequestBodySize: limits.maxRequestBytes,
    multipart: false,
    cors: false,
    landingPage: false,
    graphiql,
    // The bundled page works offline but costs 47 MB, so it is loaded on first use.
    renderGraphiQL: async (options) =>
      (await import('@graphql-yoga/render-graphiql')).renderGraphiQL(options),
  });
}
