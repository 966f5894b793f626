import type { IncomingMessage } from 'node:http';
import { type HttpHandlers, sendJson } from '../../lib/http-listener.ts';
import { hostNameOf } from '../tenant-hosts.ts';
import type { DomainTable } from './domain-table.ts';

/** Keeps a port of the server's own off tenants' domains, where their pages would share its origin. */
export function closedOnDomains(table: DomainTable, handlers: HttpHandlers): HttpHandlers {
  const isOnDomain = ({ headers }: IncomingMessage): boolean =>
    table.get(hostNameOf(headers.host ?? '')) !== undefined;
  return {
    request: (request, response) =>
      isOnDomain(request)
        ? sendJson(response, 421, {
            error: "This host is a tenant's domain, which only the router port serves.",
          })
        : handlers.request(request, response),
    upgrade: (request, socket, head) =>
      !isOnDomain(request) && handlers.upgrade?.(request, socket, head) === true,
  };
}
