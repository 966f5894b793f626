import http, { type ClientRequest, type IncomingMessage } from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { type Backoff, backoffDelay } from '../../lib/backoff.ts';
import { type Clock, sleep } from '../../lib/clock.ts';
import { codeOf, messageOf } from '../../lib/errors.ts';
import { isRecord, parseJson } from '../../lib/json.ts';
import { ClusterError } from '../index.ts';
import type { Kind } from '../kinds.ts';
import type { Access, Credentials } from './credentials.ts';
import { Silence } from './silence.ts';
import { errorFromStatus, lostRaceForQuota, type Status } from './status.ts';

export interface ApiRequest {
  readonly kind: Kind;
  readonly method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  readonly path: string;
  readonly body?: unknown;
  readonly signal?: AbortSignal;
}

export interface Deadlines {
  /** The longest silence from the API server during a request. */
  readonly requestMs: number;
  /** The longest silence on a watch. */
  readonly watchStallMs: number;
}

const maxThrottledAttempts = 3;
/** About three seconds in all. */
const quotaRetries: Backoff & { most: number } = { firstMs: 20, maxMs: 500, most: 10 };
const probePath = '/version';

class NoAnswer extends Error {}

/** Requests to the API server, with deadlines. One is repeated after a 429, a 401 or a race for a quota. */
export class ApiClient {
  readonly #clock: Clock;
  readonly #credentials: Credentials;
  readonly #deadlines: Deadlines;
  readonly #silence: Silence;

  constructor(clock: Clock, credentials: Credentials, deadlines: Deadlines) {
    this.#clock = clock;
    this.#credentials = credentials;
    this.#deadlines = deadlines;
    this.#silence = new Silence(clock, () => this.#probe());
  }

  async json<T>(request: ApiRequest): Promise<T> {
    try {
      return JSON.parse(await text(await this.#open(request))) as T;
    } catch (error) {
      throw asClusterError(error);
    }
  }

  /** Resolves once the server has accepted the request, to the lines that it goes on to send. */
  async lines(request: ApiRequest): Promise<AsyncIterable<string>> {
    try {
      const response = await this.#open(request);
      response.setTimeout(this.#deadlines.watchStallMs);
      return linesOf(response, request.signal);
    } catch (error) {
      throw asClusterError(error);
    }
  }

  /** Like `lines`, for text that may pause for any length of time. */
  async text(request: ApiRequest): Promise<AsyncIterable<string>> {
    try {
      const response = await this.#open(request);
      response.setTimeout(0).socket.setKeepAlive(true, this.#deadlines.watchStallMs);
      return textOf(response, request.signal);
    } catch (error) {
      throw asClusterError(error);
    }
  }

  async #open(request: ApiRequest): Promise<IncomingMessage> {
    await this.#silence.requireEnded();
    let credentialsReread = false;
    let quotaRaces = 0;
    let throttlings = 0;
    for (;;) {
      const access = this.#credentials.get();
      const response = await this.#send(request, await access);
      const code = response.statusCode ?? 0;
      if (code < 300) return response;

      const status = { ...parseStatus(await text(response)), code };
      const retryAfterMs = code === 429 ? (Number(response.headers['retry-after']) || 1) * 1000 : undefined;
      if (code === 401 && !credentialsReread) {
        credentialsReread = true;
        this.#credentials.refused(access);
      } else if (
        retryAfterMs &&
        retryAfterMs < this.#deadlines.requestMs &&
        ++throttlings < maxThrottledAttempts
      ) {
        await sleep(this.#clock, retryAfterMs, request.signal);
      } else if (lostRaceForQuota(status, request.path)) {
        // Not a `Conflict`, which tells a caller that someone else has written its object.
        if (++quotaRaces > quotaRetries.most)
          throw new ClusterError('Unavailable', `The namespace's quota is too busy: ${status.message}`);
        await sleep(this.#clock, backoffDelay(quotaRetries, quotaRaces), request.signal);
      } else {
        throw errorFromStatus(request.kind, status, retryAfterMs);
      }
    }
  }

  async #probe(): Promise<void> {
    const access = await this.#credentials.get();
    const { agent } = access.options;
    // Idle connections may have died with the one that timed out, and each would cost a request its deadline.
    if (agent instanceof http.Agent)
      for (const socket of Object.values(agent.freeSockets).flat()) socket?.destroy();
    (await this.#send({ method: 'GET', path: probePath }, access)).resume();
  }

  async #send(request: Omit<ApiRequest, 'kind'>, access: Access): Promise<IncomingMessage> {
    const { method, path, body, signal } = request;
    const { server, options } = access;
    const headers = {
      ...options.headers,
      accept: 'application/json',
      'user-agent': 'tenantry',
      'content-type': method === 'PATCH' ? 'application/merge-patch+json' : 'application/json',
    };
    const payload = body === undefined ? undefined : Buffer.from(JSON.stringify(body));
    const outgoing = (server.startsWith('https:') ? https : http).request(server + path, {
      ...options,
      method,
      headers: payload ? { ...headers, 'content-length': payload.length } : headers,
      timeout: this.#deadlines.requestMs,
    });
    try {
      const response = await exchange(outgoing, payload, signal);
      this.#silence.end();
      return response;
    } catch (error) {
      if (error instanceof NoAnswer && path !== probePath) this.#silence.begin(error);
      // The server closed an idle connection just as we reused it. Repeating even a write is safe, as a
      // create names its object and the rest are idempotent or conditional.
      if (outgoing.reusedSocket && codeOf(error) === 'ECONNRESET') return this.#send(request, access);
      throw error;
    }
  }
}

/** Sends the request, and ends it or its response on silence or abort. */
function exchange(
  outgoing: ClientRequest,
  payload: Buffer | undefined,
  signal: AbortSignal | undefined,
): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    let current: ClientRequest | IncomingMessage = outgoing;
    const abort = (): void => void current.destroy(new Error('the request was cancelled'));
    signal?.addEventListener('abort', abort);
    outgoing
      .on('close', () => signal?.removeEventListener('abort', abort))
      .on('timeout', () =>
        current.destroy(new NoAnswer(`no answer for ${(outgoing.socket?.timeout ?? 0) / 1000} s`)),
      )
      .on('error', reject)
      .on('response', (response) => {
        current = response;
        resolve(response);
      });
    if (signal?.aborted) abort();
    else outgoing.end(payload);
  });
}

async function* textOf(response: IncomingMessage, signal: AbortSignal | undefined): AsyncGenerator<string> {
  try {
    yield* response.setEncoding('utf8') as AsyncIterable<string>;
  } catch (error) {
    if (!signal?.aborted) throw asClusterError(error);
  }
}

async function* linesOf(response: IncomingMessage, signal: AbortSignal | undefined): AsyncGenerator<string> {
  let rest = '';
  for await (const chunk of textOf(response, signal)) {
    const lines = chunk.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    yield* lines;
  }
}

/** Load balancers, and the API server for an unknown path, answer in plain text. */
function parseStatus(body: string): Status {
  const parsed = parseJson(body);
  return isRecord(parsed) ? parsed : { message: body.trim().slice(0, 200) };
}

function asClusterError(error: unknown): ClusterError {
  if (error instanceof ClusterError) return error;
  return new ClusterError('Unavailable', `The API server cannot be reached: ${messageOf(error)}`);
}
