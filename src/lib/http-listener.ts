import {
  createServer,
  IncomingMessage,
  type OutgoingHttpHeaders,
  type Server,
  type ServerOptions,
  ServerResponse,
} from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { PassThrough, type Readable } from 'node:stream';
import type { Logger } from 'pino';
import { codeOf, messageOf, StartError } from './errors.ts';
import { StallWatch } from './stall-watch.ts';

export interface HttpHandlers {
  /** Is given each request once, before the other two. */
  prepare?(request: IncomingMessage): void;
  request(request: IncomingMessage, response: ServerResponse): void | Promise<void>;
  /**
   * Returns true if it has taken the socket, which it must then close when the server stops. Otherwise
   * `request` is called, and may still upgrade it.
   */
  upgrade?(request: IncomingMessage, socket: Socket, head: Buffer): boolean;
}

const upgradeOffered = Symbol('upgradeOffered');

/** Makes Node.js treat any upgrade but WebSocket, such as a client's offer of h2c, as a plain request. */
class Request extends IncomingMessage {
  declare [upgradeOffered]: boolean;
  mayBeSlow = false;

  get upgrade(): boolean {
    return this[upgradeOffered] && this.headers.upgrade?.toLowerCase() === 'websocket';
  }

  set upgrade(offered: boolean) {
    this[upgradeOffered] = offered;
  }
}

export function wantsWebSocket(request: IncomingMessage): boolean {
  return request instanceof Request && request.upgrade;
}

/** Lets the body take any time while it keeps coming, until the response ends. The handler needs a deadline of its own. */
export function allowSlowBody(request: IncomingMessage): void {
  if (request instanceof Request) request.mayBeSlow = true;
}

export const jsonHeaders = {
  'content-type': 'application/json; charset=utf-8',
  'x-content-type-options': 'nosniff',
};

export function sendJson(
  response: ServerResponse,
  status: number,
  body: object,
  headers?: OutgoingHttpHeaders,
): void {
  const text = `${JSON.stringify(body)}\n`;
  response
    .writeHead(status, { ...jsonHeaders, 'content-length': Buffer.byteLength(text), ...headers })
    .end(text);
}

export function pathOf(url: string): string {
  const query = url.indexOf('?');
  return query < 0 ? url : url.slice(0, query);
}

function hasBody({ headers }: IncomingMessage): boolean {
  return headers['transfer-encoding'] !== undefined || Number(headers['content-length']) > 0;
}

/** A stream of its own, for a reader that destroys what it cannot finish, which would cost the connection. */
export function bodyOf(request: IncomingMessage): Readable | null {
  return hasBody(request) ? request.pipe(new PassThrough().on('error', () => {})) : null;
}

/** Node.js drops a body that nobody read, but one that was given up halfway would block the connection. */
function discardUnread(request: Request): void {
  request.mayBeSlow = false;
  if (!request.complete) request.unpipe().resume();
}

/** By connection, the answers to pipelined requests that wait for their turn on it. */
const queuedAnswers = new WeakMap<Socket, Set<ServerResponse>>();

/** Node.js never closes an answer whose connection ends before its turn, so its work would never stop. */
function closeIfTurnNeverComes(socket: Socket, response: ServerResponse): void {
  const queued = queuedAnswers.get(socket) ?? new Set();
  if (!queuedAnswers.has(socket)) {
    queuedAnswers.set(socket, queued);
    socket.once('close', () => {
      for (const each of queued) if (!each.closed) each.destroy().emit('close');
    });
  }
  queued.add(response.once('socket', () => queued.delete(response)));
}

function timeoutsFor(clientTimeoutMs: number): Omit<ServerOptions, 'IncomingMessage' | 'ServerResponse'> {
  return {
    headersTimeout: clientTimeoutMs,
    // The listener keeps this limit itself, since Node.js can exempt no request from it.
    requestTimeout: 0,
    connectionsCheckingInterval: clientTimeoutMs / 4,
    // Load balancers usually drop an idle connection after 60 s, and should be the first to close it.
    keepAliveTimeout: clientTimeoutMs + 5000,
    // A tunnel or a stream may rightly be quiet for ever. Only the kernel can tell that its peer has vanished.
    keepAlive: true,
    keepAliveInitialDelay: clientTimeoutMs,
  };
}

/** A request whose body may still be arriving. */
interface Upload {
  readonly response: ServerResponse<Request>;
  /** When it began, or was last seen to get on if it may be slow. */
  since: number;
  bytesRead: number;
}

/** One HTTP port that lets go of clients that have gone silent, and can stop gracefully. */
export class HttpListener {
  readonly #log: Logger;
  readonly #handlers: HttpHandlers;
  readonly #server: Server;
  readonly #sockets = new Set<Socket>();
  /** The WebSockets that were left to `request`. */
  readonly #tunnels = new WeakSet<Socket>();
  readonly #uploads = new WeakMap<Socket, Upload>();
  #draining = false;
  #keepsAlive = true;

