import { canaryConfigMarks } from '../../cluster/annotations.ts';
import type { Cache } from '../../cluster/cache.ts';
import { type CanaryConfig, isPending } from '../../cluster/fission.ts';
import { kinds } from '../../cluster/kinds.ts';
import type { Store } from '../../functions/changes/writes.ts';
import { type JudgeOf, watchCanaries } from '../../functions/revisions/canary-rounds.ts';
import type { Basics, Module } from '../../lib/index.ts';
import { quote } from '../../lib/refusal.ts';
import type { Figures } from '../../telemetry/figures.ts';
import type { TenantChangeDeps } from '../../tenants/tenant-changes.ts';
import { type Move, Mover, stepBegins } from './moves.ts';
import { planOf, splitOf } from './plan.ts';

export interface CanaryConfigDeps extends Store, TenantChangeDeps {
  readonly figures: Pick<Figures, 'startCounting'>;
}

/** Runs Fission's pending CanaryConfigs, if the cluster has their CRD when the term begins. */
export function canaryConfigWatch(basics: Basics, deps: CanaryConfigDeps): Module {
  return {
    async lead(term) {
      const configs = await deps.cluster.cacheIfServed(kinds.canaryConfig, term);
      if (configs) runConfigs(basics, deps, configs, term);
    },
  };
}

/** One that has ended still needs the marks of its rollout taken off, so that it can be run again. */
const needsWork = (config: CanaryConfig): boolean =>
  isPending(config) || canaryConfigMarks.has(config, 'step') || canaryConfigMarks.has(config, 'rollingBack');

function runConfigs(
  basics: Basics,
  deps: CanaryConfigDeps,
  configs: Cache<CanaryConfig>,
  term: AbortSignal,
): void {
  const { caches, records, figures } = deps;
  const mover = new Mover(basics, { ...deps, configs, term });

  async function nextMove(config: CanaryConfig, judgeOf: JudgeOf): Promise<Move | undefined> {
    if (!isPending(config)) return { kind: 'note', marks: { step: null, rollingBack: null } };
    const reason = canaryConfigMarks.read(config, 'rollingBack');
    if (reason !== undefined) {
      const split = splitOf(caches, config);
      return { kind: 'roll back', split: 'problem' in split ? undefined : split, reason };
    }

    const plan = planOf(caches, configs, config);
    if ('problem' in plan) {
      if (canaryConfigMarks.read(config, 'lastError') === plan.problem) return undefined;
      return { kind: 'note', marks: { lastError: plan.problem, step: null } };
    }
    const { rules, oldWeight, newWeight } = plan;
    const { name, uid } = plan.newFunction.metadata;
    const step = canaryConfigMarks.read(config, 'step');
    if (oldWeight === 0) return { kind: 'end', status: 'succeeded' };
    // With no weight it gets no calls to be judged by.
    if (newWeight === 0 && !step) return { kind: 'step up', split: plan, weight: rules.stepPercent };
    // Whoever took its calls away would not want it to get them back a second later.
    if (newWeight === 0)
      return { kind: 'end', status: 'aborted', reason: `The weight of ${quote(name)} was set back to 0.` };
    if (step?.weight !== newWeight) return stepBegins(newWeight, basics.clock.now());

    const judge = judgeOf(`${uid} ${step.weight} ${step.since}`, { fn: { name, uid } });
    const judgement = await judge.judge(rules, newWeight, Date.parse(step.since));
    if (judgement.kind === 'hold') return undefined;
    return judgement.kind === 'step up'
      ? { kind: 'step up', split: plan, weight: judgement.percent }
      : { kind: 'note', marks: { rollingBack: `${quote(name)} was rolled back: ${judgement.reason}` } };
  }

  watchCanaries(basics, {
    name: 'canary configs',
    term,
    cache: configs,
    records,
    figures,
    isRunning: needsWork,
    // Each look also notices changes to its trigger and functions, from the caches alone.
    look: (tenant, config, judgeOf) => mover.make(tenant, config, () => nextMove(config, judgeOf)),
  });
}
