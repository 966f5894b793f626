/** Request bodies that the host reads whole, for Fission's style and Lambda's. */
import type { IncomingMessage, ServerResponse } from 'node:http';
import express, { type Request, type Response } from 'express';
import { LoadError } from './load-failure.ts';
import { sendText } from './reply.ts';

const DEFAULT_LIMIT = '32mb';
const NO_BYTES = Buffer.alloc(0);
const PARSED_TYPE = /^\s*(text\/|application\/(json|x-www-form-urlencoded|octet-stream)\s*(;|$))/i;
const DOCUMENT_TYPE = /^[^;]*[/+](json|xml)\s*(;|$)/i;

type RawRequest = IncomingMessage & { rawBody?: Buffer };

export class BodyLimit {
  readonly #text = process.env.BODY_PARSER_LIMIT || DEFAULT_LIMIT;
  readonly bytes: number;

  constructor() {
    const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) *([kmg]?)b?$/.exec(this.#text.toLowerCase()) ?? [];
    if (!amount) throw new LoadError(`BODY_PARSER_LIMIT must be a size such as 1mb, not "${this.#text}".`);
    this.bytes = Math.floor(Number(amount) * 1024 ** ['', 'k', 'm', 'g'].indexOf(unit));
  }

  isPassedBy({ headers }: IncomingMessage): boolean {
    return Number(headers['content-length']) > this.bytes;
  }

  refuse(response: ServerResponse): void {
    sendText(response, 413, `The request body is larger than ${this.#text}.`);
  }
}

export function hasBody({ headers }: IncomingMessage): boolean {
  return headers['transfer-encoding'] !== undefined || Number(headers['content-length']) > 0;
}

/** Reads the body, or refuses the request. The stream has not ended yet, so `proceed` can put the bytes back. */
export function readBody(
  request: IncomingMessage,
  response: ServerResponse,
  limit: BodyLimit,
  proceed: (bytes: Buffer) => void,
) {
  if (!hasBody(request)) return proceed(NO_BYTES);
  if (limit.isPassedBy(request)) return limit.refuse(response);
  const chunks: Buffer[] = [];
  let length = 0;
  request.on('readable', function take() {
    if (request.readableLength > 0) {
      length += request.readableLength;
      chunks.push(request.read());
    }
    if (length <= limit.bytes && !request.complete) return;
    request.off('readable', take);
    if (length <= limit.bytes) return proceed(Buffer.concat(chunks.splice(0)));
    limit.refuse(response);
    request.on('data', () => {});
  });
}

/**
 * Fills `request.rawBody` and `request.body` and continues, or refuses the request. A body of a type that is not
 * parsed can still be read from the request. If it may be endless or is too large, that is the only way.
 */
export function createBodyParser(limit: BodyLimit) {
  const options = {
    limit: limit.bytes,
    verify(request: RawRequest, _response: unknown, bytes: Buffer) {
      request.rawBody ??= bytes;
    },
  };
  const parsers = [
    express.json({ ...options, strict: false }),
    express.urlencoded({ ...options, extended: false }),
    express.text({ ...options, type: 'text/*' }),
    express.raw(options),
  ];

  function parse(request: Request, response: Response, proceed: () => void): void {
    let index = 0;
    const next = (failure?: unknown): void => {
      const error = failure as (Error & { status?: number; type?: string }) | undefined;
      const parser = parsers[index++];
      if (error?.type === 'entity.too.large') limit.refuse(response);
      else if (error)
        sendText(response, error.status ?? 400, `The request body could not be read: ${error.message}`);
      else if (parser && request.body === undefined) parser(request, response, next);
      else proceed();
    };
    next();
  }

  return (request: Request & RawRequest, response: Response, proceed: () => void) => {
    const {
      'content-type': type = '',
      'content-encoding': encoding,
      'content-length': length,
    } = request.headers;
    const isParsed = PARSED_TYPE.test(type);
    const isTooLarge = limit.isPassedBy(request);
    if (!hasBody(request)) request.rawBody = NO_BYTES;
    // The parsers keep the bytes as they read them, but only once they have decompressed them.
    if (isParsed && !encoding && !isTooLarge) return parse(request, response, proceed);
    if (!isParsed && !DOCUMENT_TYPE.test(type) && (!length || isTooLarge)) return proceed();
    readBody(request, response, limit, (bytes) => {
      request.rawBody = bytes;
      if (bytes.length > 0) request.unshift(bytes);
      // Node notes only on the next tick that the stream has lost its reader.
      if (isParsed) process.nextTick(parse, request, response, proceed);
      else process.nextTick(proceed);
    });
  };
}
