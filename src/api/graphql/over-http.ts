import type { IncomingMessage, ServerResponse } from 'node:http';
import { createYoga, type GraphiQLOptions, type Plugin, type YogaServerInstance } from 'graphql-yoga';
import type { Logger } from 'pino';
import { asRefusal } from '../../cluster/refusals.ts';
import { AuthError } from '../auth/authenticator.ts';
import type { Caller } from '../auth/caller.ts';
import type { Services, SystemInfo } from '../services.ts';
import { authFailure, type Context, guardedServices } from './context.ts';
import { maskError } from './mask-error.ts';
import { buildSchema } from './schema.ts';

/** What a transport knows of a request before it is executed. */
export interface Admission {
  readonly authentication: Caller | AuthError;
  /** Aborts when a WebSocket closes. An HTTP request has a signal of its own. */
  readonly closed?: AbortSignal;
  readonly req?: IncomingMessage;
  readonly res?: ServerResponse;
}

export type Yoga = YogaServerInstance<Admission, Context>;

export interface YogaParts {
  readonly log: Logger;
  readonly services: Services;
  readonly system: SystemInfo;
  readonly maxRequestBytes: number;
}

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

/** Serves HTTP and server-sent events. WebSockets run their operations through the same instance. */
export function createGraphql({ log, services, system, maxRequestBytes }: YogaParts): Yoga {
  return createYoga<Admission, Context>({
    schema: buildSchema(),
    plugins: [useAuthentication],
    context({ authentication: caller, request, closed }): Context {
      if (caller instanceof AuthError) throw authFailure(caller);
      return {
        caller,
        system,
        services: guardedServices(services, system, caller),
        signal: () => closed ?? request?.signal,
      };
    },
    maskedErrors: { maskError },
    logging: {
      debug() {},
      info() {},
      warn: (message: unknown) => log.warn(String(message)),
      error(error: Error & { originalError?: Error }) {
        const err = error.originalError ?? error;
        if (!asRefusal(err)) log.error({ err }, 'a GraphQL operation failed');
      },
    },
    maxRequestBodySize: maxRequestBytes,
    multipart: false,
    cors: false,
    landingPage: false,
    graphiql,
    // The bundled page works offline but costs 47 MB, so it is loaded on first use.
    renderGraphiQL: async (options) =>
      (await import('@graphql-yoga/render-graphiql')).renderGraphiQL(options),
  });
}
