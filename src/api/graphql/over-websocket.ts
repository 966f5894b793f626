import type { IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { type ExecutionArgs, type ExecutionResult, GraphQLError } from 'graphql';
import { CloseCode, type SubscribePayload } from 'graphql-ws';
import { useServer } from 'graphql-ws/use/ws';
import { WebSocketServer } from 'ws';
import type { Clock } from '../../lib/clock.ts';
import { AuthError, type Authenticator, bearerToken, tokenOf } from '../auth/authenticator.ts';
import type { Caller } from '../auth/caller.ts';
import type { Yoga } from './over-http.ts';

export interface WebSocketParts {
  readonly clock: Clock;
  readonly yoga: Yoga;
  readonly authenticator: Authenticator;
  readonly maxRequestBytes: number;
  readonly stopping: AbortSignal;
}

/** How one operation runs: through Yoga's plugins, so that limits and masking are those of HTTP. */
interface Runner {
  execute(args: ExecutionArgs): Promise<ExecutionResult>;
  subscribe(args: ExecutionArgs): Promise<AsyncIterable<ExecutionResult> | ExecutionResult>;
}

/** A stranger's operations each get an error, as over HTTP, and then its socket is closed. */
const strangerGraceMs = 5000;
const goingAway = 1001;
const tryAgainLater = 1013;

/** Serves graphql-ws. Returns the handler for upgrade requests. */
export function serveWebSockets(
  parts: WebSocketParts,
): (request: IncomingMessage, socket: Socket, head: Buffer) => void {
  const { clock, yoga, authenticator } = parts;
  const server = new WebSocketServer({ noServer: true, maxPayload: parts.maxRequestBytes });

  useServer<{ authorization?: unknown; Authorization?: unknown }, { authentication: Caller | AuthError }>(
    {
      async onConnect({ connectionParams, extra }) {
        const token = bearerToken(connectionParams?.authorization ?? connectionParams?.Authorization);
        extra.authentication = await authenticator.authenticate(token ?? tokenOf(extra.request.headers));
        if (!(extra.authentication instanceof AuthError)) return;
        const { code } = extra.authentication;
        const closeCode = code === 'UNAUTHENTICATED' ? CloseCode.Forbidden : tryAgainLater;
        const cancel = clock.after(strangerGraceMs, () => extra.socket.close(closeCode, code));
        extra.socket.once('close', cancel);
      },
      onSubscribe: ({ extra: { authentication } }, _id, payload) =>
        authentication ? prepare(yoga, authentication, payload) : undefined,
      execute: (args) => (args.rootValue as Runner).execute(args),
      subscribe: (args) => (args.rootValue as Runner).subscribe(args),
    },
    server,
  );

  // Closed, and not completed, so that clients reconnect to whichever server comes next.
  parts.stopping.addEventListener('abort', () => {
    for (const client of server.clients) client.close(goingAway, 'The server is stopping.');
  });

  return (request, socket, head) =>
    server.handleUpgrade(request, socket, head, (client) => server.emit('connection', client, request));
}

async function prepare(
  yoga: Yoga,
  authentication: Caller | AuthError,
  payload: SubscribePayload,
): Promise<ExecutionArgs | readonly GraphQLError[]> {
  if (authentication instanceof AuthError) {
    return [new GraphQLError(authentication.message, { extensions: { code: authentication.code } })];
  }
  const { schema, parse, validate, contextFactory, execute, subscribe } = yoga.getEnveloped({
    authentication,
    params: payload,
  });
  // An error thrown from here would close the socket, with every other operation on it.
  try {
    const document = parse(payload.query);
    const errors = validate(schema, document);
    if (errors.length > 0) return errors;
    const { operationName, variables: variableValues } = payload;
    const rootValue: Runner = { execute, subscribe };
    return {
      schema,
      document,
      operationName,
      variableValues,
      rootValue,
      contextValue: await contextFactory(),
    };
  } catch (error) {
    if (error instanceof GraphQLError) return [error];
    throw error;
  }
}
