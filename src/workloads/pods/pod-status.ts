// What pods and Deployments say about themselves.
import { inUsersWords } from '../../cluster/quota-words.ts';
import type { ContainerStatus, Deployment, Pod } from '../../cluster/workload-objects.ts';
import { withoutCallTags } from '../call-tags.ts';
import { WorkloadError } from '../index.ts';
import { memoryKillOf } from './memory-kills.ts';
import { fetcherContainer } from './pod-containers.ts';
import { labelOf } from './pod-labels.ts';

const pullFailures = ['ErrImagePull', 'ImagePullBackOff', 'ErrImageNeverPull', 'InvalidImageName'];
const startFailures = ['CreateContainerConfigError', 'CreateContainerError', 'RunContainerError'];
/** A full cluster often frees or adds room by itself, so it is not a problem at first. */
const schedulingPatienceMs = 20_000;

export function isGoing({ metadata, status }: Pod): boolean {
  return (
    metadata.deletionTimestamp !== undefined || status?.phase === 'Failed' || status?.phase === 'Succeeded'
  );
}

export function isReady(pod: Pod): boolean {
  const ready = pod.status?.conditions?.some(({ type, status }) => type === 'Ready' && status === 'True');
  return ready === true && pod.status?.podIP !== undefined && !isGoing(pod);
}

/** Whether the fetcher has passed its startup probe, which in a service pod means that the code has loaded. */
export function hasStarted(pod: Pod): boolean {
  return (
    pod.status?.containerStatuses?.some(({ name, started }) => name === fetcherContainer && started) === true
  );
}

export function restartsOf(pod: Pod): number {
  return (pod.status?.containerStatuses ?? []).reduce((sum, { restartCount }) => sum + restartCount, 0);
}

/** A runtime that restarts comes back empty, and nothing loads it again. A container image needs no loading. */
export function hasLostItsFunction(pod: Pod, restartsWhenLoaded: number): boolean {
  if (labelOf(pod, 'executorType') === 'container') return false;
  const ended = pod.status?.containerStatuses?.some(({ state }) => state?.terminated);
  return ended === true || restartsOf(pod) > restartsWhenLoaded;
}

/** Why a service pod's function failed to load, if it did: the fetcher then exits with the reason. */
export function loadFailureOf(pod: Pod): string | undefined {
  const status = pod.status?.containerStatuses?.find(({ name }) => name === fetcherContainer);
  const ended = status?.state?.terminated ?? status?.lastState?.terminated;
  if (!ended || ended.exitCode === 0 || isGoing(pod)) return undefined;
  return (
    memoryKillOf(pod) ||
    ended.message?.trim() ||
    `The fetcher ended: ${ended.reason ?? `exit code ${ended.exitCode}`}.`
  );
}

/** Why a Deployment yields no ready pod, if waiting will not help. */
export function startProblem(
  deployment: Deployment | undefined,
  pods: readonly Pod[],
  now: number,
): WorkloadError | undefined {
  const problems = pods.map((pod) => podProblem(pod, now));
  if (problems.includes(undefined)) return undefined;
  const refusal = creationFailureOf(deployment);
  return problems[0] ?? (refusal === undefined ? undefined : creationProblem(refusal));
}

export function creationFailureOf(deployment: Deployment | undefined): string | undefined {
  const failure = deployment?.status?.conditions?.find(
    ({ type, status }) => type === 'ReplicaFailure' && status === 'True',
  );
  // A new quota refuses everything for a moment.
  if (!failure?.message || failure.message.includes('status unknown for quota')) return undefined;
  return failure.message;
}

export function lacksQuota(deployment: Deployment | undefined): boolean {
  return creationFailureOf(deployment)?.includes('exceeded quota') === true;
}

/** `refusal` is what the API server said when it was asked for a pod. */
export function creationProblem(refusal: string): WorkloadError {
  const message = `No pod can be created: ${inUsersWords(refusal.replace(/^pods "[^"]*" is forbidden: /, ''))}`;
  return new WorkloadError(
    'start',
    message,
    /exceeded quota|unknown for quota/.test(refusal) ? 'no room' : undefined,
  );
}

function podProblem(pod: Pod, now: number): WorkloadError | undefined {
  const { status } = pod;
  const unscheduled = status?.conditions?.find(({ reason }) => reason === 'Unschedulable');
  if (unscheduled && now - Date.parse(unscheduled.lastTransitionTime ?? '') > schedulingPatienceMs) {
    return new WorkloadError('start', `No node has room for the pod: ${unscheduled.message}`, 'no room');
  }
  const problem = [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])]
    .map(containerProblem)
    .find(Boolean);
  return problem === undefined ? undefined : new WorkloadError('start', memoryKillOf(pod) ?? problem);
}

function containerProblem({
  name,
  image,
  state,
  lastState,
  restartCount,
}: ContainerStatus): string | undefined {
  const { reason = '', message = '' } = state?.waiting ?? {};
  if (pullFailures.includes(reason)) return `The image ${image} cannot be pulled: ${message}`;
  if (startFailures.includes(reason)) return `The container ${name} cannot start: ${message}`;
  const ended = state?.terminated ?? lastState?.terminated;
  if (reason !== 'CrashLoopBackOff' && !(state?.terminated?.exitCode && restartCount > 0)) return undefined;
  const lastOutput = withoutCallTags(ended?.message ?? '');
  return `The container ${name} keeps ending (${ended?.reason}, exit code ${ended?.exitCode}). ${lastOutput}`.trim();
}
