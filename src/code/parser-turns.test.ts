import { expect, test } from 'vitest';
import { fakeBasics } from '../../test/support/fake-clock.ts';
import { sleep } from '../lib/clock.ts';
import { ParserTurns } from './parser-turns.ts';

test('a tenant with a queue of long lints rests between them, while others and single lints do not', async () => {
  const basics = fakeBasics();
  const [{ clock }, turns] = [basics, new ParserTurns(basics)];
  const [from, starts] = [clock.now(), [] as string[]];
  const lint = (tenant: string) =>
    turns.run(tenant, undefined, () => {
      starts.push(`${tenant} ${clock.now() - from}`);
      return sleep(clock, 150);
    });
  const all = Promise.all([lint('a'), lint('a'), lint('b').then(() => lint('b'))]);
  await clock.advance(1000);
  await all;
  expect(starts).toEqual(['a 0', 'b 150', 'b 300', 'a 550']);
});
