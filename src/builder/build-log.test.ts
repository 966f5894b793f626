import { expect, test } from 'vitest';
import { BuildLog } from './build-log.ts';

test('a reader gets what is new, and is told how much of a flood it missed', () => {
  const log = new BuildLog();
  log.append('one');
  log.note('two');
  expect([0, 4, log.length].map((position) => log.textFrom(position))).toEqual(['one\ntwo\n', 'two\n', '']);
  log.append(`${'x'.repeat(65_536)}end`);
  expect(log.textFrom(4)).toBe(`[7 characters left out]\n${'x'.repeat(65_533)}end`);
});
