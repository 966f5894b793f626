// What functions have done: their output, their calls, each tenant's usage and how near that is to its limits,
// all kept in the history.
//
// A call only adds to counts in memory, which each replica stores for itself twice a second. Everything is
// kept by tenancy and by UID, so a function or tenant never sees that of a predecessor of its name.

import type { Executor } from '../executor/index.ts';
import { LimitFeed, type LimitFeedDeps } from '../history/events/limit-feed.ts';
import { pruneTallies, pruneTenancies, rollUpMinutes } from '../history/ledgers/ageing-tallies.ts';
import type { LimitCrossings } from '../history/ledgers/limit-crossings.ts';
import { RecentCalls } from '../history/ledgers/recent-calls.ts';
import { type Chore, dayMs } from '../history/pruning.ts';
import type { Basics, Feature } from '../lib/index.ts';
import { isLive } from '../tenants/record.ts';
import { CallCounter, type CallCounterDeps } from './call-counter.ts';
import { Erasure } from './erasure.ts';
import { Figures } from './figures.ts';
import { type LimitUsageDeps, limitUsageReader } from './limit-usage.ts';
import { LimitWatch, type LimitWatchDeps } from './limit-watch.ts';
import { type LogDeps, Logs } from './logs.ts';
import { Retention } from './retention.ts';

export interface TelemetryDeps
  extends Omit<LogDeps, 'retention' | 'caches'>,
    Pick<CallCounterDeps, 'invoker'>,
    LimitWatchDeps,
    Pick<LimitUsageDeps, 'meters' | 'usual'>,
    Pick<LimitFeedDeps, 'installation'> {
  readonly executor: Executor;
  readonly days: { readonly logs: number; readonly figures: number; readonly usage: number };
}

export interface TelemetryServices {
  readonly logs: Logs;
  readonly figures: Figures;
  readonly retention: Retention;
  readonly limitCrossings: LimitCrossings;
  readonly limitFeed: LimitFeed;
  readonly limitUsageOf: ReturnType<typeof limitUsageReader>;
}

/** A month's calls are counted from its usage. */
const leastUsageDays = 31;

export function createTelemetry(
  basics: Basics,
  deps: TelemetryDeps,
): Feature<TelemetryServices> & { readonly chores: readonly Chore[] } {
  const { clock } = basics;
  const { history, caches, records, invoker, lines, days, crossings, installation, meters, executor, usual } =
    deps;
  const retention = new Retention({ clock, history, records, days: days.logs });
  const isServed: LimitFeedDeps['isServed'] = ({ tenant, tenancy }) => {
    const record = records.get(tenant);
    return record?.tenancy === tenancy && isLive(record);
  };
  const recentCalls = new RecentCalls(history, days.logs);
  const erasure = new Erasure(basics, { caches, lines, recentCalls });
  return {
    services: {
      logs: new Logs(basics, { ...deps, retention }),
      figures: new Figures({ clock, history, recentCalls, figureDays: days.figures }),
      retention,
      limitCrossings: crossings,
      limitFeed: new LimitFeed(basics, { history, installation, crossings, isServed }),
      limitUsageOf: limitUsageReader({ clock, history, meters, executor, usual }),
    },
    modules: [
      new CallCounter(basics, { history, invoker, recentCalls }),
      erasure,
      new LimitWatch(basics, deps),
    ],
    chores: [
      async (now, term) => {
        const longer = await retention.longer(now, term);
        await lines.trail.prune(now, erasure.isDeleted, term, longer);
        await recentCalls.trail.prune(now, erasure.hasEnded, term, longer);
      },
      (now, term) => lines.pruneBookmarks(now - days.logs * dayMs, term),
      crossings.pruning(erasure.hasEnded),
      rollUpMinutes(history),
      pruneTallies(history, 'figure_hours', days.figures),
      pruneTallies(history, 'usage_quarters', Math.max(days.usage, leastUsageDays)),
      pruneTenancies(history, days.usage, erasure.hasEnded),
    ],
  };
}
