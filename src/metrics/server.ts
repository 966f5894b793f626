import type { ApiDeps } from '../api/services.ts';
import type { WatchHealth } from '../cluster/list-watch.ts';
import type { FunctionFeed } from '../functions/function-feed.ts';
import type { Basics, Module, QueueStats } from '../lib/index.ts';
import { onAbort } from '../lib/signals.ts';
import type { NamespaceManager } from '../tenants/manager.ts';
import type { Meter } from './meter.ts';

export interface ServerDeps extends Pick<ApiDeps, 'system' | 'allowances'> {
  readonly manager: NamespaceManager;
  readonly functionFeed: FunctionFeed;
}

/** The server's own workings: its role, its watches, its queues and its subscriptions. */
export function measureServer(meter: Meter, { queues }: Basics, deps: ServerDeps): Module {
  const { system, allowances, manager, functionFeed } = deps;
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
    [{ stream: 'namespaces' }, manager.records.resets],
    [{ stream: 'functions' }, functionFeed.resets],
  ]);

  return {
    lead(term) {
      leader.set(1);
      onAbort(term, () => leader.set(0));
    },
  };
}
