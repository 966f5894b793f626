import type { IncomingMessage, ServerResponse } from 'node:http';
import { isIP } from 'node:net';
import { type HttpHandlers, sendJson } from '../lib/http-listener.ts';
import { isLoopback } from '../lib/loopback.ts';
import { quote } from '../lib/refusal.ts';

export interface BrowserPolicy {
  /** The names by which the listener may be reached, besides addresses and `localhost`. Undefined for any. */
  readonly hosts: readonly string[] | undefined;
  /** The origins of the pages that may use it, besides its own. */
  readonly origins: readonly string[];
}

/**
 * Keeps web pages from driving a listener. A page on another origin gives itself away by `Origin`, and one
 * whose name has been pointed at this machine by `Host`.
 */
export function guardedFromBrowsers(policy: BrowserPolicy, handlers: HttpHandlers): HttpHandlers {
  return {
    request(request, response) {
      const error = problemWith(policy, request);
      if (error) return sendJson(response, 403, { error });
      const { origin } = request.headers;
      if (origin !== undefined && policy.origins.includes(origin)) {
        response.setHeader('access-control-allow-origin', origin).setHeader('vary', 'Origin');
        if (request.method === 'OPTIONS' && request.headers['access-control-request-method'])
          return answerPreflight(request, response);
      }
      return handlers.request(request, response);
    },
    // An upgrade that is not taken is answered as a request.
    upgrade: (request, socket, head) =>
      !problemWith(policy, request) && handlers.upgrade?.(request, socket, head) === true,
  };
}

function problemWith({ hosts, origins }: BrowserPolicy, { headers }: IncomingMessage): string | undefined {
  const { origin, host = 'localhost' } = headers;
  const name = host.replace(/:\d*$/, '').toLowerCase();
  if (hosts && !isLoopback(name) && !isIP(name.replace(/^\[|\]$/g, '')) && !hosts.includes(name))
    return `The host ${quote(name)} is not one of this server's. Add it to TENANTRY_ALLOWED_HOSTS.`;
  if (origin === undefined || origins.includes(origin)) return undefined;
  if (/^https?:\/\/(.*)$/.exec(origin)?.[1] === host.toLowerCase()) return undefined;
  return `Pages of ${quote(origin)} may not use this server. Add it to TENANTRY_CORS_ORIGINS.`;
}

function answerPreflight({ headers }: IncomingMessage, response: ServerResponse): void {
  response
    .writeHead(204, {
      'access-control-allow-methods': headers['access-control-request-method'],
      'access-control-allow-headers': headers['access-control-request-headers'] ?? '',
      'access-control-max-age': '600',
    })
    .end();
}
