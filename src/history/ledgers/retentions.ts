// A tenant's logs may be kept for longer than the server's own setting says. When that time is shortened, what was
// written under the longer one stays until it would have expired, so the longer one has to be remembered.
import type { History } from '../index.ts';
import { dayMs } from '../pruning.ts';
import { StateRows } from './state-rows.ts';

/** Each number of days that a tenancy has had, with the time when the last rows written under it expire. */
type Terms = ReadonlyArray<readonly [days: number, until: number]>;

const terms = new StateRows<{ readonly tenancy: string; readonly terms: Terms }>('retentions');

/** Notes the days that tenancies have now, and resolves to the most that still binds each. */
export async function settleRetentions(
  history: History,
  present: Iterable<readonly [tenancy: string, days: number]>,
  now: number,
  term: AbortSignal,
): Promise<Map<string, number>> {
  await terms.prune(history, term, (each) => each.terms.every(([, until]) => until <= now));
  const binding = new Map<string, Terms>();
  for await (const each of terms.all((query) => history.readStored(query)))
    binding.set(
      each.tenancy,
      each.terms.filter(([, until]) => until > now),
    );
  const renewed = new Map<string, { tenancy: string; terms: Terms }>();
  for (const [tenancy, days] of present) {
    const known = binding.get(tenancy) ?? [];
    if (known.some(([each, until]) => each === days && until > now + days * dayMs)) continue;
    // With a day to spare, a tenancy costs one write a day.
    const all = [...known.filter(([each]) => each !== days), [days, now + (days + 1) * dayMs] as const];
    binding.set(tenancy, all);
    renewed.set(tenancy, { tenancy, terms: all });
  }
  if (renewed.size > 0) await history.transaction((sql) => terms.set(sql, renewed));
  return new Map([...binding].map(([tenancy, all]) => [tenancy, Math.max(0, ...all.map(([days]) => days))]));
}
