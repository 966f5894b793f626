import { once, setMaxListeners } from 'node:events';
import type { IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { CloseCode } from 'graphql-ws';
import { useServer } from 'graphql-ws/use/ws';
import type { Logger } from 'pino';
import { type WebSocket, WebSocketServer } from 'ws';
import type { Cancel, Clock } from '../../lib/clock.ts';
import { AuthError } from '../auth/auth-error.ts';
import { bearerToken, tokenOf } from '../auth/authenticator.ts';
import type { Caller } from '../auth/caller.ts';
import { requestTooLarge } from '../limits.ts';
import type { ApiParts } from '../services.ts';
import type { Yoga } from './over-http.ts';
import { forClient, prepare, runnerOf } from './socket-operation.ts';

export interface WebSocketParts extends ApiParts {
  readonly clock: Clock;
  readonly log: Logger;
  readonly yoga: Yoga;
  readonly stopping: AbortSignal;
}

interface Connection {
  readonly socket: Socket;
  /** The ids of the queries and mutations that are running. */
  readonly calls: Set<string>;
  readonly closed: AbortSignal;
  /** Set once it has shown a good credential. */
  trusted: boolean;
  /** Ends the time that it has to show one. */
  readonly cancelDeadline: Cancel;
  lastMessageBytes: number;
}

/** A stranger's operations each get an error, as over HTTP, and then its socket is closed. */
const strangerGraceMs = 5000;
/** All that a peer may send before it has shown a good credential. */
const strangerBytes = 256 * 1024;
const tooBig = 1009;
const goingAway = 1001;
const tryAgainLater = 1013;
const stoppingMessage = 'The server is stopping.';

/** Serves graphql-ws. Returns the handler for upgrade requests. */
export function serveWebSockets(
  parts: WebSocketParts,
): (request: IncomingMessage, socket: Socket, head: Buffer) => void {
  const { clock, log, authenticator, stopping, limits, allowances, lapses } = parts;
  // With room to spare, so that an operation which is somewhat too large is refused, and its socket lives.
  const server = new WebSocketServer({ noServer: true, maxPayload: limits.maxRequestBytes + 8 * 2 ** 20 });
  const connections = new WeakMap<WebSocket, Connection>();

  function closeIfDrained(client: WebSocket): void {
    const connection = connections.get(client);
    if (!stopping.aborted || connection?.calls.size !== 0) return;
    client.close(goingAway, stoppingMessage);
    // A peer that never answers the close must not hold up the stop.
    connection.socket.destroySoon();
  }

  function admit(caller: Caller | AuthError, connection: Connection | undefined): Caller | AuthError {
    if (stopping.aborted) return new AuthError('UNAVAILABLE', stoppingMessage);
    if (caller instanceof AuthError) return caller;
    // graphql-ws gets here in the same step in which the message arrives.
    const bytes = connection?.lastMessageBytes ?? 0;
    if (bytes > limits.maxRequestBytes) return requestTooLarge(limits);
    const admitted = lapses.of(caller) ?? allowances.admit(caller);
    allowances.chargeFor(caller, { bytes });
    return admitted;
  }

  function track(client: WebSocket, socket: Socket): void {
    const life = new AbortController();
    setMaxListeners(0, life.signal);
    const shutOut = (code: number, reason: string): void => {
      client.close(code, reason);
      socket.destroySoon();
    };
    const late = `No credential within ${limits.socketAuthSeconds} s (TENANTRY_SOCKET_AUTH_SECONDS).`;
    const cancelDeadline = clock.after(limits.socketAuthSeconds * 1000, () =>
      shutOut(CloseCode.ConnectionInitialisationTimeout, late),
    );
    const connection = {
      socket,
      calls: new Set<string>(),
      closed: life.signal,
      trusted: false,
      cancelDeadline,
      lastMessageBytes: 0,
    };
    connections.set(client, connection);
    socket.on('data', () => {
      if (!connection.trusted && socket.bytesRead > strangerBytes)
        shutOut(tooBig, 'Send a credential first.');
    });
    client.on('message', (data: Buffer) => {
      connection.lastMessageBytes = data.length;
    });
    client.once('close', () => {
      cancelDeadline();
      life.abort();
    });
  }

  useServer<{ authorization?: unknown; Authorization?: unknown }, { authentication: Caller | AuthError }>(
    {
      // Otherwise it tells a client the message of a fault, and writes to the console past the log.
      isProd: true,
      connectionInitWaitTimeout: 0,
      async onConnect({ connectionParams, extra }) {
        const connection = connections.get(extra.socket);
        connection?.cancelDeadline();
        const token = bearerToken(connectionParams?.authorization ?? connectionParams?.Authorization);
        extra.authentication = await authenticator.authenticate(token ?? tokenOf(extra.request.headers));
        if (connection) connection.trusted = !(extra.authentication instanceof AuthError);
        if (!(extra.authentication instanceof AuthError)) return;
        const { code } = extra.authentication;
        const closeCode =
          code === 'UNAUTHENTICATED' || code === 'FORBIDDEN' ? CloseCode.Forbidden : tryAgainLater;
        const cancel = clock.after(strangerGraceMs, () => extra.socket.close(closeCode, code));
        extra.socket.once('close', cancel);
      },
      onSubscribe({ extra: { authentication, socket } }, id, payload) {
        const admitted = authentication && admit(authentication, connections.get(socket));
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
      track(client, socket);
      server.emit('connection', client, request);
      // A bad frame is the peer's fault and `ws` closes for it. graphql-ws would print it as our own.
      client.removeAllListeners('error');
      client.on('error', (error) => log.debug({ error: error.message }, 'a WebSocket failed'));
      closeIfDrained(client);
    });
}
