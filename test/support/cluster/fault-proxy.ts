// A proxy in front of the test cluster's API server that misbehaves on request.
import { once } from 'node:events';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { Agent, createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { parse, stringify } from 'yaml';
import { clusterFile } from './control.ts';
import { deliver, type Relay, relay } from './relay.ts';

export interface ProxiedRequest {
  method: string;
  /** Without the query. */
  path: string;
  query: Record<string, string>;
  isWatch: boolean;
  /** Absent until the request is answered, so for good if it hung or was dropped. */
  status?: number;
}

export type Match = (request: ProxiedRequest) => boolean;

export interface Failure {
  status: number;
  headers?: Record<string, string>;
  message?: string;
  /** How many requests fail; all, until the fault is lifted, if omitted. */
  times?: number;
}

/** Who the proxy's kubeconfig logs in as; the admin if omitted. */
export type Credentials = { token: string } | { tokenFile: string };

/** Where several faults match a request, the oldest applies. */
export interface FaultProxy {
  url: string;
  /** The path of a kubeconfig that leads through the proxy. */
  kubeconfig: string;
  /** Everything received, oldest first. */
  requests: ProxiedRequest[];
  /** How many watches clients hold open, stalled ones included. */
  openWatches(match?: Match): number;
  /** Answers with a Status instead of asking the API server. Returns what lifts the fault. */
  fail(match: Match, failure: Failure): () => void;
  /** Holds requests back. Lifting it sends on those whose clients still wait. */
  hang(match: Match): () => void;
  /** Holds one request back. Returns what delivers it, though its client has given up, and tells the status. */
  delay(match: Match): () => Promise<number>;
  /** Silences the watches that are open now, for good. New ones work. */
  stallWatches(match?: Match): void;
  /** Drops the connections of open watches, and of new ones until lifted. */
  cutWatches(match?: Match): () => void;
  /** Ends open watches, and answers the next attempt at each with 410, as HTTP status or as event. */
  expireWatches(how: 'status' | 'stream', match?: Match): void;
  /** Drops all connections and refuses new ones until lifted. */
  down(): () => Promise<void>;
  close(): Promise<void>;
}

interface Exchange {
  request: ProxiedRequest;
  incoming: IncomingMessage;
  response: ServerResponse;
}

interface Fault {
  match: Match;
  apply(exchange: Exchange): void;
  remaining: number;
}

interface Kubeconfig {
  clusters: [{ cluster: { server: string } }];
  users: [{ user: Credentials }];
}

const everything: Match = () => true;

export async function startFaultProxy(credentials?: Credentials): Promise<FaultProxy> {
  const cert = await readFile(clusterFile('api-server.crt'));
  const key = await readFile(clusterFile('api-server.key'));
  const config: Kubeconfig = parse(await readFile(clusterFile('kubeconfig'), 'utf8'));
  const upstream = {
    url: config.clusters[0].cluster.server,
    agent: new Agent({ ca: cert, keepAlive: true }),
  };

  const requests: ProxiedRequest[] = [];
  const faults = new Set<Fault>();
  const watches = new Map<ProxiedRequest, Relay>();
  const sockets = new Set<Duplex>();

  function handle(exchange: Exchange): void {
    const { request, incoming, response } = exchange;
    const fault = [...faults].find(({ match, remaining }) => remaining > 0 && match(request));
    if (fault) {
      fault.remaining -= 1;
      fault.apply(exchange);
      return;
    }
    const relayed = relay(incoming, response, upstream, (status) => {
      request.status = status;
    });
    if (request.isWatch) {
      watches.set(request, relayed);
      response.on('close', () => watches.delete(request));
    }
  }

  function addFault(match: Match, apply: Fault['apply'], times = Infinity): () => void {
    const fault = { match, apply, remaining: times };
    faults.add(fault);
    return () => void faults.delete(fault);
  }

  const watchesThat = (match: Match) => [...watches].filter(([request]) => match(request));

  // Like the API server, neither close idle connections nor give up on a request that is held back.
  const server = createServer({ cert, key, keepAliveTimeout: 0, requestTimeout: 0 }, (incoming, response) => {
    const request = describe(incoming);
    requests.push(request);
    handle({ request, incoming, response });
  });
  server.on('connection', (socket) => {
    sockets.add(socket);
    socket.on('close', () => sockets.delete(socket));
  });

  async function listen(port: number): Promise<void> {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  }

  function stopListening(): void {
    server.close();
    for (const socket of sockets) socket.destroy();
  }

  await listen(0);
  const { port } = server.address() as AddressInfo;
  const url = `https://127.0.0.1:${port}`;
  let closed = false;

  const directory = await mkdtemp(join(tmpdir(), 'fault-proxy-'));
  const kubeconfig = join(directory, 'kubeconfig');
  config.clusters[0].cluster.server = url;
  if (credentials) config.users[0].user = credentials;
  await writeFile(kubeconfig, stringify(config));

  return {
    url,
    kubeconfig,
    requests,
    openWatches: (match = everything) => watchesThat(match).length,
    fail: (match, failure) =>
      addFault(
        match,
        (exchange) => answer(exchange, failure.status, statusOf(failure), failure.headers),
        failure.times,
      ),
    hang(match) {
      const held: Exchange[] = [];
      const lift = addFault(match, (exchange) => held.push(exchange));
      return () => {
        lift();
        for (const exchange of held.splice(0)) if (!exchange.response.destroyed) handle(exchange);
      };
    },
    delay(match) {
      const held = new Promise<[IncomingMessage, Buffer]>((resolve) => {
        addFault(match, async ({ incoming }) => resolve([incoming, await buffer(incoming)]), 1);
      });
      return async () => deliver(...(await held), upstream);
    },
    stallWatches(match = everything) {
      for (const [, watch] of watchesThat(match)) watch.stall();
    },
    cutWatches(match = everything) {
      for (const [, watch] of watchesThat(match)) watch.cut();
      return addFault(
        (request) => request.isWatch && match(request),
        ({ response }) => response.destroy(),
      );
    },
    expireWatches(how, match = everything) {
      const expired = statusOf({ status: 410, message: 'too old resource version' });
      const refuse = (exchange: Exchange) =>
        how === 'status'
          ? answer(exchange, 410, expired)
          : answer(exchange, 200, { type: 'ERROR', object: expired });
      for (const [ended, watch] of watchesThat(match)) {
        addFault((request) => isSameWatch(request, ended), refuse, 1);
        watch.finish();
      }
    },
    down() {
      stopListening();
      return async () => {
        if (!closed && !server.listening) await listen(port);
      };
    },
    async close() {
      closed = true;
      stopListening();
      upstream.agent.destroy();
      await rm(directory, { recursive: true, force: true });
    },
  };
}

function describe({ method = 'GET', url = '/' }: IncomingMessage): ProxiedRequest {
  const { pathname, searchParams } = new URL(url, 'https://127.0.0.1');
  const query = Object.fromEntries(searchParams);
  return { method, path: pathname, query, isWatch: query.watch === 'true' || query.watch === '1' };
}

/** Selectors count, since one client may hold several watches on a path. */
function isSameWatch(request: ProxiedRequest, earlier: ProxiedRequest): boolean {
  return (
    request.isWatch &&
    request.path === earlier.path &&
    request.query.fieldSelector === earlier.query.fieldSelector &&
    request.query.labelSelector === earlier.query.labelSelector
  );
}

const reasons: Record<number, string> = {
  400: 'BadRequest',
  401: 'Unauthorized',
  403: 'Forbidden',
  404: 'NotFound',
  409: 'Conflict',
  410: 'Expired',
  422: 'Invalid',
  429: 'TooManyRequests',
  500: 'InternalError',
  503: 'ServiceUnavailable',
  504: 'Timeout',
};

function statusOf({ status: code, message = 'injected failure' }: Failure): object {
  return {
    kind: 'Status',
    apiVersion: 'v1',
    metadata: {},
    status: 'Failure',
    message,
    reason: reasons[code],
    code,
  };
}

function answer(
  { request, response }: Exchange,
  status: number,
  body: object,
  headers?: Failure['headers'],
): void {
  request.status = status;
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(`${JSON.stringify(body)}\n`);
}
