import type { IncomingMessage, ServerResponse } from 'node:http';
import express from 'express';
import { describeLoadFailure } from './load-failure.ts';
import { sendText } from './reply.ts';
import type { Host, Service } from './service.ts';
import { traceOf } from './traces.ts';

const SPECIALIZE_PATH = /^(\/v2)?\/specialize(\?|$)/;
const V1_TARGET = { codePath: '/userfunc/user', entrypoint: '', style: 'fission' };

export interface Target {
  /** An unpacked archive, or a single file of inline code. */
  codePath: string;
  entrypoint: string;
  style: string;
  variables?: unknown;
}

export interface SpecializationOptions {
  load(target: Target, host: Host): Promise<Service>;
  /** On TCP, other pods can reach the host, and only the fetcher beside it may choose its code. */
  loopbackOnly: boolean;
}

export function isSpecializeRequest({ method, url = '' }: IncomingMessage): boolean {
  return method === 'POST' && SPECIALIZE_PATH.test(url);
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
  service: Service | undefined;
  failed = false;
  #attempted = false;
  readonly #options: SpecializationOptions;
  readonly #host: Host;

  constructor(options: SpecializationOptions, host: Host) {
    this.#options = options;
    this.#host = host;
  }

  get whyUnavailable(): string {
    return this.failed ? 'The function failed to load.' : 'This host has no function loaded yet.';
  }

  async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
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
    Object.assign(process.env, target.variables);

    try {
      this.service = await this.#options.load(target, this.#host);
      response.statusCode = 202;
      response.end();
    } catch (error) {
      this.failed = true;
      const description = describeLoadFailure(error);
      console.error('The function failed to load:', traceOf(error));
      sendText(response, 500, description);
    }
  }
}

async function readTarget(
  request: IncomingMessage & { body?: Record<string, unknown> },
  response: ServerResponse,
): Promise<Target | undefined> {
  if (!request.url?.startsWith('/v2/')) return V1_TARGET;
  // A body that does not parse leaves request.body unset.
  await new Promise((resolve) => parseJson(request, response, resolve));
  const { filepath: codePath, functionName, style, variables } = request.body ?? {};
  const entrypoint = functionName ?? '';
  if (typeof codePath !== 'string' || codePath === '' || typeof entrypoint !== 'string') return undefined;
  return { codePath, entrypoint, style: String(style ?? 'fission'), variables };
}
