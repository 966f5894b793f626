// `JSON.stringify` in pieces, so that a long answer is neither made in one go nor ever held whole.
import type { Pacer } from './pacer.ts';
import { slicesOf } from './slices.ts';

const pieceLength = 16 * 1024;

/** How many bytes the text takes inside a JSON string. */
export function escapedBytes(text: string): number {
  return Buffer.byteLength(JSON.stringify(text)) - 2;
}

export async function* jsonPieces(root: object, pacer: Pacer): AsyncGenerator<string> {
  let piece = '';

  /** It stops whenever the piece is full. */
  function* write(given: unknown): Generator<void> {
    const value = hasToJson(given) ? given.toJSON() : given;
    if (typeof value === 'string' && value.length > pieceLength) {
      piece += '"';
      for (const slice of slicesOf(value, pieceLength)) {
        piece += JSON.stringify(slice).slice(1, -1);
        yield;
      }
      piece += '"';
    } else if (typeof value === 'object' && value !== null) {
      const isList = Array.isArray(value);
      let separator = '';
      piece += isList ? '[' : '{';
      for (const [key, item] of Object.entries(value)) {
        if (item === undefined && !isList) continue;
        piece += isList ? separator : `${separator}${JSON.stringify(key)}:`;
        separator = ',';
        yield* write(item);
      }
      piece += isList ? ']' : '}';
    } else piece += JSON.stringify(value ?? null);
    if (piece.length >= pieceLength) yield;
  }

  for (const _ of write(root)) {
    yield piece;
    piece = '';
    await pacer.pause();
  }
  if (piece) yield piece;
}

function hasToJson(value: unknown): value is { toJSON(): unknown } {
  return (
    typeof value === 'object' && value !== null && 'toJSON' in value && typeof value.toJSON === 'function'
  );
}
