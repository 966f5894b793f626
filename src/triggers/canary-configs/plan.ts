// What a CanaryConfig asks for, or why it cannot run. Fission's CRD checks only the types of its fields.

import { canaryConfigMarks } from '../../cluster/annotations.ts';
import type { Cache } from '../../cluster/cache.ts';
import type { Caches } from '../../cluster/caches.ts';
import {
  type CanaryConfig,
  type FissionFunction,
  type HttpTrigger,
  isPending,
  weightsOf,
} from '../../cluster/fission.ts';
import { kinds } from '../../cluster/kinds.ts';
import { unsupportedProblem } from '../../cluster/unsupported-fields.ts';
import { isBeingDeleted } from '../../functions/changes/deletion.ts';
import { type CanaryRules, usualRules } from '../../functions/revisions/canary.ts';
import { parseGoDuration } from '../../lib/duration.ts';
import { quote } from '../../lib/refusal.ts';

/** How a trigger divides calls between a config's two functions. Any other function keeps its weight. */
export interface Split {
  readonly trigger: HttpTrigger;
  readonly newFunction: FissionFunction;
  readonly newWeight: number;
  readonly oldWeight: number;
}

export interface Plan extends Split {
  readonly rules: CanaryRules;
}

interface Problem {
  readonly problem: string;
}

export function planOf(caches: Caches, configs: Cache<CanaryConfig>, config: CanaryConfig): Plan | Problem {
  const plan = planAlone(caches, config);
  if ('problem' in plan) return plan;
  const { metadata, spec } = config;
  // Two at once could pull the same weights in opposite directions for ever.
  const first = configs
    .find(metadata.namespace, byPendingTrigger, spec.trigger)
    .sort(inTurn)
    .find((each) => !('problem' in planAlone(caches, each)));
  return first && first.metadata.name !== metadata.name
    ? { problem: `It waits for the canary config ${quote(first.metadata.name)}, which has the same trigger.` }
    : plan;
}

export function splitOf(caches: Caches, { metadata, spec }: CanaryConfig): Split | Problem {
  const { oldfunction, newfunction } = spec;
  if (oldfunction === newfunction) return { problem: 'oldfunction and newfunction must differ.' };
  const [oldFunction, newFunction] = [oldfunction, newfunction]
    .map((name) => caches.functions.get(metadata.namespace, name))
    .map((fn) => (fn && !isBeingDeleted(fn) ? fn : undefined));
  if (!oldFunction || !newFunction)
    return { problem: `There is no function named ${quote(oldFunction ? newfunction : oldfunction)}.` };

  const trigger = caches.httpTriggers.get(metadata.namespace, spec.trigger);
  if (!trigger) return { problem: `There is no HTTP trigger named ${quote(spec.trigger)}.` };
  const ofTrigger = (fault: string): Problem => ({
    problem: `The HTTP trigger ${quote(spec.trigger)} ${fault}.`,
  });
  if (trigger.spec.functionref.type !== 'function-weights')
    return ofTrigger('does not split its calls by weight');
  const weights = new Map(weightsOf(trigger.spec.functionref));
  const [oldWeight, newWeight] = [weights.get(oldfunction), weights.get(newfunction)];
  if (oldWeight === undefined || newWeight === undefined)
    return ofTrigger(`has no weight for ${quote(oldWeight === undefined ? oldfunction : newfunction)}`);
  const all = [...weights.values()];
  if (all.some((weight) => weight < 0) || all.reduce((sum, weight) => sum + weight) !== 100)
    return ofTrigger('needs weights of 0 or more that add up to 100');
  if (oldWeight + newWeight === 0) return ofTrigger('gives no calls to either function');
  return { trigger, newFunction, newWeight, oldWeight };
}

function planAlone(caches: Caches, config: CanaryConfig): Plan | Problem {
  const rules = unsupportedProblem(kinds.canaryConfig, config) ?? rulesOf(config);
  if ('problem' in rules) return rules;
  const split = splitOf(caches, config);
  if ('problem' in split) return split;
  if (unsupportedProblem(kinds.httpTrigger, split.trigger))
    return { problem: `The HTTP trigger ${quote(config.spec.trigger)} has fields that are not supported.` };
  return { ...split, rules };
}

/** A field that is left out has Go's zero value, as in Fission, where only the CLI has defaults. */
function rulesOf({ spec }: CanaryConfig): CanaryRules | Problem {
  const { weightincrement = 0, failurethreshold = 0, duration = '' } = spec;
  if (weightincrement < 1 || weightincrement > 100)
    return { problem: `weightincrement must be between 1 and 100, not ${weightincrement}.` };
  if (failurethreshold < 0 || failurethreshold > 100)
    return { problem: `failurethreshold must be between 0 and 100, not ${failurethreshold}.` };
  const stepMs = parseGoDuration(duration);
  if (!stepMs)
    return { problem: `duration must be a span such as 30s, 5m or 1h30m, not ${quote(duration)}.` };
  return {
    ...usualRules,
    stepPercent: weightincrement,
    stepSeconds: stepMs / 1000,
    maxErrorPercent: failurethreshold,
  };
}

const byPendingTrigger = (config: CanaryConfig): string[] => (isPending(config) ? [config.spec.trigger] : []);

/** One that is under way comes first, and then the oldest. */
function inTurn(a: CanaryConfig, b: CanaryConfig): number {
  return (
    Number(canaryConfigMarks.has(b, 'step')) - Number(canaryConfigMarks.has(a, 'step')) ||
    a.metadata.creationTimestamp.localeCompare(b.metadata.creationTimestamp) ||
    a.metadata.name.localeCompare(b.metadata.name)
  );
}
