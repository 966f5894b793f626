import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Basics } from '../lib/basics.ts';
import { type HttpHandlers, pathOf, sendJson } from '../lib/http-listener.ts';
import { proxyByRoute } from '../router/proxy.ts';
import { serveSignedArchives } from './archive-transfer.ts';
import { AuthError, type Authenticator, tokenOf } from './auth/authenticator.ts';
import { type Caller, maySee } from './auth/caller.ts';
import { createGraphql } from './graphql/over-http.ts';
import { serveWebSockets } from './graphql/over-websocket.ts';
import type { Services, SystemInfo } from './services.ts';
import { serveUpload } from './upload-route.ts';

export interface ApiParts {
  readonly services: Services;
  readonly system: SystemInfo;
  readonly authenticator: Authenticator;
  readonly maxRequestBytes: number;
}

type Handler = (request: IncomingMessage, response: ServerResponse) => void | Promise<void>;
type CallerHandler = (caller: Caller, ...exchange: Parameters<Handler>) => void | Promise<void>;

/** The API port: GraphQL, uploads, private calls below `/fn/`, signed archive transfers and health checks. */
export function apiPort({ clock, log }: Basics, parts: ApiParts): HttpHandlers {
  const { services, authenticator } = parts;
  const { readiness } = parts.system;
  const yoga = createGraphql({ ...parts, log });
  const upgrade = serveWebSockets({ ...parts, clock, log, yoga, stopping: readiness.stopping });

  const graphql: Handler = async (req, res) => {
    const authentication = await authenticator.authenticate(tokenOf(req.headers));
    await yoga(req, res, { authentication });
  };

  const onceStarted =
    (handler: Handler): Handler =>
    (request, response) =>
      readiness.started
        ? handler(request, response)
        : sendJson(response, 503, { error: 'The server is not ready.' });

  const signedIn =
    (handler: CallerHandler): Handler =>
    async (request, response) => {
      const caller = await authenticator.authenticate(tokenOf(request.headers));
      if (caller instanceof AuthError) return sendJson(response, caller.status, { error: caller.message });
      await onceStarted(() => handler(caller, request, response))(request, response);
    };

  const privateCall = signedIn((caller, request, response) => {
    const url = (request.url ?? '').slice('/fn'.length);
    proxyByRoute(
      services,
      { authenticated: true, mayUse: (_route, tenant) => maySee(caller, tenant) },
      url,
      request,
      response,
    );
  });

  const archive = onceStarted((request, response) => serveSignedArchives(services, request, response));

  const exact = new Map<string, Handler>([
    ['/graphql', graphql],
    ['/uploads', signedIn((caller, request, response) => serveUpload(services, caller, request, response))],
    ['/healthz', (_request, response) => sendJson(response, 200, { ok: true })],
    [
      '/readyz',
      (_request, response) =>
        sendJson(response, readiness.ready ? 200 : 503, {
          ok: readiness.ready,
          problems: readiness.problems,
        }),
    ],
    ['/', (_request, response) => void response.writeHead(302, { location: 'graphql' }).end()],
  ]);

  return {
    request(request, response) {
      const path = pathOf(request.url ?? '/');
      const handler = path.startsWith('/fn/')
        ? privateCall
        : path.startsWith('/archives/')
          ? archive
          : exact.get(path);
      return handler
        ? handler(request, response)
        : sendJson(response, 404, { error: 'There is nothing at this path.' });
    },
    upgrade(request, socket, head) {
      const ours = pathOf(request.url ?? '/') === '/graphql';
      if (ours) upgrade(request, socket, head);
      return ours;
    },
  };
}
