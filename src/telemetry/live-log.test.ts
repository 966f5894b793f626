import { expect, test } from 'vitest';
import { LiveLog } from './live-log.ts';

test('a reader that falls behind is told how many lines it has lost, and gets the rest in order', async () => {
  const log = new LiveLog();
  for (const letter of 'abcdef') log.add({ text: letter.repeat(2 ** 19) });
  const lines = log.follow((text) => ({ text }));
  const next = async () => (await lines.next()).value?.text;
  expect(await next()).toBe('3 lines were dropped before this reader could take them.');
  for (const letter of 'def') expect((await next())[0]).toBe(letter);
  const pending = next();
  log.close();
  expect(await pending).toBeUndefined();
});
