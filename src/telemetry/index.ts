// What functions have done: their output, their calls and each tenant's usage, all kept in the history.
//
// A call only adds to counts in memory, which each replica stores for itself twice a second. Everything is
// kept by tenancy and by UID, so a function or tenant never sees that of a predecessor of its name.

import { pruneTallies, pruneTenancies, rollUpMinutes } from '../history/ledgers/ageing-tallies.ts';
import { RecentCalls } from '../history/ledgers/recent-calls.ts';
import { type Chore, dayMs } from '../history/pruning.ts';
import type { Basics, Feature } from '../lib/index.ts';
import { CallCounter, type CallCounterDeps } from './call-counter.ts';
import { Erasure } from './erasure.ts';
import { Figures } from './figures.ts';
import { type LogDeps, Logs } from './logs.ts';

export interface TelemetryDeps extends LogDeps, Pick<CallCounterDeps, 'invoker'> {
  readonly days: { readonly logs: number; readonly figures: number; readonly usage: number };
}

export interface TelemetryServices {
  readonly logs: Logs;
  readonly figures: Figures;
}

export function createTelemetry(
  basics: Basics,
  deps: TelemetryDeps,
): Feature<TelemetryServices> & { readonly chores: readonly Chore[] } {
  const { history, caches, invoker, lines, days } = deps;
  const recentCalls = new RecentCalls(history, days.logs);
  const erasure = new Erasure(basics, { caches, lines, recentCalls });
  return {
    services: {
      logs: new Logs(basics, deps),
      figures: new Figures({ clock: basics.clock, history, recentCalls, figureDays: days.figures }),
    },
    modules: [new CallCounter(basics, { history, invoker, recentCalls }), erasure],
    chores: [
      (now, term) => lines.trail.prune(now, erasure.isDeleted, term),
      (now, term) => lines.pruneBookmarks(now - days.logs * dayMs, term),
      (now, term) => recentCalls.trail.prune(now, erasure.hasEnded, term),
      rollUpMinutes(history),
      pruneTallies(history, 'figure_hours', days.figures),
      pruneTallies(history, 'usage_quarters', days.usage),
      pruneTenancies(history, days.usage, erasure.hasEnded),
    ],
  };
}
