import type { Rollout } from '../../cluster/annotations.ts';
import { keyOf } from '../../cluster/cache.ts';
import type { Caches } from '../../cluster/caches.ts';
import type { FissionFunction } from '../../cluster/fission.ts';
import { liveRolloutOf } from '../../cluster/revisions.ts';
import type { Basics, Module } from '../../lib/index.ts';
import type { Figures } from '../../telemetry/figures.ts';
import type { RecordStore } from '../../tenants/record-store.ts';
import type { CanaryStep } from './canary.ts';
import { type Judges, watchCanaries } from './canary-rounds.ts';
import type { RevisionService } from './revision-service.ts';

export interface CanaryWatchDeps {
  readonly caches: Caches;
  readonly records: RecordStore;
  readonly figures: Pick<Figures, 'startCounting'>;
  readonly revisions: RevisionService;
}

export interface CanarySteps {
  /** Nothing until its present step has been judged, which only the leader does. */
  stepOf(fn: FissionFunction): CanaryStep | undefined;
}

const stepName = (rollout: Rollout | undefined): string => `${rollout?.id} ${rollout?.canary?.since}`;

/** Steps each canary revision up, or rolls it back, as its calls deserve. */
export function canaryWatch(
  basics: Basics,
  { caches, records, figures, revisions }: CanaryWatchDeps,
): Module & CanarySteps {
  let judges: Judges | undefined;
  return {
    stepOf(fn) {
      const known = judges?.get(keyOf(fn.metadata));
      return known?.step === stepName(liveRolloutOf(fn)) ? known.judge.step : undefined;
    },
    lead(term) {
      judges = watchCanaries(basics, {
        name: 'canaries',
        term,
        cache: caches.functions,
        records,
        figures,
        isRunning: (fn) => liveRolloutOf(fn)?.canary?.since !== undefined,
        async look(tenant, fn, judgeOf) {
          const rollout = liveRolloutOf(fn);
          if (!rollout?.canary?.since) return;
          const { revision, canary } = rollout;
          const { name, uid } = fn.metadata;
          const judge = judgeOf(stepName(rollout), { fn: { name, uid }, revision });
          const judgement = await judge.judge(canary, canary.percent, Date.parse(rollout.canary.since));
          if (judgement.kind !== 'hold') await revisions.carryOut(tenant, name, rollout, judgement);
        },
      });
    },
  };
}
