import { finishesWithin } from '../lib/clock.ts';
import { messageOf } from '../lib/errors.ts';
import type { Basics } from '../lib/index.ts';
import type { Archives } from '../storage/archives/archives.ts';
import { type Meter, scrapePatienceMs } from './meter.ts';

/** Counting lists the whole store, which on S3 costs time and money. */
const recountMs = 5 * 60_000;

/** The archive store, under Fission's names. Returns what to await before each scrape. */
export function measureArchives(
  meter: Meter,
  { clock, log, signal }: Basics,
  archives: Archives,
): () => Promise<void> {
  let totals: { count: number; bytes: number } | undefined;
  let dueAt = 0;
  meter.readGauge('fission_archives', 'Archives in the store.', [], () => [
    [{}, totals?.count ?? Number.NaN],
  ]);
  meter.readGauge('fission_archive_memory_bytes', 'The size of the archives in the store.', [], () => [
    [{}, totals?.bytes ?? Number.NaN],
  ]);

  async function recount(): Promise<void> {
    dueAt = Number.POSITIVE_INFINITY;
    try {
      totals = await archives.totals();
    } catch (error) {
      totals = undefined;
      if (!signal.aborted) log.warn({ error: messageOf(error) }, 'cannot count archives');
    }
    dueAt = clock.now() + recountMs;
  }

  return async () => {
    if (clock.now() >= dueAt) await finishesWithin(clock, scrapePatienceMs, recount());
  };
}
