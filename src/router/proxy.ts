import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import type { Reply } from '../calls/call.ts';
import { addRouting, fromCaller, type Headers, requestIdOf } from '../calls/headers.ts';
import type { Invoker } from '../calls/index.ts';
import type { Approach } from '../calls/mount.ts';
import { parseTarget } from '../calls/paths.ts';
import { CallError } from '../executor/call-error.ts';
import { allowSlowBody, bodyOf, sendJson, wantsWebSocket } from '../lib/http-listener.ts';
import { besideDashboard, type Confinement, ownOrigin } from './confinement.ts';
import { type CorsPolicy, preflightMethodOf } from './cors.ts';
import type { DomainRoutes } from './domains/domain-routes.ts';
import { asksForJob, type Enqueuer } from './enqueue.ts';
import type { Routed, RouteQuery, Router } from './index.ts';
import { hostNameOf, type TenantHosts } from './tenant-hosts.ts';

export interface ProxyDeps {
  readonly invoker: Invoker;
  readonly router: Router;
  readonly enqueuer: Enqueuer;
  readonly domainRoutes: DomainRoutes;
}

/** The origins that a port has for public routes. */
export interface PublicOrigins {
  readonly hosts: TenantHosts;
  /** The rules of every host that is no tenant's own. */
  readonly shared: Confinement;
  /** What a proxy in front takes off each path on those hosts. */
  readonly basePath: string;
}

/** Who is calling, as far as the proxy cares. */
export interface Audience {
  readonly mayUse: RouteQuery['mayUse'];
  readonly mayCall?: RouteQuery['mayCall'];
  /** An authenticated caller's credential is kept from the function. */
  readonly authenticated: boolean;
  /** Whether it is told why a call failed, and not only how. */
  readonly seesCauses?: boolean;
  /** Tells a header that holds one of the server's tokens, sent although it was not needed. */
  readonly isOwnToken?: (value: unknown) => boolean;
  /** Without them, answers are taken to share the dashboard's origin. */
  readonly origins?: PublicOrigins;
  /** The path of the port's configured URL, which a proxy in front takes off. Tenants' hosts have none. */
  readonly basePath?: string;
  /** What the port itself takes off each path before it is routed. */
  readonly portPath?: string;
  /** Set if the caller is one of the tenant's own functions: see `CallRequest`. */
  readonly depth?: number;
}

const credentialHeaders = ['authorization', 'x-auth-token', 'cookie'];

/** Routes an HTTP request by `url`, and streams it to its function and the answer back. */
export function proxyByRoute(
  deps: ProxyDeps,
  audience: Audience,
  url: string,
  request: IncomingMessage,
  response: ServerResponse,
): void {
  const target = parseTarget(url);
  const host = hostNameOf(request.headers.host ?? '');
  const domain = audience.origins && deps.domainRoutes.table.get(host);
  const hostOwner = domain?.tenant ?? audience.origins?.hosts.ownerOf(host);
  const method = request.method ?? 'GET';
  const query = {
    method,
    host,
    hostOwner,
    domain,
    target,
    mayUse: audience.mayUse,
    mayCall: audience.mayCall,
  };
  const asksFor = audience.origins && preflightMethodOf(method, request.headers);
  if (asksFor && answersPreflight(deps.router, { ...query, method: asksFor }, request, response)) return;
  const found = deps.router.match(query);
  // Beside the dashboard only the API's own rules hold, and a preflight that is left is the function's to answer.
  const cors = audience.origins && !asksFor ? ('tenant' in found ? found : found.nearest)?.cors : undefined;
  if ('tenant' in found) {
    if (isPageWithoutSlash(deps.router, query, found, request)) {
      // A relative URL is right whatever a proxy has taken off the path.
      const location = `.${target.raw.slice(target.raw.lastIndexOf('/'))}/${target.query}`;
      response.writeHead(307, withCors({ location, 'content-length': '0' }, cors, request)).end();
      return;
    }
    const routed = target.query === '' ? found : { ...found, path: found.path + target.query };
    const isOwnHost = hostOwner !== undefined;
    const own = domain ? deps.domainRoutes.confinement : ownOrigin;
    const confinement = isOwnHost ? own : audience.origins?.shared;
    // On a domain of one function, the tenant's prefix is a path like any other.
    const isOnTenantHost = isOwnHost && domain?.function === undefined;
    const approach = {
      basePath: basePathOf(request, audience, isOwnHost),
      url,
      isOnTenantHost,
      root: found.root,
    };
    proxyTo(deps, audience, routed, approach, request, response, confinement, cors);
    return;
  }
  const { nearest, allowed } = found;
  const error = new CallError(nearest ? 'wrong-method' : 'no-route');
  const requestId = requestIdOf(request.headers);
  if (nearest) deps.invoker.refuse({ ...nearest, method, headers: { 'x-request-id': requestId } }, error);
  const headers = nearest && withCors({ allow: allowed.join(', ') }, cors, request);
  sendCallError(response, error, requestId, false, headers);
}

/** It does if the request that is asked about would go to a route with a CORS setting. That is no call. */
function answersPreflight(
  router: Router,
  query: RouteQuery,
  request: IncomingMessage,
  response: ServerResponse,
): boolean {
  const found = router.match(query);
  const [routed, methods] = 'tenant' in found ? [found, [query.method]] : [found.nearest, found.allowed];
  if (!routed?.cors) return false;
  const headers = routed.cors.preflight(request.headers, methods);
  if (headers) response.writeHead(204, headers).end();
  else {
    const requestId = requestIdOf(request.headers);
    const error = 'The route does not allow pages of this origin.';
    sendJson(response, 403, { error, requestId }, { 'x-request-id': requestId, vary: 'Origin' });
  }
  return true;
}

