// Telling a container that ran out of memory from any other that ended.
import type { Pod } from '../../cluster/workload-objects.ts';
import type { Clock } from '../../lib/clock.ts';
import { ownContainers } from './pod-containers.ts';

/** The kubelet looks at its containers once a second, so a connection breaks well before the status says why. */
const statusPatienceMs = 5000;

/** What the caches keep of a pod. Of its spec, that is only what `memoryKillOf` reads. */
export function trimPod({ metadata, spec, status }: Pod): Pod {
  const limitsOf = (containers: NonNullable<typeof spec>['containers'] = []) =>
    containers.map(({ name, resources }) => ({ name, resources: { limits: resources?.limits } }));
  const kept = { containers: limitsOf(spec?.containers), initContainers: limitsOf(spec?.initContainers) };
  return { metadata, spec: kept, status };
}

/** Which of its containers was killed for lack of memory, with the limit and how to raise it, if one was. */
export function memoryKillOf(pod: Pod): string | undefined {
  const { spec, status } = pod;
  const killed = [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])].find(
    ({ state, lastState }) => [state, lastState].some((each) => each?.terminated?.reason === 'OOMKilled'),
  );
  if (!killed) return undefined;
  const containers = [...(spec?.containers ?? []), ...(spec?.initContainers ?? [])];
  const limit = containers.find(({ name }) => name === killed.name)?.resources?.limits?.memory;
  const [subject, remedy] = roleOf(pod, killed.name);
  return `${subject} ran out of memory and was killed${limit ? `, at its limit of ${limit}` : ''}. ${remedy}`;
}

function roleOf({ metadata: { labels }, spec }: Pod, container: string): [subject: string, remedy: string] {
  if (ownContainers.includes(container))
    return [`The container ${container}`, 'An operator can raise FETCHER_MAXMEM.'];
  if (container !== spec?.containers[0]?.name)
    return [`The container ${container}`, 'Raise its resources.limits.memory in the podspec.'];
  if (labels?.owner === 'buildermgr') {
    return [
      'The build',
      "Raise the environment's builder.container.resources.limits.memory, or have an operator raise TENANTRY_BUILD_MEMORY.",
    ];
  }
  return labels?.functionUid
    ? ['An instance', "Raise the function's memory (spec.resources.limits.memory)."]
    : ['A warm pod', "Raise the environment's memory (spec.resources.limits.memory)."];
}

export interface PodView {
  current(): Pod | undefined;
  nextChange(signal: AbortSignal): Promise<unknown>;
}

/** For a pod in which something has just died: waits for its status to tell of that, and then as `memoryKillOf`. */
export async function awaitMemoryKill(
  clock: Clock,
  view: PodView,
  signal: AbortSignal,
): Promise<string | undefined> {
  const patience = new AbortController();
  const cancel = clock.after(statusPatienceMs, () => patience.abort());
  const waiting = AbortSignal.any([signal, patience.signal]);
  let pod = view.current();
  while (pod && !pod.metadata.deletionTimestamp && !hasCrashed(pod) && !waiting.aborted) {
    await view.nextChange(waiting).catch(() => {});
    pod = view.current();
  }
  cancel();
  return pod && memoryKillOf(pod);
}

function hasCrashed({ status }: Pod): boolean {
  return (status?.containerStatuses ?? []).some(
    ({ state, lastState }) => state?.terminated?.exitCode || lastState?.terminated,
  );
}
