/** What the router says about a call, in headers that it alone can set. */
import type { IncomingMessage } from 'node:http';

const PATH_VARIABLE = 'x-fission-params-';

export function headerOf({ headers }: IncomingMessage, name: string): string | undefined {
  const value = headers[name];
  return typeof value === 'string' ? value : undefined;
}

/** A run of a schedule has no caller, and so none of these headers. */
export function callerOf(request: IncomingMessage) {
  return {
    scheme: headerOf(request, 'x-forwarded-proto') === 'https' ? 'https' : 'http',
    host: request.headers.host || 'localhost',
    address: headerOf(request, 'x-real-ip') ?? '127.0.0.1',
  };
}

/** The name of the path variable that a header carries, if it does. */
export function pathVariableIn(header: string): string | undefined {
  return header.startsWith(PATH_VARIABLE) ? header.slice(PATH_VARIABLE.length) : undefined;
}

/** The router writes path variables in UTF-8, and Node reads every header as Latin-1. */
export function decodePathVariables({ headers }: IncomingMessage): void {
  for (const name in headers) {
    if (pathVariableIn(name)) headers[name] = Buffer.from(String(headers[name]), 'latin1').toString();
  }
}
