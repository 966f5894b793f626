import { once, setMaxListeners } from 'node:events';
import type { IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { CloseCode } from 'graphql-ws';
import { useServer } from 'graphql-ws/use/ws';
import type { Logger } from 'pino';
import { type WebSocket, WebSocketServer } from 'ws';
import type { Clock } from '../../lib/clock.ts';
import { AuthError, type Authenticator, bearerToken, tokenOf } from '../auth/authenticator.ts';
import type { Caller } from '../auth/caller.ts';
import type { Yoga } from './over-http.ts';
import { forClient, prepare, runnerOf } from './socket-operation.ts';

export interface WebSocketParts {
  readonly clock: Clock;
  readonly log: Logger;
  readonly yoga: Yoga;
  readonly authenticator: Authenticator;
  readonly maxRequestBytes: number;
  readonly stopping: AbortSignal;
}

interface Connection {
  readonly socket: Socket;
  /** The ids of the queries and mutations that are running. */
  readonly calls: Set<string>;
  readonly closed: AbortSignal;
}

/** A stranger's operations each get an error, as over HTTP, and then its socket is closed. */
const strangerGraceMs = 5000;
const goingAway = 1001;
const tryAgainLater = 1013;
const stoppingMessage = 'The server is stopping.';

/** Serves graphql-ws. Returns the handler for upgrade requests. */
export function serveWebSockets(
  parts: WebSocketParts,
): (request: IncomingMessage, socket: Socket, head: Buffer) => void {
  const { clock, log, authenticator, stopping } = parts;
  const server = new WebSocketServer({ noServer: true, maxPayload: parts.maxRequestBytes });
  const connections = new WeakMap<WebSocket, Connection>();

  function closeIfDrained(client: WebSocket): void {
    const connection = connections.get(client);
    if (!stopping.aborted || connection?.calls.size !== 0) return;
    client.close(goingAway, stoppingMessage);
    // A peer that never answers the close must not hold up the stop.
    connection.socket.destroySoon();
  }

  useServer<{ authorization?: unknown; Authorization?: unknown }, { authentication: Caller | AuthError }>(
    {
      // Otherwise it tells a client the message of a fault, and writes to the console past the log.
      isProd: true,
      async onConnect({ connectionParams, extra }) {
        const token = bearerToken(connectionParams?.authorization ?? connectionParams?.Authorization);
        extra.authentication = await authenticator.authenticate(token ?? tokenOf(extra.request.headers));
        if (!(extra.authentication instanceof AuthError)) return;
        const { code } = extra.authentication;
        const closeCode = code === 'UNAUTHENTICATED' ? CloseCode.Forbidden : tryAgainLater;
        const cancel = clock.after(strangerGraceMs, () => extra.socket.close(closeCode, code));
        extra.socket.once('close', cancel);
      },
      onSubscribe({ extra: { authentication, socket } }, id, payload) {
        const admitted = stopping.aborted ? new AuthError('UNAVAILABLE', stoppingMessage) : authentication;
        const { calls, closed } = connections.get(socket) ?? {};
        return (
          admitted && prepare(parts, { authentication: admitted, closed }, payload, () => calls?.add(id))
        );
      },
      execute: (args) => runnerOf(args).execute(args),
      subscribe: (args) => runnerOf(args).subscribe(args),
      onNext: (_context, _id, _payload, _args, result) => ({
        ...result,
        errors: result.errors?.map(forClient),
      }),
      onError: (_context, _id, _payload, errors) => errors.map(forClient),
      async onComplete({ extra: { socket } }, id) {
        const wasCall = connections.get(socket)?.calls.delete(id);
        if (!stopping.aborted || socket.readyState !== socket.OPEN) return;
        // A subscription is closed, and not completed, so that its client goes on to the next server.
        if (wasCall) setImmediate(closeIfDrained, socket);
        else await once(socket, 'close').catch(() => {});
      },
    },
    server,
  );

  stopping.addEventListener('abort', () => {
    for (const client of server.clients) closeIfDrained(client);
  });

  return (request, socket, head) =>
    server.handleUpgrade(request, socket, head, (client) => {
      const life = new AbortController();
      setMaxListeners(0, life.signal);
      client.once('close', () => life.abort());
      connections.set(client, { socket, calls: new Set(), closed: life.signal });
      server.emit('connection', client, request);
      // A bad frame is the peer's fault and `ws` closes for it. graphql-ws would print it as our own.
      client.removeAllListeners('error');
      client.on('error', (error) => log.debug({ error: error.message }, 'a WebSocket failed'));
      closeIfDrained(client);
    });
}