function withCors(headers: Headers, cors: CorsPolicy | undefined, request: IncomingMessage): Headers {
  cors?.apply(headers, request.headers.origin);
  return headers;
}

/** What is configured goes first, as it does for cookies. Only a trusted proxy's header is still there. */
function basePathOf({ headers }: IncomingMessage, audience: Audience, isOwnHost: boolean): string {
  const { basePath = '', portPath = '' } = audience;
  const told = headers['x-forwarded-prefix'];
  // Each proxy of a chain may add its own.
  const ofProxies = told === undefined ? '' : String(told).replace(/\s*,\s*/g, '/');
  return ((!isOwnHost && basePath) || ofProxies) + portPath;
}

/** At `/app`, a page's relative links would leave the app. Programs do not ask for HTML, and are served there. */
function isPageWithoutSlash(
  router: Router,
  query: RouteQuery,
  found: Routed,
  request: IncomingMessage,
): boolean {
  const { method, target } = query;
  if (found.path !== '/' || (method !== 'GET' && method !== 'HEAD')) return false;
  if (!request.headers.accept?.includes('text/html') || target.raw.endsWith('/')) return false;
  if (found.params.length > 0 || router.styleOf(found) === 'fission') return false;
  const slashed = router.match({ ...query, target: parseTarget(`${target.raw}/`) });
  return 'tenant' in slashed && slashed.route === found.route;
}

export function proxyTo(
  { invoker, enqueuer }: Pick<ProxyDeps, 'invoker' | 'enqueuer'>,
  { authenticated, seesCauses = false, isOwnToken, depth }: Omit<Audience, 'mayUse'>,
  { tenant, functionName, route, path, params, sentMethod, isAsync = false }: Routed,
  approach: Approach,
  request: IncomingMessage,
  response: ServerResponse,
  confinement = besideDashboard,
  cors?: CorsPolicy,
): void {
  // The caller may have left while it was being authenticated.
  if (request.socket.destroyed) return;
  const { url } = approach;
  const requestId = requestIdOf(request.headers);
  const headers = fromCaller(request.headers);
  headers['x-request-id'] = requestId;
  for (const name of credentialHeaders) {
    if (headers[name] !== undefined && (authenticated || isOwnToken?.(headers[name])))
      headers[name] = undefined;
  }
  if (headers.cookie !== undefined && !confinement.passesCookies(tenant.name, url))
    headers.cookie = undefined;
  addRouting(headers, url, params);
  const method = request.method ?? 'GET';
  if (isAsync || asksForJob(request)) {
    const job = { tenant, functionName, route, method, sentMethod, path, headers, approach, depth };
    return void enqueuer.serve(
      job,
      { isPublic: !authenticated, isAsync },
      request,
      response,
      withCors({}, cors, request),
    );
  }

  const upgrade = wantsWebSocket(request) ? 'websocket' : undefined;
  const body = upgrade ? null : bodyOf(request);
  if (body) allowSlowBody(request);
  let length: Headers[string];
  /** A body that comes in one piece is sent with its end, which spares a turn through the socket's queue. */
  let whole: Buffer | undefined;
  const reply: Reply = {
    head(status, answerHeaders) {
      answerHeaders['x-request-id'] ??= requestId;
      confinement.confine(answerHeaders, tenant.name, url);
      response.writeHead(status, withCors(answerHeaders, cors, request));
      // The end of the response cancels what is left of the call, which may be an endless stream.
      if (request.method === 'HEAD') return void response.end();
      // An answer of unknown length may be a slow stream, whose caller should not wait for its first chunk.
      length = answerHeaders['content-length'];
      if (length === undefined) response.flushHeaders();
    },
    data(chunk) {
      if (chunk.length === Number(length)) whole = chunk;
      if (whole || response.write(chunk)) return true;
      response.once('drain', () => call.resume());
      return false;
    },
    end: () => response.end(whole),
    upgraded(answerHeaders, socket) {
      confinement.confine(answerHeaders, tenant.name, url);
      tunnel(request.socket, answerHeaders, socket);
    },
    failed(error) {
      // Once the status has gone out, a cut connection is the only honest signal left.
      if (response.headersSent) response.destroy();
      else sendCallError(response, error, requestId, seesCauses, withCors({}, cors, request));
    },
  };
  const call = invoker.start(
    {
      tenant,
      functionName,
      route,
      method,
      sentMethod,
      path,
      headers,
      body,
      upgrade,
      approach,
      depth,
    },
    reply,
  );
  response.on('close', () => call.cancel());
}

export function tunnel(caller: Socket, headers: Headers, instance: Duplex): void {
  const lines = Object.entries(headers).flatMap(([name, values = []]) =>
    [values].flat().map((value) => `${name}: ${value}`),
  );
  const head = [
    'HTTP/1.1 101 Switching Protocols',
    'Connection: Upgrade',
    'Upgrade: websocket',
    ...lines,
    '',
    '',
  ];
  caller.write(head.join('\r\n'), 'latin1');
  caller.pipe(instance).pipe(caller);
  caller.on('close', () => instance.destroy());
  instance.on('close', () => caller.destroySoon());
}

export function sendCallError(
  response: ServerResponse,
  error: CallError,
  requestId: string,
  seesCauses: boolean,
  headers?: Headers,
): void {
  const body = { error: error.messageFor({ seesCauses }), requestId };
  const retry = error.retryAfterSeconds ? { 'retry-after': String(error.retryAfterSeconds) } : undefined;
  sendJson(response, error.status, body, { 'x-request-id': requestId, ...retry, ...headers });
}
