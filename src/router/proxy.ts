import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import type { Reply } from '../calls/call.ts';
import { addRouting, fromCaller, type Headers, requestIdOf } from '../calls/headers.ts';
import type { Invoker } from '../calls/index.ts';
import { parseTarget } from '../calls/paths.ts';
import { CallError } from '../executor/call-error.ts';
import { bodyOf, sendJson, wantsWebSocket } from '../lib/http-listener.ts';
import { besideDashboard, type Confinement, ownOrigin } from './confinement.ts';
import type { Routed, RouteQuery, Router } from './index.ts';
import { hostNameOf, type TenantHosts } from './tenant-hosts.ts';

export interface ProxyDeps {
  readonly invoker: Invoker;
  readonly router: Router;
}

/** The origins that a port has for public routes. */
export interface PublicOrigins {
  readonly hosts: TenantHosts;
  /** The rules of every host that is no tenant's own. */
  readonly shared: Confinement;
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
  const hostOwner = audience.origins?.hosts.ownerOf(host);
  const method = request.method ?? 'GET';
  const found = deps.router.match({
    method,
    host,
    hostOwner,
    target,
    mayUse: audience.mayUse,
    mayCall: audience.mayCall,
  });
  if ('tenant' in found) {
    const routed = target.query === '' ? found : { ...found, path: found.path + target.query };
    const confinement = hostOwner === undefined ? audience.origins?.shared : ownOrigin;
    proxyTo(deps.invoker, audience, routed, url, request, response, confinement);
    return;
  }
  const { nearest, allowed } = found;
  const error = new CallError(nearest ? 'wrong-method' : 'no-route');
  const requestId = requestIdOf(request.headers);
  if (nearest) deps.invoker.refuse({ ...nearest, method, headers: { 'x-request-id': requestId } }, error);
  sendCallError(response, error, requestId, false, nearest && { allow: allowed.join(', ') });
}

export function proxyTo(
  invoker: Invoker,
  { authenticated, seesCauses = false, isOwnToken }: Omit<Audience, 'mayUse'>,
  { tenant, functionName, route, path, params }: Routed,
  url: string,
  request: IncomingMessage,
  response: ServerResponse,
  confinement = besideDashboard,
): void {
  // The caller may have left while it was being authenticated.
  if (request.socket.destroyed) return;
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

  const upgrade = wantsWebSocket(request) ? 'websocket' : undefined;
  const body = upgrade ? null : bodyOf(request);
  let length: Headers[string];
  /** A body that comes in one piece is sent with its end, which spares a turn through the socket's queue. */
  let whole: Buffer | undefined;
  const reply: Reply = {
    head(status, answerHeaders) {
      answerHeaders['x-request-id'] ??= requestId;
      confinement.confine(answerHeaders, tenant.name, url);
      response.writeHead(status, answerHeaders);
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
      else sendCallError(response, error, requestId, seesCauses);
    },
  };
  const call = invoker.start(
    { tenant, functionName, route, method: request.method ?? 'GET', path, headers, body, upgrade },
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
  headers?: Record<string, string>,
): void {
  const body = { error: error.messageFor({ seesCauses }), requestId };
  const retry = error.status === 429 ? { 'retry-after': '1' } : undefined;
  sendJson(response, error.status, body, { 'x-request-id': requestId, ...retry, ...headers });
}
