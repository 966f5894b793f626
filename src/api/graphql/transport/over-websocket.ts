import { once } from 'node:events';
import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { Readable } from 'node:stream';
import type { ExecutionResult } from 'graphql';
import { CloseCode, handleProtocols, makeServer } from 'graphql-ws';
import { isAsyncIterable } from 'graphql-yoga';
import { type WebSocket, WebSocketServer } from 'ws';
import { every, systemClock } from '../../../lib/clock.ts';
import type { Basics } from '../../../lib/index.ts';
import { AuthError } from '../../auth/auth-error.ts';
import { bearerToken } from '../../auth/authenticator.ts';
import type { Caller } from '../../auth/caller.ts';
import type { ApiDeps } from '../../services.ts';
import { partyOf } from '../../sharing/share.ts';
import type { Context } from '../context.ts';
import type { Yoga } from './over-http.ts';
import { pingsPerTimeout, SocketConnection, tryAgainLater } from './socket-connection.ts';
import { type Arrival, SocketIntake } from './socket-intake.ts';
import { forClient, prepare, resultForClient, runnerOf, sentBy } from './socket-operation.ts';

interface Peer {
  readonly connection: SocketConnection;
  /** Of the upgrade request. Its token serves a client that has none in its first message. */
  readonly headers: IncomingHttpHeaders;
  authentication?: Caller | AuthError;
  /** That of the latest message. graphql-ws asks about an operation in the step in which it is given it. */
  arrival?: Arrival;
}

/** A stranger's operations each get an error, as over HTTP, and then its socket is closed. */
const strangerGraceMs = 5000;
const goingAway = 1001;
const stoppingMessage = 'The server is stopping.';

/** Serves graphql-ws. Returns the handler for upgrade requests. */
export function serveWebSockets(
  { clock, log }: Basics,
  deps: ApiDeps,
  yoga: Yoga,
): (request: IncomingMessage, socket: Socket, head: Buffer) => void {
  const { authenticator, limits, allowances, lapses, system } = deps;
  const { stopping } = system.readiness;
  // With room to spare, so that an operation which is somewhat too large is refused, and its socket lives.
  const maxPayload = limits.maxRequestBytes + 8 * 2 ** 20;
  const sockets = new WebSocketServer({
    noServer: true,
    clientTracking: false,
    handleProtocols,
    maxPayload,
    allowSynchronousEvents: false,
  });
  const connections = new Set<SocketConnection>();

  function closeIfDrained(connection: SocketConnection): void {
    if (stopping.aborted && connection.calls.size === 0) connection.shut(goingAway, stoppingMessage);
  }

  function admit({ authentication: caller, arrival }: Peer): Caller | AuthError {
    if (stopping.aborted || !caller) return new AuthError('UNAVAILABLE', stoppingMessage);
    if (caller instanceof AuthError) return caller;
    if (arrival?.share.party !== partyOf(caller).key)
      return new AuthError('UNAUTHENTICATED', 'Wait for connection_ack before sending an operation.');
    const admitted = lapses.of(caller) ?? allowances.admit(caller);
    return arrival.refusal ?? admitted;
  }

  const protocol = makeServer<{ authorization?: unknown; Authorization?: unknown }, Peer>({
    connectionInitWaitTimeout: 0,
    async onConnect({ connectionParams, extra: peer }) {
      peer.connection.introduced();
      const token = bearerToken(connectionParams?.authorization ?? connectionParams?.Authorization);
      peer.authentication = await authenticator.authenticate(peer.headers, token);
      if (!(peer.authentication instanceof AuthError)) return peer.connection.trust();
      const { code } = peer.authentication;
      const isRefusal = code === 'UNAUTHENTICATED' || code === 'FORBIDDEN';
      peer.connection.closeAfter(strangerGraceMs, isRefusal ? CloseCode.Forbidden : tryAgainLater, code);
    },
    onSubscribe({ extra: peer }, id, payload) {
      const { calls, closed } = peer.connection;
      const { share } = peer.arrival as Arrival;
      return prepare({ yoga, log }, { authentication: admit(peer), share, closed }, payload, () =>
        calls.add(id),
      );
    },
    execute: (args) => runnerOf(args).execute(args),
    subscribe: (args) => runnerOf(args).subscribe(args),
    onOperation({ extra: { connection } }, id, _payload, { contextValue }, result) {
      const { share } = contextValue as Context;
      if (isAsyncIterable(result))
        return sentBy(connection, id, result as AsyncIterable<ExecutionResult>, share);
      return share.mayHaveLargeAnswer ? sentBy(connection, id, Readable.from([result]), share) : undefined;
    },
    onNext: (_context, _id, _payload, _args, result) => resultForClient(result),
    onError: (_context, _id, _payload, errors) => errors.map(forClient),
    async onComplete({ extra: { connection } }, id) {
      const wasCall = connection.calls.delete(id);
      if (!stopping.aborted || !connection.isOpen) return;
      // A subscription is closed, and not completed, so that its client goes on to the next server.
      if (wasCall) setImmediate(closeIfDrained, connection);
      else await once(connection.closed, 'abort');
    },
  });

  function accept(client: WebSocket, socket: Socket, headers: IncomingHttpHeaders): void {
    const connection = new SocketConnection(client, socket, clock, limits);
    const peer: Peer = { connection, headers };
    const fail = (err: unknown): void => {
      log.error({ err }, 'a WebSocket failed');
      client.close(CloseCode.InternalServerError, 'Internal server error');
    };
    const closed = protocol.opened(
      {
        protocol: client.protocol,
        send: (message) => connection.send(message),
        close: (code, reason) => client.close(code, reason),
        onMessage(handle) {
          const intake = new SocketIntake(clock, deps, connection, {
            caller: () => peer.authentication,
            fail,
            handle(message, arrival) {
              peer.arrival = arrival;
              // It parses only a string, and takes anything else as parsed.
              return handle(message as unknown as string);
            },
          });
          socket.prependListener('data', (bytes: Buffer) => intake.onBytes(bytes));
          client.on('message', (data: Buffer) => intake.onMessage(data));
          for (const frame of ['ping', 'pong'])
            client.on(frame, (data: Buffer) => intake.onControlFrame(data));
        },
      },
      peer,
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
    sockets.handleUpgrade(request, socket, head, (client) => accept(client, socket, request.headers));
}
