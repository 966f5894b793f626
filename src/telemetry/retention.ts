import type { History } from '../history/index.ts';
import type { Stretch } from '../history/keys.ts';
import { requireInOrder } from '../history/keys.ts';
import { settleRetentions } from '../history/ledgers/retentions.ts';
import { dayMs } from '../history/pruning.ts';
import type { Clock } from '../lib/clock.ts';
import type { RecordStore } from '../tenants/record-store.ts';

export interface RetentionDeps {
  readonly clock: Clock;
  readonly history: History;
  readonly records: Pick<RecordStore, 'get' | 'after'>;
  /** The server's own. */
  readonly days: number;
}

/** How long each tenant's logs and recent calls are kept. A shorter time hides what is older, and deletes nothing. */
export class Retention {
  readonly #deps: RetentionDeps;

  constructor(deps: RetentionDeps) {
    this.#deps = deps;
  }

  /** The part of a stretch of time that the tenant's limit lets be read. */
  visible<T extends Stretch>(tenant: string, stretch: T): T {
    const { records, clock } = this.#deps;
    const days = records.get(tenant)?.limits.logRetentionDays;
    if (days === undefined) return stretch;
    const { from = 0, to } = stretch;
    requireInOrder(from, to);
    return { ...stretch, from: Math.min(Math.max(from, clock.now() - days * dayMs), to ?? Infinity) };
  }

  /** By tenancy, the days of those whose rows must be kept for longer than the server's own. */
  longer(now: number, term: AbortSignal): Promise<ReadonlyMap<string, number>> {
    const { history, records, days: usual } = this.#deps;
    const present: Array<[string, number]> = [];
    for (const { tenancy, limits } of records.after()) {
      const days = limits.logRetentionDays ?? usual;
      if (days > usual) present.push([tenancy, days]);
    }
    return settleRetentions(history, present, now, term);
  }
}
