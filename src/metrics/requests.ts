import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { type IncomingMessage, type ServerResponse, STATUS_CODES } from 'node:http';
import { isHttpMethod } from '../client/http-methods.ts';
import type { Module } from '../lib/index.ts';
import { onAbort } from '../lib/signals.ts';
import { routerPaths } from '../router/index.ts';
import type { Meter } from './meter.ts';

/** The URLs at which the two ports listen. */
export interface MeasuredPorts {
  readonly api: string;
  readonly router: string;
}

/** Node.js announces here each request that any of the process's servers gets. */
const channel = 'http.server.request.start';

// Anyone can send any path and method, so only these become labels.
const knownRoots: Record<keyof MeasuredPorts, readonly string[]> = {
  api: ['/graphql', '/console', '/fn', '/uploads', '/export', '/import', '/archives', '/healthz', '/readyz'],
  router: routerPaths,
};
const callerLeft = '499';

/** HTTP requests, under Fission's names, whether or not they reach a function. WebSockets are not counted. */
export function measureRequests(meter: Meter, urls: MeasuredPorts): Module {
  const labelNames = ['listener', 'path', 'method'] as const;
  const answered = meter.counter('http_requests_total', 'HTTP requests that have ended.', [
    ...labelNames,
    'code',
  ]);
  const durations = meter.summary(
    'http_requests_duration_seconds',
    'How long HTTP requests took.',
    labelNames,
  );
  const inFlight = meter.gauge('http_requests_in_flight', 'HTTP requests under way.', labelNames);
  const listeners = new Map(
    (['api', 'router'] as const).map((listener) => [Number(new URL(urls[listener]).port || 80), listener]),
  );

  function measure(message: unknown): void {
    const { request, response } = message as { request: IncomingMessage; response: ServerResponse };
    const listener = listeners.get(request.socket.localPort ?? 0);
    if (!listener) return;
    const root = /^\/[^/?]*/.exec(request.url ?? '')?.[0];
    const labels = {
      listener,
      path: knownRoots[listener].find((known) => known === root) ?? 'other',
      method: isHttpMethod(request.method) ? request.method : 'other',
    };
    const startedAt = performance.now();
    inFlight.inc(labels);
    response.once('close', () => {
      inFlight.dec(labels);
      durations.observe(labels, (performance.now() - startedAt) / 1000);
      answered.inc({ ...labels, code: response.headersSent ? codeLabel(response.statusCode) : callerLeft });
    });
  }

  return {
    run(signal) {
      subscribe(channel, measure);
      onAbort(signal, () => unsubscribe(channel, measure));
    },
  };
}

/** A function may answer with any number, and these series outlast it. */
function codeLabel(status: number): string {
  return status in STATUS_CODES ? String(status) : `${Math.floor(status / 100)}xx`;
}
