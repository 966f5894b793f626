// What tests of custom domains share.
import type { RequestOptions } from 'node:http';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { exchange } from './exchange.ts';
import type { TestServer } from './server.ts';

/** A request to the router port, as if the name led there. */
export function visit(server: TestServer, host: string, path = '/', options: RequestOptions = {}) {
  return exchange(server.routerUrl + path, { ...options, headers: { host, ...options.headers } });
}

export async function addDomain(server: TestServer, namespace: string, host: string, functionName?: string) {
  return (await server.admin.change(op.AddDomainDocument, { namespace, host, functionName })).domain;
}

export async function ownerOf(server: TestServer, host: string): Promise<string | undefined> {
  return (await server.admin.send(op.DomainDocument, { host }))?.namespace?.name;
}

/** As `kubectl annotate` would. Text is written as it is, and null removes the annotation. */
export function annotateDomains(server: TestServer, name: string, domains: object[] | string | null) {
  const value = Array.isArray(domains) ? JSON.stringify(domains) : domains;
  const annotations = { 'tenantry.io/domains': value };
  return server.cluster.patch(kinds.namespace, { name }, { metadata: { annotations } });
}
