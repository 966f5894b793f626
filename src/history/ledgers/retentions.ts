// A tenant's logs may be kept for longer than the server's own setting says. When that time is shortened, what was
// written under the longer one stays until it would have expired, so the longer one has to be remembered.
import type { History } from '../index.ts';
import { dayMs } from '../pruning.ts';
import { StateRows } from './state-rows.ts';

/** Each number of days that a tenancy has had, with the time when the last rows written under it expire. */
type Periods = ReadonlyArray<readonly [days: number, until: number]>;

const stored = new StateRows<{ readonly tenancy: string; readonly periods: Periods }>('retentions');

/** Notes the days that tenancies have now, and resolves to the most that still binds each. */
export async function settleRetentions(
  history: History,
  present: Iterable<readonly [tenancy: string, days: number]>,
  now: number,
  term: AbortSignal,
): Promise<Map<string, number>> {
  await stored.prune(history, term, (each) => each.periods.every(([, until]) => until <= now));
  const binding = new Map<string, Periods>();
  for await (const each of stored.all((query) => history.readStored(query)))
    binding.set(
      each.tenancy,
      each.periods.filter(([, until]) => until > now),
    );
  const renewed = new Map<string, { tenancy: string; periods: Periods }>();
  for (const [tenancy, days] of present) {
    const known = binding.get(tenancy) ?? [];
    if (known.some(([each, until]) => each === days && until > now + days * dayMs)) continue;
    // With a day to spare, a tenancy costs one write a day.
    const all = [...known.filter(([each]) => each !== days), [days, now + (days + 1) * dayMs] as const];
    binding.set(tenancy, all);
    renewed.set(tenancy, { tenancy, periods: all });
  }
  if (renewed.size > 0) await history.transaction((sql) => stored.set(sql, renewed));
  return new Map([...binding].map(([tenancy, all]) => [tenancy, Math.max(0, ...all.map(([days]) => days))]));
}
