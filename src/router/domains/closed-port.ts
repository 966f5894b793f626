import type { IncomingMessage } from 'node:http';
import { type HttpHandlers, pathOf, sendJson, wantsWebSocket } from '../../lib/http-listener.ts';
import type { Readiness } from '../../lib/readiness.ts';
import { hostNameOf } from '../tenant-hosts.ts';
import type { DomainRoutes } from './domain-routes.ts';

const answers = {
  owned: { status: 421, error: "This host is a tenant's domain, which only the router port serves." },
  freed: {
    status: 421,
    error: "This host was a tenant's domain. To use it for the server, put it in TENANTRY_PUBLIC_URL.",
  },
  unknown: { status: 503, error: 'The server is not ready.' },
};

/** They are no pages, and tell an operator what keeps the server from starting. */
const healthPaths = ['/healthz', '/readyz'];

/** Keeps a port of the server's own off tenants' domains, where their pages would share its origin. */
export function closedOnDomains(
  domains: DomainRoutes,
  readiness: Readiness,
  handlers: HttpHandlers,
): HttpHandlers {
  function obstacleTo({ headers, url = '/' }: IncomingMessage): keyof typeof answers | undefined {
    const host = hostNameOf(headers.host ?? '');
    if (domains.table.get(host)) return 'owned';
    if (domains.isFreed(host)) return 'freed';
    return domains.isUndecided(host) && !healthPaths.includes(pathOf(url)) ? 'unknown' : undefined;
  }

  const answer: HttpHandlers['request'] = (request, response) => {
    const obstacle = obstacleTo(request);
    if (!obstacle) return handlers.request(request, response);
    const { status, error } = answers[obstacle];
    sendJson(response, status, { error }, obstacle === 'unknown' ? { 'retry-after': '1' } : {});
  };

  return {
    request: (request, response) =>
      // A WebSocket that was not taken at once cannot be taken later.
      obstacleTo(request) === 'unknown' && !wantsWebSocket(request)
        ? readiness.startsSoon().then(() => answer(request, response))
        : answer(request, response),
    upgrade: (request, socket, head) =>
      !obstacleTo(request) && handlers.upgrade?.(request, socket, head) === true,
  };
}
