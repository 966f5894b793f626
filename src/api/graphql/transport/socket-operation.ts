// One operation on a WebSocket, run through Yoga's plugins so that limits and errors are those of HTTP.
import {
  type ExecutionArgs,
  type ExecutionResult,
  type FormattedExecutionResult,
  GraphQLError,
  type GraphQLFormattedError,
  getOperationAST,
} from 'graphql';
import type { SubscribePayload } from 'graphql-ws';
import type { Logger } from 'pino';
import { jsonPieces } from '../../../lib/json-pieces.ts';
import { AuthError } from '../../auth/auth-error.ts';
import type { Share } from '../../sharing/share.ts';
import type { Admission, Yoga } from './over-http.ts';
import type { SocketConnection } from './socket-connection.ts';

interface Runner {
  execute(args: ExecutionArgs): Promise<ExecutionResult>;
  subscribe(args: ExecutionArgs): Promise<AsyncIterable<ExecutionResult> | ExecutionResult>;
}

/** graphql-ws hands only the arguments from one step to the next, so the runner travels in them. */
export function runnerOf(args: ExecutionArgs): Runner {
  return args.rootValue as Runner;
}

/**
 * The arguments to run an operation with, or why it cannot run. It never throws, since that would close
 * the socket with every other operation on it. `onExecute` is called as a query or mutation starts.
 */
export async function prepare(
  { yoga, log }: { yoga: Yoga; log: Logger },
  { authentication, share, closed }: Admission,
  payload: SubscribePayload,
  onExecute: () => void,
): Promise<ExecutionArgs | readonly GraphQLError[]> {
  if (authentication instanceof AuthError) return failure(authentication.code, authentication.message);
  try {
    const { schema, parse, validate, contextFactory, execute, subscribe } = yoga.getEnveloped({
      authentication,
      share,
      closed,
      params: payload,
    });
    const { query, operationName, variables: variableValues } = payload;
    const document = parse(query);
    if (!getOperationAST(document, operationName)) {
      return failure('OPERATION_RESOLUTION_FAILURE', 'Could not determine what operation to execute.');
    }
    const errors = validate(schema, document);
    if (errors.length > 0) return errors;
    const rootValue: Runner = {
      subscribe,
      execute(args) {
        onExecute();
        return execute(args);
      },
    };
    return {
      schema,
      document,
      operationName,
      variableValues,
      rootValue,
      contextValue: await contextFactory(),
    };
  } catch (err) {
    if (err instanceof GraphQLError) return [err];
    log.error({ err }, 'a GraphQL operation failed');
    return failure('INTERNAL_SERVER_ERROR', 'Unexpected error.');
  }
}

/** Subscribers that are alike get the very same result, which is then serialised once. */
const serialised = new WeakMap<ExecutionResult, string>();

function serialise(result: ExecutionResult): string {
  const payload = serialised.get(result) ?? JSON.stringify(resultForClient(result));
  serialised.set(result, payload);
  return payload;
}

export function resultForClient<Data>(result: ExecutionResult<Data>): FormattedExecutionResult<Data> {
  return { ...result, errors: result.errors?.map(forClient) };
}

/**
 * Sends a stream's results by itself, since graphql-ws would serialise each for every subscriber, and a large one in one go. What it
 * returns for graphql-ws has no items, ends with the stream, and stops that when it is stopped.
 */
export function sentBy(
  connection: SocketConnection,
  id: string,
  stream: AsyncIterable<ExecutionResult>,
  share: Share,
): AsyncIterableIterator<never> {
  const results = stream[Symbol.asyncIterator]();
  const head = `{"id":${JSON.stringify(id)},"type":"next","payload":`;
  const done = { done: true, value: undefined } as const;
  let stopped = false;
  const stop = async (): Promise<typeof done> => {
    stopped = true;
    await results.return?.();
    return done;
  };
  return {
    async next() {
      while (connection.isOpen) {
        const { done: ended, value: result } = await results.next();
        if (ended || stopped) return done;
        const backlog = share.mayHaveLargeAnswer
          ? connection.sendInPieces(head, jsonPieces(resultForClient(result), share.pacer), '}')
          : connection.send(`${head}${serialise(result)}}`);
        if (backlog) await backlog;
      }
      return stop();
    },
    return: stop,
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}

/** An error without the notes that Yoga leaves on it for its own HTTP layer. */
export function forClient(error: GraphQLError): GraphQLFormattedError {
  const { http: _http, unexpected: _unexpected, ...extensions } = error.extensions;
  return { ...error.toJSON(), extensions: Object.keys(extensions).length > 0 ? extensions : undefined };
}

function failure(code: string, message: string): GraphQLError[] {
  return [new GraphQLError(message, { extensions: { code } })];
}
