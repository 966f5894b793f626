import type { IncomingHttpHeaders } from 'node:http';
import { StringDecoder } from 'node:string_decoder';
import { JsonReader } from '../lib/json-reader.ts';
import type { Pacer } from '../lib/pacer.ts';
import { Problems, quote, Refusal, refusal } from '../lib/refusal.ts';
import { base64Slices, joinPaced, slicesOf } from '../lib/slices.ts';
import type { Tenant } from '../tenants/record.ts';
import { forwardingOf, tellsOfCaller } from './forwarding.ts';
import { addRouting, fromCaller, type Headers, headerText, inheritTrace, requestIdOf } from './headers.ts';
import type { Completion, Invoker } from './index.ts';
import { asRequestPath, mayReachSpecialize } from './paths.ts';

export interface InvokeInput {
  readonly method?: string;
  readonly path?: string;
  readonly headers?: ReadonlyArray<{ readonly name: string; readonly value: string }>;
  /** At most one of these three is given. */
  readonly body?: string;
  readonly bodyBase64?: string;
  readonly bytes?: readonly Buffer[];
  /** Of the HTTP request that asks for the call. Only its trace, its id and who made it are passed on. */
  readonly parentHeaders?: IncomingHttpHeaders | undefined;
  /** Whether the caller is told why a call failed, and not only how. */
  readonly seesCauses: boolean;
}

export interface Invocation extends Omit<Completion, 'error'> {
  /** False if it timed out or broke off, so that the status and body are ours. */
  readonly answered: boolean;
  body(encoding: Encoding): Promise<string>;
  readonly requestId: string;
}

type Encoding = 'utf8' | 'base64';

/** What the caller allows an invocation of the server's time and memory. */
export interface InvocationRoom {
  readonly pacer: Pacer;
  readonly gone: AbortSignal;
  /** Keeps a piece of the answer. It gives a promise if the function should wait. */
  add(chunk: Buffer): Promise<void> | undefined;
  /** The whole answer, in slices. */
  load(): Promise<Buffer[]>;
}

/** The answer is held in memory; larger ones stream through `/fn/`. */
const maxAnswerBytes = 8 * 2 ** 20;
const maxPathLength = 4096;

/**
 * Calls a function directly, whatever its routes. A call that never reached the function is refused; one
 * that timed out or broke off has the 504 or 502 that an HTTP caller would get.
 */
export async function invoke(
  invoker: Invoker,
  { tenant, name: functionName }: { readonly tenant: Tenant; readonly name: string },
  input: InvokeInput,
  room: InvocationRoom,
): Promise<Invocation> {
  const request = { tenant, functionName, ...(await requestFor(input, room.pacer)) };
  let received = 0;
  const { error, ...completion } = await invoker.complete(request, room.gone, (chunk) => {
    received += chunk.length;
    if (received > maxAnswerBytes)
      throw refusal('TOO_LARGE', `The answer is over ${maxAnswerBytes} bytes. Call the function at its URL.`);
    return room.add(chunk);
  });
  if (error && error.failure !== 'timeout' && error.failure !== 'broken')
    throw new Refusal([
      { code: error.code, message: error.messageFor(input), retryAfterSeconds: error.retryAfterSeconds },
    ]);
  const slices = error ? [Buffer.from(error.messageFor(input))] : await room.load();
  // A query may ask for the body many times.
  const texts: Partial<Record<Encoding, Promise<string>>> = {};
  const body = (encoding: Encoding): Promise<string> => {
    texts[encoding] ??= textOf(slices, encoding, room.pacer);
    return texts[encoding];
  };
  return { ...completion, answered: !error, body, requestId: String(request.headers['x-request-id']) };
}

async function textOf(slices: readonly Buffer[], encoding: Encoding, pacer: Pacer): Promise<string> {
  const decoder = new StringDecoder(encoding);
  let text = '';
  for (const slice of slices) {
    await pacer.pause();
    text += decoder.write(slice);
  }
  return text + decoder.end();
}

export function requestPathProblem(text: string): string | undefined {
  if (/^\w+:\/\//.test(text)) return 'The path must be a path, such as /items?id=1, not a URL.';
  if (text.length > maxPathLength) return `The path is longer than ${maxPathLength} characters.`;
  const path = asRequestPath(text);
  return mayReachSpecialize(path) ? `The path ${quote(path)} is reserved for the runtime.` : undefined;
}

export async function requestFor(
  input: InvokeInput,
  pacer: Pacer,
): Promise<{
  method: string;
  path: string;
  headers: Headers;
  body: Buffer | null;
}> {
  const problems = new Problems();
  const given = new Map<string, string[]>();
  for (const { name, value } of input.headers ?? []) {
    if (!/^[!#$%&'*+.^`|~\w-]+$/.test(name))
      problems.add('headers', `${quote(name)} is not a valid header name.`);
    if (/[\r\n\0]/.test(value))
      problems.add('headers', `The value of the header ${quote(name)} is not a single line.`);
    const values = given.get(name.toLowerCase()) ?? [];
    given.set(name.toLowerCase(), values);
    values.push(headerText(value));
    await pacer.pause();
  }
  problems.add('path', requestPathProblem(input.path ?? ''));
  if (input.body !== undefined && input.bodyBase64 !== undefined)
    problems.add('body', 'Give only one of body and bodyBase64.');
  problems.throwIfAny();

  const path = asRequestPath(input.path ?? '');
  const bytes = await joinPaced(bodySlicesOf(input), pacer);
  const body = bytes.length > 0 ? bytes : null;
  const believed = [...given].filter(([name]) => !tellsOfCaller(name));
  const headers = fromCaller(
    Object.fromEntries(believed.map(([name, values]) => [name, values.length > 1 ? values : values[0]])),
  );
  Object.assign(headers, forwardingOf(input.parentHeaders ?? {}));
  headers['content-length'] = undefined;
  inheritTrace(headers, input.parentHeaders ?? {});
  headers['x-request-id'] = requestIdOf(headers);
  if (body) headers['content-type'] ??= await typeOf(input, pacer);
  addRouting(headers, path, []);
  return { method: input.method ?? (body ? 'POST' : 'GET'), path, headers, body };
}

function* bodySlicesOf({ body = '', bodyBase64, bytes = [] }: InvokeInput): Generator<Buffer> {
  yield* bytes;
  if (bodyBase64) yield* base64Slices(bodyBase64, 'bodyBase64');
  for (const slice of slicesOf(body)) yield Buffer.from(slice);
}

async function typeOf({ body }: InvokeInput, pacer: Pacer): Promise<string> {
  if (body === undefined) return 'application/octet-stream';
  const isJson =
    /^\s*[[{]/.test(body) && (await new JsonReader(pacer).read(slicesOf(body)).catch(() => false));
  return isJson ? 'application/json' : 'text/plain; charset=utf-8';
}
