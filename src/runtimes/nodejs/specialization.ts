import express, { type Request, type Response } from 'express';
import { type Call, createCall, type Handler } from './call.ts';
import { describeLoadFailure } from './load-failure.ts';
import { sendText } from './reply.ts';

const V1_PATH = '/specialize';
const V2_PATH = '/v2/specialize';
const V1_CODE_PATH = '/userfunc/user';

export interface SpecializationOptions {
  load(codePath: string, entrypoint: string): Promise<Handler>;
  /** On TCP, other pods can reach the host, and only the fetcher beside it may choose its code. */
  loopbackOnly: boolean;
}

export function isSpecializeRequest({ method, path }: Request): boolean {
  return method === 'POST' && (path === V2_PATH || path === V1_PATH);
}

export function isLoopback(address = ''): boolean {
  return address === '::1' || /^(::ffff:)?127\./.test(address);
}

const parseJson = express.json({ type: () => true });

/**
 * Fission's specialize protocol. A host gets one attempt, since even a failed load may have run code whose
 * traces the next function must not meet.
 */
export class Specialization {
  loaded: { handler: Handler; call: Call } | undefined;
  failed = false;
  #attempted = false;
  readonly #options: SpecializationOptions;

  constructor(options: SpecializationOptions) {
    this.#options = options;
  }

  get whyUnavailable(): string {
    return this.failed ? 'The function failed to load.' : 'This host has no function loaded yet.';
  }

  async answer(request: Request, response: Response): Promise<void> {
    if (!this.#attempted && this.#options.loopbackOnly && !isLoopback(request.socket.remoteAddress)) {
      return sendText(response, 403, 'Only a loopback peer may specialize this host.');
    }
    const target = this.#attempted ? undefined : await readTarget(request, response);
    // Checked after the body has arrived, with no await before the claim, so that one of two racers wins.
    if (this.#attempted) return sendText(response, 400, 'This host has already been specialized.');
    if (!target) {
      return sendText(response, 400, 'Expected JSON with a filepath and, optionally, a functionName.');
    }
    this.#attempted = true;
    Object.assign(process.env, request.body?.variables);

    try {
      const handler = await this.#options.load(target.codePath, target.entrypoint);
      this.loaded = { handler, call: createCall(handler) };
      response.status(202).end();
    } catch (error) {
      this.failed = true;
      const description = describeLoadFailure(error, target.codePath);
      console.error('The function failed to load:', error);
      sendText(response, 500, description);
    }
  }
}

async function readTarget(request: Request, response: Response) {
  if (request.path === V1_PATH) return { codePath: V1_CODE_PATH, entrypoint: '' };
  // A body that does not parse leaves request.body unset.
  await new Promise((resolve) => parseJson(request, response, resolve));
  const codePath: unknown = request.body?.filepath;
  const entrypoint: unknown = request.body?.functionName ?? '';
  if (typeof codePath !== 'string' || codePath === '' || typeof entrypoint !== 'string') return undefined;
  return { codePath, entrypoint };
}
