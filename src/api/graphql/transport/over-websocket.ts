import { isUtf8 } from 'node:buffer';
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import type { ExecutionResult } from 'graphql';
import { CloseCode, handleProtocols, makeServer } from 'graphql-ws';
import { isAsyncIterable } from 'graphql-yoga';
import { type WebSocket, WebSocketServer } from 'ws';
import { every, systemClock } from '../../../lib/clock.ts';
import type { Basics } from '../../../lib/index.ts';
import { AuthError } from '../../auth/auth-error.ts';
import { bearerToken, tokenOf } from '../../auth/authenticator.ts';
import type { Caller } from '../../auth/caller.ts';
import { requestTooLarge } from '../../limits.ts';
import type { ApiDeps } from '../../services.ts';
import type { Yoga } from './over-http.ts';
import { pingsPerTimeout, SocketConnection } from './socket-connection.ts';
import { forClient, prepare, runnerOf, sentBy } from './socket-operation.ts';

interface Peer {
  readonly connection: SocketConnection;
  /** From the upgrade request, for a client that has none in its first message. */
  readonly headerToken: string | undefined;
  authentication?: Caller | AuthError;
}

/** A stranger's operations each get an error, as over HTTP, and then its socket is closed. */
const strangerGraceMs = 5000;
const goingAway = 1001;
const tryAgainLater = 1013;
const stoppingMessage = 'The server is stopping.';

/** Serves graphql-ws. Returns the handler for upgrade requests. */
export function serveWebSockets(
  { clock, log }: Basics,
  { authenticator, limits, allowances, lapses, system }: ApiDeps,
  yoga: Yoga,
): (request: IncomingMessage, socket: Socket, head: Buffer) => void {
  const { stopping } = system.readiness;
  // With room to spare, so that an operation which is somewhat too large is refused, and its socket lives.
  const maxPayload = limits.maxRequestBytes + 8 * 2 ** 20;
  const sockets = new WebSocketServer({ noServer: true, clientTracking: false, handleProtocols, maxPayload });
  const connections = new Set<SocketConnection>();

  function closeIfDrained(connection: SocketConnection): void {
    if (stopping.aborted && connection.calls.size === 0) connection.shut(goingAway, stoppingMessage);
  }

  function admit({ authentication: caller, connection }: Peer): Caller | AuthError {
    if (stopping.aborted || !caller) return new AuthError('UNAVAILABLE', stoppingMessage);
    if (caller instanceof AuthError) return caller;
    // graphql-ws gets here in the same step in which the message arrives.
    const bytes = connection.lastMessageBytes;
    if (bytes > limits.maxRequestBytes) return requestTooLarge(limits);
    const admitted = lapses.of(caller) ?? allowances.admit(caller);
    allowances.chargeFor(caller, { bytes });
    return admitted;
  }

  const protocol = makeServer<{ authorization?: unknown; Authorization?: unknown }, Peer>({
    connectionInitWaitTimeout: 0,
    async onConnect({ connectionParams, extra: peer }) {
      peer.connection.introduced();
      const token = bearerToken(connectionParams?.authorization ?? connectionParams?.Authorization);
      peer.authentication = await authenticator.authenticate(token ?? peer.headerToken);
      if (!(peer.authentication instanceof AuthError)) return peer.connection.trust();
      const { code } = peer.authentication;
      const isRefusal = code === 'UNAUTHENTICATED' || code === 'FORBIDDEN';
      peer.connection.closeAfter(strangerGraceMs, isRefusal ? CloseCode.Forbidden : tryAgainLater, code);
    },
    onSubscribe({ extra: peer }, id, payload) {
      const { calls, closed } = peer.connection;
      return prepare({ yoga, log }, { authentication: admit(peer), closed }, payload, () => calls.add(id));
    },
    execute: (args) => runnerOf(args).execute(args),
    subscribe: (args) => runnerOf(args).subscribe(args),
    onOperation: ({ extra: { connection } }, id, _payload, _args, result) =>
      isAsyncIterable(result) ? sentBy(connection, id, result as AsyncIterable<ExecutionResult>) : undefined,
    onNext: (_context, _id, _payload, _args, result) => ({
      ...result,
      errors: result.errors?.map(forClient),
    }),
    onError: (_context, _id, _payload, errors) => errors.map(forClient),
    async onComplete({ extra: { connection } }, id) {
      const wasCall = connection.calls.delete(id);
      if (!stopping.aborted || !connection.isOpen) return;
      // A subscription is closed, and not completed, so that its client goes on to the next server.
      if (wasCall) setImmediate(closeIfDrained, connection);
      else await once(connection.closed, 'abort');
    },
  });

  function accept(client: WebSocket, socket: Socket, headerToken: string | undefined): void {
    const connection = new SocketConnection(client, socket, clock, limits);
    const fail = (err: unknown): void => {
      log.error({ err }, 'a WebSocket failed');
      client.close(CloseCode.InternalServerError, 'Internal server error');
    };
    const closed = protocol.opened(
      {
        protocol: client.protocol,
        send: (message) => connection.send(message),
        close: (code, reason) => client.close(code, reason),
        onMessage: (handle) =>
          void client.on('message', (data: Buffer) => {
            // `ws` checks text frames in this way, but lets any binary frame through.
            if (isUtf8(data)) handle(String(data)).catch(fail);
            else client.close(CloseCode.BadRequest, 'The message is not UTF-8 text.');
          }),
      },
      { connection, headerToken },
    );
    connections.add(connection);
    client.once('close', (code, reason) => {
      connections.delete(connection);
      closed(code, String(reason)).catch(fail);
    });
    // A bad frame is the peer's fault, and `ws` closes for it.
    client.on('error', (error) => log.debug({ error: error.message }, 'a WebSocket failed'));
    closeIfDrained(connection);
  }

  // Whether a peer answers is a matter of the network, and of no clock that a test may move.
  every(systemClock, (limits.clientTimeoutSeconds * 1000) / pingsPerTimeout, stopping, () => {
    for (const connection of connections) connection.ping();
  });
  stopping.addEventListener('abort', () => connections.forEach(closeIfDrained));

  return (request, socket, head) =>
    sockets.handleUpgrade(request, socket, head, (client) =>
      accept(client, socket, tokenOf(request.headers)),
    );
}
