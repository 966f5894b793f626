// Tells the server which call has made a request of a sibling, so that it can cut off a loop. Such a request is
// known by the function's token, and no other is touched.
import { subscribe } from 'node:diagnostics_channel';
import { ClientRequest, OutgoingMessage } from 'node:http';
import { currentMark, MARK_HEADER } from './current-call.ts';

interface UndiciRequest {
  /** Names and values in turn, or in older versions the text of them all. */
  headers: unknown;
  addHeader(name: string, value: string): void;
}

function markFor(headers: unknown): string | undefined {
  const token = process.env.TENANTRY_FUNCTIONS_TOKEN;
  return token && String(headers).includes(token) ? currentMark() : undefined;
}

export function markSiblingCalls(): void {
  // For `fetch`, and for any copy of undici that the function brings.
  subscribe('undici:request:create', (message) => {
    const { request } = message as { request: UndiciRequest };
    const mark = markFor(request.headers);
    if (mark) request.addHeader(MARK_HEADER, mark);
  });

  ClientRequest.prototype.setHeader = function (name, value) {
    // Looked up each time, since the function's code may have wrapped it.
    const { setHeader } = OutgoingMessage.prototype;
    setHeader.call(this, name, value);
    const mark = name.toLowerCase() === 'authorization' && markFor(value);
    if (mark && !this.hasHeader(MARK_HEADER)) setHeader.call(this, MARK_HEADER, mark);
    return this;
  };
}
