import type { IncomingHttpHeaders } from 'node:http';
import { parseJson } from '../lib/json.ts';
import { Problems, quote, refusal } from '../lib/refusal.ts';
import type { Tenant } from '../tenants/record.ts';
import { addRouting, fromCaller, type Headers, headerText, inheritTrace, requestIdOf } from './headers.ts';
import type { Completion, Invoker } from './index.ts';
import { asRequestPath, mayReachSpecialize } from './paths.ts';

export interface InvokeInput {
  readonly method?: string;
  readonly path?: string;
  readonly headers?: ReadonlyArray<{ readonly name: string; readonly value: string }>;
  readonly body?: string;
  /** Of the HTTP request that asks for the call. Only its trace and its id are passed on. */
  readonly parentHeaders?: IncomingHttpHeaders | undefined;
  /** Whether the caller is told why a call failed, and not only how. */
  readonly seesCauses: boolean;
}

export interface Invocation extends Omit<Completion, 'error'> {
  /** False if it timed out or broke off, so that the status and body are ours. */
  readonly answered: boolean;
  readonly body: string;
  readonly requestId: string;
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
  signal: AbortSignal | undefined,
): Promise<Invocation> {
  const request = { tenant, functionName, ...requestFor(input) };
  const chunks: Buffer[] = [];
  let received = 0;
  const { error, ...completion } = await invoker.complete(request, signal, (chunk) => {
    chunks.push(chunk);
    received += chunk.length;
    if (received > maxAnswerBytes)
      throw refusal('TOO_LARGE', `The answer is over ${maxAnswerBytes} bytes. Call the function at its URL.`);
  });
  const body = error ? error.messageFor(input) : Buffer.concat(chunks).toString();
  if (error && error.failure !== 'timeout' && error.failure !== 'broken') throw refusal(error.code, body);
  return { ...completion, answered: !error, body, requestId: String(request.headers['x-request-id']) };
}

export function requestPathProblem(text: string): string | undefined {
  if (/^\w+:\/\//.test(text)) return 'The path must be a path, such as /items?id=1, not a URL.';
  if (text.length > maxPathLength) return `The path is longer than ${maxPathLength} characters.`;
  const path = asRequestPath(text);
  return mayReachSpecialize(path) ? `The path ${quote(path)} is reserved for the runtime.` : undefined;
}

function requestFor(input: InvokeInput): {
  method: string;
  path: string;
  headers: Headers;
  body: Buffer | null;
} {
  const problems = new Problems();
  const given = new Map<string, string[]>();
  for (const { name, value } of input.headers ?? []) {
    if (!/^[!#$%&'*+.^`|~\w-]+$/.test(name))
      problems.add('headers', `${quote(name)} is not a valid header name.`);
    if (/[\r\n\0]/.test(value))
      problems.add('headers', `The value of the header ${quote(name)} is not a single line.`);
    given.set(name.toLowerCase(), [...(given.get(name.toLowerCase()) ?? []), headerText(value)]);
  }
  problems.add('path', requestPathProblem(input.path ?? ''));
  problems.throwIfAny();

  const path = asRequestPath(input.path ?? '');
  const body = input.body ? Buffer.from(input.body) : null;
  const headers = fromCaller(
    Object.fromEntries([...given].map(([name, values]) => [name, values.length > 1 ? values : values[0]])),
  );
  headers['content-length'] = undefined;
  inheritTrace(headers, input.parentHeaders ?? {});
  headers['x-request-id'] = requestIdOf(headers);
  if (input.body)
    headers['content-type'] ??=
      parseJson(input.body) instanceof Object ? 'application/json' : 'text/plain; charset=utf-8';
  addRouting(headers, path, []);
  return { method: input.method ?? (body ? 'POST' : 'GET'), path, headers, body };
}
