import type { V1ResourceRequirements } from '@kubernetes/client-node';
import { functionMarks } from '../cluster/annotations.ts';
import type { Environment, FissionFunction, Package } from '../cluster/fission.ts';
import type { Draft } from '../cluster/objects.ts';
import type { Caps } from './caps.ts';
import { styleOf } from './styles.ts';

export const executorTypes = ['poolmgr', 'newdeploy', 'container'] as const;
export type ExecutorType = (typeof executorTypes)[number];

/** A function's tuning, with Fission's defaults filled in. */
export interface FunctionSettings {
  readonly executor: ExecutorType;
  readonly timeoutSeconds: number;
  /** How long a call may last in all once its answer has begun, if that is longer. */
  readonly streamSeconds: number | undefined;
  readonly loadTimeoutSeconds: number;
  readonly idleSeconds: number;
  readonly requestsPerInstance: number;
  /** Whether an instance never gets more calls than that, or only has another started beside it. */
  readonly holdsToRequests: boolean;
  /** Instances that run even with no calls. */
  readonly minInstances: number;
  readonly maxInstances: number;
  readonly onceOnly: boolean;
}

export const defaultTimeoutSeconds = 60;
/** Timers overflow at 24 days, and anyone with kubectl can write any number. */
const longestWaitSeconds = 7 * 86_400;

/** `pkg` matters only for how many calls an instance takes at once. */
export function settingsOf(fn: Draft<FissionFunction>, pkg?: Package, caps?: Caps): FunctionSettings {
  const { spec } = fn;
  const strategy = spec.InvokeStrategy.ExecutionStrategy ?? {};
  const executor = executorTypes.find((type) => type === strategy.ExecutorType) ?? 'poolmgr';
  const pooled = executor === 'poolmgr';
  const minInstances = positive(pooled ? spec.retainPods : strategy.MinScale) ?? 0;
  const onceOnly = pooled && spec.onceOnly === true;
  const streamSeconds = positive(functionMarks.read(fn, 'streamSeconds'));
  const isGiven = functionMarks.read(fn, 'heldRequests') === (spec.requestsPerPod ?? 1);
  // Code for Lambda counts on having its globals and its temporary files to itself.
  const takesTurns = !isGiven && styleOf(pkg) === 'lambda';
  const longestCall = caps?.timeoutSeconds ?? longestWaitSeconds;
  return {
    executor,
    timeoutSeconds: Math.min(positive(spec.functionTimeout) ?? defaultTimeoutSeconds, longestCall),
    streamSeconds: streamSeconds && Math.min(Math.ceil(streamSeconds), longestCall),
    loadTimeoutSeconds: Math.min(Math.max(strategy.SpecializationTimeout ?? 0, 120), longestWaitSeconds),
    idleSeconds: Math.max(0, spec.idletimeout ?? (executor === 'container' ? 60 : 120)),
    requestsPerInstance: onceOnly || takesTurns ? 1 : (positive(spec.requestsPerPod) ?? 1),
    holdsToRequests: pooled || isGiven || takesTurns,
    minInstances,
    maxInstances: pooled
      ? (positive(spec.concurrency) ?? 500)
      : Math.max(1, minInstances, strategy.MaxScale ?? 0),
    onceOnly,
  };
}

/** How many warm instances an environment asks for. Fission honours `poolsize` only from version 3. */
export function poolSizeOf({ spec }: Draft<Environment>): number {
  return spec.version < 3 ? 3 : Math.max(0, spec.poolsize ?? 0);
}

/** The amounts that are set, if any is. Fission's clients write 0 for "not set". */
export function givenResources(
  resources: V1ResourceRequirements | null | undefined,
): V1ResourceRequirements | undefined {
  const set = (amounts: Record<string, string> | undefined) =>
    Object.entries(amounts ?? {}).filter(([, amount]) => amount && String(amount) !== '0');
  const [requests, limits] = [set(resources?.requests), set(resources?.limits)];
  if (requests.length + limits.length === 0) return undefined;
  return { requests: Object.fromEntries(requests), limits: Object.fromEntries(limits) };
}

function positive(value: number | undefined): number | undefined {
  return value !== undefined && value > 0 ? value : undefined;
}
