import type { Backlog } from '../history/queue/queries.ts';
import { finishesWithin } from '../lib/clock.ts';
import type { Basics, Module } from '../lib/index.ts';
import type { WebhookServices } from '../webhooks/index.ts';
import { type Meter, scrapePatienceMs } from './meter.ts';

/** Only the leader sends deliveries, so only it reports them. Await `refresh` before each scrape. */
export function measureWebhooks(
  meter: Meter,
  { clock }: Basics,
  { webhooks, deliveries }: WebhookServices,
): Module & { refresh(): Promise<void> } {
  let term: AbortSignal | undefined;
  let backlogs: readonly Backlog[] | undefined;
  let reading: Promise<void> | undefined;
  const noCounts = () => ({
    attempts: { succeeded: 0, failed: 0 },
    ended: { SUCCEEDED: 0, DEAD: 0 },
  });
  /** By a webhook's id. */
  const counted = new Map<string, ReturnType<typeof noCounts>>();

  const reported = () =>
    (term?.aborted === false ? webhooks.list() : []).map(({ id, name, disabled }) => ({
      labels: { webhook: name },
      isEnabled: disabled === undefined,
      counts: counted.get(id) ?? noCounts(),
      backlog: backlogs?.find(({ tenancy }) => tenancy === id),
    }));

  meter.readCounter(
    'tenantry_webhook_attempts_total',
    'Requests to endpoints that have ended.',
    ['webhook', 'outcome'],
    function* () {
      for (const { labels, counts } of reported())
        for (const [outcome, count] of Object.entries(counts.attempts)) yield [{ ...labels, outcome }, count];
    },
  );
  meter.readCounter(
    'tenantry_webhook_deliveries_ended_total',
    'Deliveries that have ended.',
    ['webhook', 'status'],
    function* () {
      for (const { labels, counts } of reported())
        for (const [status, count] of Object.entries(counts.ended)) yield [{ ...labels, status }, count];
    },
  );
  meter.readGauge('tenantry_webhook_backlog', 'Deliveries that are queued or running.', ['webhook'], () =>
    backlogs ? reported().map(({ labels, backlog }) => [labels, backlog?.unfinished ?? 0]) : [],
  );
  meter.readGauge('tenantry_webhook_enabled', '1 if the webhook is enabled, and else 0.', ['webhook'], () =>
    reported().map(({ labels, isEnabled }) => [labels, Number(isEnabled)]),
  );

  deliveries.onChanges((changes) => {
    for (const { before, job } of changes) {
      const counts = counted.get(job.tenancy) ?? noCounts();
      counted.set(job.tenancy, counts);
      if (job.status === 'SUCCEEDED' || job.status === 'DEAD') counts.ended[job.status]++;
      if (job.status === 'SUCCEEDED') counts.attempts.succeeded++;
      if (before && job.failures > before.failures) counts.attempts.failed++;
    }
  });

  async function read(): Promise<void> {
    // While the store is away, no figure is better than an old one.
    backlogs = await deliveries.backlogs().catch(() => undefined);
    reading = undefined;
  }

  return {
    lead(given) {
      term = given;
    },
    async refresh() {
      for (const id of counted.keys()) if (!webhooks.withId(id)) counted.delete(id);
      if (reported().length === 0) return;
      reading ??= read();
      await finishesWithin(clock, scrapePatienceMs, reading);
    },
  };
}