  constructor(log: Logger, handlers: HttpHandlers, clientTimeoutMs: number) {
    this.#log = log;
    this.#handlers = handlers;
    this.#server = createServer(
      { ...timeoutsFor(clientTimeoutMs), IncomingMessage: Request },
      (request, response) => {
        if (!this.#keepsAlive) response.shouldKeepAlive = false;
        if (!response.socket) closeIfTurnNeverComes(request.socket, response);
        if (hasBody(request))
          this.#uploads.set(request.socket, { response, since: performance.now(), bytesRead: 0 });
        response.on('close', () => {
          discardUnread(request);
          this.#closeIdleIfDraining();
        });
        handlers.prepare?.(request);
        this.#handle(request, response);
      },
    );
    this.#server.on('connection', (socket) => {
      this.#sockets.add(socket.on('close', () => this.#sockets.delete(socket)));
    });
    this.#server.on('upgrade', (request, socket, head) => this.#upgrade(request, socket as Socket, head));

    const watch = new StallWatch(clientTimeoutMs);
    const checks = setInterval(() => {
      for (const socket of watch.stalled(this.#sockets, performance.now())) socket.destroy();
      this.#cutLateUploads(5 * clientTimeoutMs, performance.now());
    }, clientTimeoutMs / 4).unref();
    this.#server.on('close', () => clearInterval(checks));
  }

  /** Resolves to the port, which matters when 0 was asked for. `setting` is named if it is taken. */
  listen(host: string, port: number, setting: string): Promise<number> {
    return new Promise((resolve, reject) => {
      this.#server.once('error', (error) => {
        const taken = `Port ${port} on ${host} is already in use. Stop what uses it, or set ${setting}.`;
        const other = `Cannot listen on ${host}:${port}: ${messageOf(error)}`;
        reject(new StartError(codeOf(error) === 'EADDRINUSE' ? taken : other));
      });
      // Given no host, Node.js listens on `::`, or on `0.0.0.0` where the kernel has no IPv6.
      this.#server.listen({ host: host === '::' ? undefined : host, port, backlog: 4096 }, () =>
        resolve((this.#server.address() as AddressInfo).port),
      );
    });
  }

  /** From now on each answer tells its caller that the connection ends with it. */
  endKeepAlive(): void {
    this.#keepsAlive = false;
  }

  /** Takes no more connections, and resolves when the requests in flight have been answered. */
  drain(): Promise<void> {
    this.#draining = true;
    // A tunnel has no end to wait for. Nor has a connection that a browser opened ahead of need, which
    // Node.js does not count as idle.
    for (const socket of this.#sockets) {
      if (this.#tunnels.has(socket) || socket.bytesRead === 0) socket.destroySoon();
    }
    return new Promise((resolve) => this.#server.close(() => resolve()));
  }

  destroy(): void {
    this.#server.close();
    for (const socket of this.#sockets) socket.destroy();
  }

  #cutLateUploads(limitMs: number, now: number): void {
    for (const socket of this.#sockets) {
      const upload = this.#uploads.get(socket);
      if (!upload || upload.response.req.complete) {
        this.#uploads.delete(socket);
        continue;
      }
      const { response, bytesRead } = upload;
      // While it is paused, it is the handler that keeps the client waiting.
      if (response.req.mayBeSlow && (socket.bytesRead > bytesRead || response.req.isPaused()))
        Object.assign(upload, { since: now, bytesRead: socket.bytesRead });
      if (now - upload.since < limitMs) continue;
      if (!response.headersSent)
        response.socket?.write('HTTP/1.1 408 Request Timeout\r\nConnection: close\r\n\r\n');
      socket.destroy();
    }
  }

  #closeIdleIfDraining(): void {
    if (this.#draining) setImmediate(() => this.#server.closeIdleConnections());
  }

  #handle(request: IncomingMessage, response: ServerResponse): void {
    const fail = (err: unknown): void => {
      this.#log.error({ err }, 'a request failed');
      if (response.headersSent) response.destroy();
      else sendJson(response, 500, { error: 'Internal error.' });
    };
    try {
      this.#handlers.request(request, response)?.catch(fail);
    } catch (error) {
      fail(error);
    }
  }

  #upgrade(request: IncomingMessage, socket: Socket, head: Buffer): void {
    socket.on('error', () => socket.destroy());
    this.#handlers.prepare?.(request);
    if (this.#handlers.upgrade?.(request, socket, head)) return;
    this.#tunnels.add(socket);
    if (head.length > 0) socket.unshift(head);
    const response = new ServerResponse(request);
    response.shouldKeepAlive = false;
    response.assignSocket(socket);
    // Node.js passes this on only to its own answers. Without it a large one would wait for ever.
    socket.on('drain', () => response.emit('drain'));
    response.on('finish', () => socket.destroySoon());
    this.#handle(request, response);
  }
}
