// What a platform runs to get webhooks. It checks each request with the library of Standard Webhooks.
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { expect, onTestFinished } from 'vitest';
import * as op from '../generated/operations.ts';
import type { Api } from './api.ts';

export interface Received {
  id: string;
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
  answer(status: number, headers?: Record<string, string>, body?: string): void;
  hangUp(): void;
}

/** The request's event, or an error if this secret has not signed it just now. */
export const verified = ({ body, headers }: Received, secret: string) =>
  new Webhook(secret).verify(body, headers);

/** It answers with `status`. While that is undefined, requests wait for the test to answer them. */
export async function startEndpoint(status: number | undefined) {
  let taken = 0;
  const endpoint = {
    url: '',
    status,
    requests: [] as Received[],
    /** The first request that this has not yet given. */
    async next(): Promise<Received> {
      await expect.poll(() => endpoint.requests.length, { interval: 5 }).toBeGreaterThan(taken);
      return endpoint.requests[taken++];
    },
  };
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => undefined);
    if (body === undefined) return;
    const received: Received = {
      id: String(request.headers['webhook-id']),
      path: request.url,
      headers: request.headers,
      body,
      answer: (code, headers = {}, answer = '') => void response.writeHead(code, headers).end(answer),
      hangUp: () => void response.destroy(),
    };
    endpoint.requests.push(received);
    if (endpoint.status) received.answer(endpoint.status);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  endpoint.url = `http://127.0.0.1:${server.address().port}/hooks`;
  return endpoint;
}

/** A new webhook with an endpoint that takes everything. */
export async function listenTo(admin: Api, name: string, types?: string[]) {
  const endpoint = await startEndpoint(204);
  const { secret, webhook } = await admin.change(op.CreateWebhookDocument, {
    name,
    url: endpoint.url,
    types,
  });
  /** Each once, oldest first. Requests run side by side, so it goes by their ids and not by their arrival. */
  const events = () =>
    [...new Map(endpoint.requests.map((request) => [request.id, request])).values()]
      .sort((a, b) => (a.id < b.id ? -1 : 1))
      .map((request) => verified(request, secret));
  return {
    endpoint,
    secret,
    webhook,
    events,
    /** Each event as its type and its tenant's name. */
    told: () => events().map(({ type, data }) => `${type} ${data.tenant?.name ?? ''}`.trim()),
    async event(type: string) {
      await expect.poll(() => events().map((event) => event.type)).toContain(type);
      return events().find((event) => event.type === type);
    },
  };
}
