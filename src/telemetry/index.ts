// What functions have done: their output, their recent calls and each tenant's usage.
//
// All of it is in the leader's memory, within fixed bounds, and begins afresh with each term. It is kept
// by UID, so a function or tenant never sees that of a predecessor of its name.

import type { Basics, Feature } from '../lib/index.ts';
import { type FigureDeps, Figures } from './figures/figures.ts';
import { type LogDeps, LogStore } from './logs/log-store.ts';

export interface TelemetryServices {
  readonly logs: LogStore;
  readonly figures: Figures;
}

export function createTelemetry(basics: Basics, deps: LogDeps & FigureDeps): Feature<TelemetryServices> {
  const [logs, figures] = [new LogStore(basics, deps), new Figures(basics, deps)];
  return { services: { logs, figures }, modules: [logs, figures] };
}
