import { expect, test } from 'vitest';
import { fakeBasics } from '../../test/support/fake-clock.ts';
import { Scrape } from '../../test/support/metrics.ts';
import { Meter } from './meter.ts';

test('quantiles forget old values, while the count and the sum keep them', async () => {
  const basics = fakeBasics();
  const meter = new Meter(basics);
  meter.run(basics.signal);
  const summary = meter.summary('work_seconds', 'Work.', ['kind']);
  const scrape = async () => new Scrape(await meter.registry.metrics());
  for (let seconds = 1; seconds <= 100; seconds++) summary.observe({ kind: 'a' }, seconds);

  await basics.clock.advance(6 * 60_000);
  const recent = await scrape();
  for (const quantile of [0.5, 0.9, 0.99])
    expect(recent.sum('work_seconds', { quantile: String(quantile) }) / (100 * quantile)).toBeCloseTo(1, 1);

  await basics.clock.advance(5 * 60_000);
  const later = await scrape();
  expect(later.all('work_seconds').map(({ value }) => value)).toEqual([Number.NaN, Number.NaN, Number.NaN]);
  expect([later.sum('work_seconds_count'), later.sum('work_seconds_sum')]).toEqual([100, 5050]);
});
