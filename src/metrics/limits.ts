import type { Invoker } from '../calls/index.ts';
import type { CallFailure } from '../executor/call-error.ts';
import type { LimitCrossings } from '../history/ledgers/limit-crossings.ts';
import type { LimitName } from '../tenants/limits.ts';
import type { Meter } from './meter.ts';

export interface LimitDeps {
  readonly invoker: Invoker;
  readonly limitCrossings: LimitCrossings;
}

const limitsByFailure: Partial<Record<CallFailure, LimitName>> = {
  'limit-rate': 'requestsPerSecond',
  'limit-concurrency': 'concurrentCalls',
  'too-many-calls': 'concurrentCalls',
  'too-many-instances': 'instances',
  'limit-month': 'callsPerMonth',
};

export function measureLimits(meter: Meter, { invoker, limitCrossings }: LimitDeps): void {
  const refusals = meter.counter('tenantry_limit_refusals_total', 'Calls that were refused at a limit.', [
    'limit',
  ]);
  const events = meter.counter(
    'tenantry_limit_events_total',
    'Times that a tenant neared or reached a limit.',
    ['limit', 'level'],
  );
  // A counter that appears with its first count would hide that count from `rate`.
  for (const limit of Object.values(limitsByFailure)) refusals.inc({ limit }, 0);
  invoker.onCall(({ failure }) => {
    const limit = failure && limitsByFailure[failure];
    if (limit) refusals.inc({ limit });
  });
  limitCrossings.onEvent(({ limit, kind }) => events.inc({ limit, level: kind }));
}
