import { expect, test } from 'vitest';
import { StampReader } from './stamped-text.ts';

test('only the stamp at the start of a line is taken off, wherever the log is cut', () => {
  const [first, second] = ['2026-01-01T00:00:00.000000001Z', '2026-01-01T00:00:00.000000002+01:00'];
  const log = `${first} ${second} one\n${second} 2\n`;
  for (const pieces of [[log], [...log]]) {
    const reader = new StampReader();
    const byStamp: Record<string, string> = {};
    for (const { stamp, text } of pieces.flatMap((piece) => reader.push(piece)))
      byStamp[stamp] = (byStamp[stamp] ?? '') + text;
    expect(byStamp).toEqual({ [first]: `${second} one\n`, [second]: '2\n' });
  }
});
