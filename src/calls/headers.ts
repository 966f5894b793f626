import { randomUUID } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import type { FissionFunction } from '../cluster/fission.ts';
import { tellsOfCaller } from './forwarding.ts';
import type { PathParams } from './paths.ts';

export type Headers = Record<string, string | string[] | undefined>;

const hopByHop: ReadonlySet<string> = new Set([
  'connection',
  'expect',
  'keep-alive',
  'proxy-authenticate',
  'proxy-authorization',
  'proxy-connection',
  'te',
  'trailer',
  'transfer-encoding',
  'upgrade',
]);

/** CGI-style runtimes read `X_Fission_…` as `X-Fission-…`. */
const fissionHeader = /^x[-_.]fission[-_.]/;

/** The headers that are meant for the far end and not for this connection. */
export function endToEnd(
  headers: IncomingHttpHeaders | Headers,
  isWithheld?: (name: string) => boolean,
): Headers {
  const named = headers.connection === 'keep-alive' ? '' : String(headers.connection ?? '').toLowerCase();
  // A caller must not be able to hide who it is, by listing headers that we have written.
  const listed =
    named === ''
      ? []
      : named
          .split(',')
          .map((name) => name.trim())
          .filter((name) => !tellsOfCaller(name));
  const kept: Headers = {};
  for (const name in headers)
    if (!hopByHop.has(name) && !listed.includes(name) && !isWithheld?.(name)) kept[name] = headers[name];
  return kept;
}

const isOursToSet = (name: string): boolean => name === 'host' || fissionHeader.test(name);

/** What a function may see of a caller's headers, whose names are in lower case. */
export function fromCaller(headers: IncomingHttpHeaders | Headers): Headers {
  return endToEnd(headers, isOursToSet);
}

export function requestIdOf(headers: IncomingHttpHeaders | Headers): string {
  const given = headers['x-request-id'];
  return typeof given === 'string' && /^[\w.:=-]{1,128}$/.test(given) ? given : randomUUID();
}

/** Makes a call part of the request that asked for it, unless it has a trace or an id of its own. */
export function inheritTrace(headers: Headers, parent: IncomingHttpHeaders): void {
  headers['x-request-id'] ??= parent['x-request-id'];
  if (headers.traceparent !== undefined || parent.traceparent === undefined) return;
  headers.traceparent = parent.traceparent;
  headers.tracestate = parent.tracestate;
}

export function addRouting(headers: Headers, fullUrl: string, params: PathParams): void {
  headers['x-fission-full-url'] = fullUrl;
  for (const [name, value] of params) headers[`x-fission-params-${name}`] = headerText(value);
}

export function addFunction(headers: Headers, { metadata }: FissionFunction): void {
  headers['x-fission-function-uid'] = metadata.uid;
  headers['x-fission-function-name'] = metadata.name;
  headers['x-fission-function-namespace'] = metadata.namespace;
  headers['x-fission-function-resourceversion'] = metadata.resourceVersion;
}

/** Text as the bytes of a header value: UTF-8, with control characters percent-encoded. */
export function headerText(text: string): string {
  return Buffer.from(text.replace(/\p{Cc}/gu, encodeURIComponent)).toString('latin1');
}
