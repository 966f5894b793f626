import type { Caches } from '../../cluster/caches.ts';
import { liveRolloutOf } from '../../cluster/revisions.ts';
import type { Basics, Module } from '../../lib/index.ts';
import type { Figures } from '../../telemetry/figures.ts';
import type { RecordStore } from '../../tenants/record-store.ts';
import { watchCanaries } from './canary-rounds.ts';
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
    lead: (term) =>
      watchCanaries(basics, {
        name: 'canaries',
        term,
        cache: caches.functions,
        records,
        figures,
        isRunning: (fn) => liveRolloutOf(fn)?.canary?.since !== undefined,
        async look(tenant, fn, judgeOf) {
          const rollout = liveRolloutOf(fn);
          if (!rollout?.canary?.since) return;
          const { id, revision, canary } = rollout;
          const { name, uid } = fn.metadata;
          const judge = judgeOf(`${id} ${canary.since}`, { fn: { name, uid }, revision });
          const judgement = await judge.judge(canary, canary.percent, Date.parse(rollout.canary.since));
          if (judgement.kind !== 'hold') await revisions.carryOut(tenant, name, rollout, judgement);
        },
      }),
  };
}
