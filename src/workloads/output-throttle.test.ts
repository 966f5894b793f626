import { expect, onTestFinished, test, vi } from 'vitest';
import { outputThrottle } from './output-throttle.ts';

test('ordinary output is never held up, and a flood is, the sooner the shorter its lines', () => {
  const now = vi.spyOn(performance, 'now').mockReturnValue(0);
  onTestFinished(() => now.mockRestore());
  const [ordinary, flood] = [outputThrottle(), outputThrottle()];
  expect(ordinary('an ordinary line of a log\n'.repeat(5000))).toBe(0);
  const newlines = '\n'.repeat(65_536);
  flood(newlines);
  const waitMs = flood(newlines);
  expect(waitMs).toBeGreaterThan(1000);
  now.mockReturnValue(waitMs + 1);
  expect(flood('a line\n')).toBe(0);
});
