// What functions have done: their output, their recent calls and each tenant's usage.
//
// All of it is in the leader's memory, within fixed bounds, and begins afresh with each term. It is kept
// by UID, so a function or tenant never sees that of a predecessor of its name.

import type { Basics, Module } from '../lib/index.js';
import type { FigureDeps } from './figures/figures.js';
import { Figures } from './figures/figures.js';
import type { LogDeps } from './logs/log-store.js';
import { LogStore } from './logs/log-store.js';

export type TelemetryDeps = LogDeps & FigureDeps;

export interface Telemetry {
  readonly logs: LogStore;
  readonly figures: Figures;
  readonly modules: readonly Module[];
}

export function createTelemetry(basics: Basics, deps: TelemetryDeps): Telemetry {
  const [logs, figures] = [new LogStore(basics, deps), new Figures(basics, deps)];
  return { logs, figures, modules: [logs, figures] };
}
