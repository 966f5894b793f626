import type { ApiDeps } from '../api/services.ts';
import type { WatchHealth } from '../cluster/list-watch.ts';
import type { FunctionFeed } from '../functions/function-feed.ts';
import type { JobFeed } from '../history/events/job-feed.ts';
import type { LimitFeed } from '../history/events/limit-feed.ts';
import { historyKinds } from '../history/outbox.ts';
import type { Basics, Module, QueueStats } from '../lib/index.ts';
import { onAbort } from '../lib/signals.ts';
import type { RecordFeed } from '../tenants/record-feed.ts';
import type { Meter } from './meter.ts';

export interface ServerDeps extends Pick<ApiDeps, 'system' | 'allowances'> {
  readonly recordFeed: RecordFeed;
  readonly functionFeed: FunctionFeed;
  readonly jobFeed: JobFeed;
  readonly limitFeed: LimitFeed;
}

/** The server's own workings: its role, its watches, its queues, its subscriptions and its history. */
export function measureServer(meter: Meter, { queues }: Basics, deps: ServerDeps): Module {
  const { system, allowances, recordFeed, functionFeed, jobFeed, limitFeed } = deps;
  meter.readGauge('tenantry_info', 'Always 1.', ['version', 'backend'], () => [
    [{ version: system.version, backend: system.backend }, 1],
  ]);
  meter.readGauge('tenantry_ready', '1 while calls can be served.', [], () => [
    [{}, Number(system.readiness.ready)],
  ]);
  const leader = meter.gauge('tenantry_leader', '1 on the replica that leads.', []);

  const byWatch = (read: (health: WatchHealth) => number) => () =>
    system.watches().map((health) => [{ watch: health.name }, read(health)] as const);
  meter.readGauge(
    'tenantry_watch_up',
    '1 while the watch has synced and is open.',
    ['watch'],
    byWatch(({ synced, error }) => Number(synced && error === undefined)),
  );
  meter.readGauge(
    'tenantry_watch_last_contact_timestamp_seconds',
    'When the cluster last answered on the watch, or 0.',
    ['watch'],
    byWatch(({ lastContactAt = 0 }) => lastContactAt / 1000),
  );
  meter.readCounter(
    'tenantry_watch_lists_total',
    'Full lists that the watch has needed.',
    ['watch'],
    byWatch(({ lists }) => lists),
  );
  meter.readCounter(
    'tenantry_watch_failures_total',
    'Times that the watch broke, stalled or could not open.',
    ['watch'],
    byWatch(({ failures }) => failures),
  );

  const byQueue = (field: keyof Omit<QueueStats, 'name'>) => () =>
    [...(queues ?? [])].map((read) => read()).map((stats) => [{ queue: stats.name }, stats[field]] as const);
  meter.readGauge(
    'tenantry_queue_depth',
    'Work that is due and waits for a slot.',
    ['queue'],
    byQueue('depth'),
  );
  meter.readCounter(
    'tenantry_queue_retries_total',
    'Work that failed and was queued again.',
    ['queue'],
    byQueue('retries'),
  );

  meter.readGauge('tenantry_subscriptions', 'Open GraphQL subscriptions.', [], () => [
    [{}, allowances.openSubscriptions],
  ]);
  meter.readCounter('tenantry_subscription_resets_total', 'RESET events sent.', ['stream'], () => [
    [{ stream: 'namespaces' }, recordFeed.stream.resets],
    [{ stream: 'functions' }, functionFeed.stream.resets],
    [{ stream: 'jobs' }, jobFeed.resets],
    [{ stream: 'limits' }, limitFeed.resets],
  ]);

  const { history } = system;
  meter.readGauge('tenantry_history_up', '1 while the history store takes writes.', [], () => [
    [{}, Number(history.problem === undefined)],
  ]);
  meter.readCounter('tenantry_history_lost_total', 'History that could not be stored.', ['kind'], () =>
    historyKinds.map((kind) => [{ kind }, history.lost.get(kind) ?? 0]),
  );

  return {
    lead(term) {
      leader.set(1);
      onAbort(term, () => leader.set(0));
    },
  };
}
