import type { Readable } from 'node:stream';
import type { DocumentTypeDecoration } from '@graphql-typed-document-node/core';
import { codeOf } from '../../lib/errors.ts';
import { Failure } from '../failure.ts';
import type { Connection } from './connection.ts';
import type { ProblemFragment } from './generated/operations.ts';
import { type Answer, answerOf, notTheApi, post, send, unreachable } from './post.ts';
import { failedWith, refused, TooSoon, type TopLevelError } from './refusals.ts';

export type Operation<Result, Variables> = DocumentTypeDecoration<Result, Variables>;

type Payload<Result> = Result[keyof Result];
/** A payload without user errors has all of its other fields. */
type Accepted<P> = { [Field in Exclude<keyof P, 'userErrors'>]: NonNullable<P[Field]> };

/** The public API, as one caller. Whatever goes wrong is thrown as a Failure. */
export class Api {
  /** Asked anew each time, so that a long-running command follows a local server that restarts. */
  readonly connection: () => Connection;
  /** Ends every request and stream. */
  readonly signal: AbortSignal;

  constructor(connection: () => Connection, signal = new AbortController().signal) {
    this.connection = connection;
    this.signal = signal;
  }

  async query<Result, Variables>(
    operation: Operation<Result, Variables>,
    variables: NoInfer<Variables>,
  ): Promise<Result> {
    const connection = this.connection();
    const request = Buffer.from(JSON.stringify({ query: String(operation), variables }));
    const answer = await post(connection, '/graphql', 'application/json', request, this.signal);
    const { data, errors } = answer.body as { data?: Result; errors?: TopLevelError[] };
    if (Array.isArray(errors)) throw failedWith(errors, connection.tokenSource);
    if (!data) throw answer.status === 404 ? notTheApi(connection.url, 404) : httpFailure(connection, answer);
    return data;
  }

  /** Sends one mutation, and returns its payload. */
  async change<Result extends Record<string, { userErrors: ProblemFragment[] }>, Input>(
    operation: Operation<Result, { input: Input }>,
    input: NoInfer<Input>,
  ): Promise<Accepted<Payload<Result>>> {
    const [payload] = Object.values(await this.query(operation, { input }));
    const { userErrors = [], ...accepted } = payload ?? {};
    if (userErrors.length > 0) throw refused(userErrors);
    return accepted as Accepted<Payload<Result>>;
  }

  /** Returns the id under which the zip can be linted and deployed. */
  async upload(zip: Buffer): Promise<string> {
    const connection = this.connection();
    const answer = await post(connection, '/uploads', 'application/zip', zip, this.signal);
    if (typeof answer.body.upload !== 'string') throw httpFailure(connection, answer);
    return answer.body.upload;
  }

  /** Streams a zip to a route that answers with JSON. */
  async sendZip<Result>(path: string, zip: Readable): Promise<Result> {
    const connection = this.connection();
    const answer = await post(connection, path, 'application/zip', zip, this.signal);
    if (answer.status !== 200) throw httpFailure(connection, answer);
    return answer.body as Result;
  }

  /** Streams a route's answer to `save`. */
  async download(path: string, save: (content: Readable) => Promise<void>): Promise<void> {
    const connection = this.connection();
    const response = await send(connection, path, 'application/json', Buffer.alloc(0), this.signal);
    if (response.statusCode !== 200) throw httpFailure(connection, await answerOf(connection, response));
    await save(response).catch((error: unknown) => {
      throw codeOf(error) === 'ECONNRESET' ? unreachable(connection.url, error) : error;
    });
  }
}

function httpFailure({ url }: Connection, { status, body }: Answer): Failure {
  if (typeof body.error !== 'string') return notTheApi(url, status);
  if (status === 401 || status === 403) return new Failure('denied', body.error);
  if (status === 404) return new Failure('notFound', body.error);
  if (status === 429) return new TooSoon('failed', body.error);
  return new Failure(status === 503 ? 'unavailable' : 'failed', body.error);
}
