import { Pacer } from '../lib/pacer.ts';
import { slicesOf } from '../lib/slices.ts';
import { TokenBucket } from '../lib/token-bucket.ts';

const bytesPerSecond = 2 * 2 ** 20;
/** What it costs to pass a line on, or to drop it, beyond its bytes. */
const bytesPerLine = 32;

/**
 * Bounds the time that the server spends on one source's output. It is given each piece, and tells how long
 * to wait before reading on. A writer that outruns it is held up by its full pipe.
 */
export function outputThrottle(): (text: string) => number {
  const bucket = new TokenBucket(bytesPerSecond, bytesPerSecond);
  return (text) => {
    let lines = 0;
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) lines++;
    return bucket.charge(performance.now(), text.length + lines * bytesPerLine);
  };
}

const pieceLength = 2048;

/** One read can hold tens of thousands of lines, and calls would wait until all of them had been passed on. */
export async function* inSmallPieces(output: AsyncIterable<string>): AsyncGenerator<string> {
  const pacer = new Pacer();
  for await (const text of output) {
    for (const piece of slicesOf(text, pieceLength)) {
      yield piece;
      if (text.length > pieceLength) await pacer.pause();
    }
  }
}
