import type { Writable } from 'node:stream';
import { LineTagger } from './line-tagger.ts';

const lineFinishers: ((requestId: string) => void)[] = [];

/** Tags what goes through `process.stdout` and `process.stderr`, which `console` uses too. */
export function tagOutput(currentRequestId: () => string): void {
  for (const name of ['stdout', 'stderr'] as const) {
    const open = Object.getOwnPropertyDescriptor(process, name)?.get;
    let stream: Writable | undefined;
    // Not before its first use, since opening a stream takes time.
    Object.defineProperty(process, name, {
      get: () => (stream ??= tagWrites(blocking(open?.call(process)), currentRequestId)),
    });
  }
}

export function finishLinesOf(requestId: string): void {
  if (requestId) for (const finish of lineFinishers) finish(requestId);
}

/** Node would queue in memory, without limit, whatever a full pipe does not take. The writer must wait instead. */
function blocking(stream: Writable & { _handle?: { setBlocking?(blocks: boolean): void } }): Writable {
  stream._handle?.setBlocking?.(true);
  return stream;
}

function tagWrites(stream: Writable, currentRequestId: () => string): Writable {
  const tagger = new LineTagger();
  const write = stream.write.bind(stream) as (...args: unknown[]) => boolean;

  stream.write = (chunk: unknown, ...rest: unknown[]) => {
    const [encoding, callback] = typeof rest[0] === 'function' ? [undefined, rest[0]] : rest;
    if (typeof chunk === 'string' && !encoding) return write(tagger.tag(currentRequestId(), chunk), callback);
    const bytes = typeof chunk === 'string' ? Buffer.from(chunk, encoding as BufferEncoding) : chunk;
    if (!ArrayBuffer.isView(bytes)) return write(chunk, ...rest);
    // Latin-1 keeps every byte, even of a character that is cut in two.
    const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength).toString('latin1');
    return write(tagger.tag(currentRequestId(), text, true), 'latin1', callback);
  };
  lineFinishers.push((requestId) => {
    if (tagger.hasUnfinishedLine(requestId)) write(tagger.tag(requestId, '\n'));
  });
  return stream;
}
