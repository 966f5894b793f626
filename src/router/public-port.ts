import type { IncomingMessage, ServerResponse } from 'node:http';
import { requestIdOf } from '../calls/headers.ts';
import { parseTarget } from '../calls/paths.ts';
import { CallError } from '../executor/call-error.ts';
import { type HttpHandlers, pathOf, sendJson } from '../lib/http-listener.ts';
import type { Readiness } from '../lib/readiness.ts';
import { routerPaths } from './index.ts';
import { type Audience, type ProxyDeps, type PublicOrigins, proxyByRoute, sendCallError } from './proxy.ts';
import { hostNameOf } from './tenant-hosts.ts';

/** The router port: public routes, and on shared hosts the health checks, which no route can shadow. */
export function publicPort(
  deps: ProxyDeps,
  origins: PublicOrigins,
  readiness: Readiness,
  isOwnToken: Audience['isOwnToken'],
): HttpHandlers {
  const anyone: Audience = {
    mayUse: (route) => route.isPublic,
    authenticated: false,
    isOwnToken,
    origins,
    basePath: origins.basePath,
  };

  const sharedHostOf = ({ headers }: IncomingMessage): string | undefined => {
    const host = hostNameOf(headers.host ?? '');
    if (deps.domainRoutes.isFreed(host)) return undefined;
    return (deps.domainRoutes.table.get(host) ?? origins.hosts.ownerOf(host)) === undefined
      ? host
      : undefined;
  };

  /** Load balancers check `/` unless they are told otherwise. Unlike the other checks, it gives way to a route. */
  function isCheckOfRoot(url: string, request: IncomingMessage): boolean {
    const { method } = request;
    if (pathOf(url) !== '/' || (method !== 'GET' && method !== 'HEAD')) return false;
    const host = sharedHostOf(request);
    if (host === undefined) return false;
    return !(
      'tenant' in deps.router.match({ method, host, target: parseTarget(url), mayUse: anyone.mayUse })
    );
  }

  function route(url: string, request: IncomingMessage, response: ServerResponse): void {
    if (deps.domainRoutes.isFreed(hostNameOf(request.headers.host ?? '')))
      sendCallError(response, new CallError('no-route'), requestIdOf(request.headers), false);
    else if (isCheckOfRoot(url, request))
      response.writeHead(readiness.ready ? 200 : 503, { 'content-length': 0 }).end();
    else proxyByRoute(deps, anyone, url, request, response);
  }

  async function whenStarted(url: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (await readiness.startsSoon()) return route(url, request, response);
    // Until the routes are known, a 404 would be a lie.
    sendCallError(response, new CallError('not-ready'), requestIdOf(request.headers), false, {
      'retry-after': '1',
    });
  }

  return {
    request(request, response) {
      const url = request.url ?? '/';
      const path = pathOf(url);
      if (routerPaths.includes(path) && sharedHostOf(request) !== undefined) {
        const ok = path === '/healthz' || readiness.ready;
        return sendJson(response, ok ? 200 : 503, { ok });
      }
      return readiness.started ? route(url, request, response) : whenStarted(url, request, response);
    },
  };
}
