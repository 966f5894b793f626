// Everything that is served on the API port and the operator port. A handler authenticates its caller,
// calls a service or reads a view, and shapes the answer.
//
// GraphQL and the console API share one identity, one set of limits and one audit log. Nothing here reads
// a cache or an annotation, and a caller sees only its own tenant unless it is an admin.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { type HttpHandlers, pathOf, sendJson } from '../lib/http-listener.ts';
import type { Basics } from '../lib/index.ts';
import { type Audience, proxyByRoute } from '../router/proxy.ts';
import type { Scope } from '../tenants/tokens.ts';
import { serveSignedArchives } from './archive-transfer.ts';
import { AuthError } from './auth/auth-error.ts';
import { type Caller, letIn, mayCall, maySee, seesCauses } from './auth/caller.ts';
import { isConsolePath, serveConsole } from './console/serve.ts';
import { dashboardFiles, isDashboardPath, wantsPage } from './dashboard-files.ts';
import { createGraphql } from './graphql/transport/over-http.ts';
import { serveWebSockets } from './graphql/transport/over-websocket.ts';
import { answeringRefusals } from './refusal-answers.ts';
import type { ApiDeps } from './services.ts';
import { serveExport, serveImport } from './transfer-routes.ts';
import { serveUpload } from './upload-route.ts';

type Handler = (request: IncomingMessage, response: ServerResponse) => void | Promise<void>;

/** The API port: GraphQL, the console API, files, calls below `/fn/`, signed archives and health checks. */
export function apiPort(basics: Basics, deps: ApiDeps, basePath: string): HttpHandlers {
  const { services, authenticator, allowances, commons } = deps;
  const { readiness } = deps.system;
  const yoga = createGraphql(basics.log, deps);
  const upgrade = serveWebSockets(basics, deps, yoga);

  const admit = async ({ headers }: IncomingMessage): Promise<Caller | AuthError> =>
    allowances.admit(await authenticator.authenticate(headers));

  const graphql: Handler = async (req, res) => {
    const caller = await authenticator.authenticate(req.headers);
    const admitted = allowances.admit(caller);
    // All callers ask for a query at one URL, and a cache on the way may not know that a token tells them apart.
    if (req.method === 'GET') res.setHeader('cache-control', 'no-store');
    await commons.serve(caller, res, (share) => yoga(req, res, { authentication: admitted, share }));
  };

  const onceStarted =
    (handler: Handler): Handler =>
    (request, response) =>
      readiness.started
        ? handler(request, response)
        : sendJson(response, 503, { error: 'The server is not ready.' });

  const fileRoute =
    (serve: typeof serveUpload, scope?: Scope): Handler =>
    (request, response) =>
      answeringRefusals(response, async () => {
        const caller = await admit(request);
        if (caller instanceof AuthError) throw caller;
        if (scope) letIn(caller, scope);
        const post: Handler = () =>
          request.method === 'POST'
            ? serve(deps, caller, request, response)
            : sendJson(response, 405, { error: 'Use POST.' }, { allow: 'POST' });
        await onceStarted(post)(request, response);
      });

  // Calls have limits of their own, and do not count toward the API's rate.
  const privateCall: Handler = (request, response) =>
    answeringRefusals(response, async () => {
      const caller = letIn(await authenticator.authenticate(request.headers), 'CALL');
      const audience: Audience = {
        authenticated: true,
        seesCauses: seesCauses(caller),
        mayUse: (_route, tenant) => maySee(caller, tenant),
        mayCall: (name) => mayCall(caller, name),
        basePath,
        portPath: '/fn',
      };
      const url = (request.url ?? '').slice('/fn'.length);
      await onceStarted(() => proxyByRoute(services, audience, url, request, response))(request, response);
    });

  const archive = onceStarted((request, response) => serveSignedArchives(services, request, response));

  const exact = new Map<string, Handler>([
    ['/graphql', graphql],
    ['/uploads', fileRoute(serveUpload, 'MANAGE')],
    // These check the caller's rights themselves, so that a refusal is audited.
    ['/export', fileRoute(serveExport)],
    ['/import', fileRoute(serveImport)],
    ['/healthz', (_request, response) => sendJson(response, 200, { ok: true })],
    [
      '/readyz',
      (_request, response) =>
        sendJson(response, readiness.ready ? 200 : 503, {
          ok: readiness.ready,
          problems: readiness.problems,
        }),
    ],
  ]);
  const dashboard = dashboardFiles();

  return {
    request(request, response) {
      const path = pathOf(request.url ?? '/');
      if (isConsolePath(path)) return serveConsole(deps, request, response);
      const handler = path.startsWith('/fn/')
        ? privateCall
        : path.startsWith('/archives/')
          ? archive
          : isDashboardPath(path)
            ? dashboard
            : exact.get(path);
      if (handler) return handler(request, response);
      return wantsPage(request)
        ? dashboard(request, response)
        : sendJson(response, 404, { error: 'There is nothing at this path.' });
    },
    upgrade(request, socket, head) {
      const ours = pathOf(request.url ?? '/') === '/graphql';
      if (ours) upgrade(request, socket, head);
      return ours;
    },
  };
}
