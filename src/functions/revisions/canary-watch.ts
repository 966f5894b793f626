import { keyOf } from '../../cluster/cache.ts';
import type { Caches } from '../../cluster/caches.ts';
import { liveRolloutOf } from '../../cluster/revisions.ts';
import type { Basics, Module } from '../../lib/index.ts';
import { KeyedQueue, type Outcome } from '../../lib/keyed-queue.ts';
import type { Figures } from '../../telemetry/figures.ts';
import { isLive } from '../../tenants/record.ts';
import type { RecordStore } from '../../tenants/record-store.ts';
import { CanaryJudge, judgedEveryMs } from './canary.ts';
import type { RevisionService } from './revision-service.ts';

export interface CanaryWatchDeps {
  readonly caches: Caches;
  readonly records: RecordStore;
  readonly figures: Pick<Figures, 'startCounting'>;
  readonly revisions: RevisionService;
}

/** Steps each canary revision up, or rolls it back, as its calls deserve. */
export function canaryWatch(
  basics: Basics,
  { caches, records, figures, revisions }: CanaryWatchDeps,
): Module {
  return {
    lead(term) {
      /** By function. Each step has a judge of its own. */
      const judges = new Map<string, { step: string; judge: CanaryJudge }>();

      async function work(key: string): Promise<Outcome> {
        const fn = caches.functions.at(key);
        const rollout = fn && liveRolloutOf(fn);
        if (!fn || !rollout?.canary?.since) return void judges.delete(key);
        const { id, revision, canary } = rollout;
        const { namespace, name, uid } = fn.metadata;
        const tenant = records.get(namespace);
        if (tenant && isLive(tenant) && !tenant.suspended) {
          const step = `${id} ${canary.since}`;
          const subject = { tenancy: tenant.tenancy, fn: { name, uid }, revision };
          const known = judges.get(key);
          const judge =
            known?.step === step
              ? known.judge
              : new CanaryJudge(basics.clock, () => figures.startCounting(subject));
          judges.set(key, { step, judge });
          const judgement = await judge.judge(canary, canary.percent, Date.parse(rollout.canary.since));
          if (judgement.kind !== 'hold') await revisions.carryOut(tenant, name, rollout, judgement);
        }
        return { recheckAfterMs: judgedEveryMs };
      }

      const backoff = { firstMs: judgedEveryMs, maxMs: 5 * judgedEveryMs };
      const queue = new KeyedQueue(basics, { name: 'canaries', concurrency: 4, until: term, backoff, work });
      caches.functions.track(({ current }) => {
        if (current && liveRolloutOf(current)?.canary?.since) queue.add(keyOf(current.metadata));
      }, term);
    },
  };
}
