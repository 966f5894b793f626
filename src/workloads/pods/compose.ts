// How our own pod, the operator's pod spec and the tenant's become one, for functions and builds alike.

import type { V1Container, V1PodSpec, V1ResourceRequirements } from '@kubernetes/client-node';
import { heldResources } from '../caps.ts';
import { WorkloadError } from '../index.ts';
import { mergeContainer, mergePodSpec } from './merge.ts';
import { ownContainers, type PartialPodSpec } from './pod-containers.ts';
import type { PodContext } from './pod-contexts.ts';
import { filledResources, oversizeProblem } from './pod-sizes.ts';
import { guardedContainers } from './privileges.ts';

export interface Layers {
  /** Its first container is the main one, which runs the tenant's code. */
  readonly ours: V1PodSpec;
  readonly operators: PartialPodSpec | undefined;
  readonly tenants: V1PodSpec | null | undefined;
  /** Whether the main container has to be given a user other than root, and not left to its image. */
  readonly needsUser: boolean;
  /** For a function's pod: its own resources, which have the last word. A build's are complete already. */
  readonly runtime?: { readonly resources: V1ResourceRequirements | undefined };
}

const defaultUser = 10_001;

export function composePod(context: PodContext, layers: Layers): V1PodSpec {
  const { ours, operators, tenants, needsUser, runtime } = layers;
  const spec = mergePodSpec(mergePodSpec(ours, operators && applicable(operators, ours)), tenants);
  // Our containers share files with the main one, which must be able to change them.
  const [pod, main] = [spec.securityContext, spec.containers[0]?.securityContext];
  const runAsUser = main?.runAsUser || pod?.runAsUser || defaultUser;
  const runAsGroup = main?.runAsGroup || pod?.runAsGroup || defaultUser;
  const withUser = (container: V1Container): V1Container => ({
    ...container,
    securityContext: { runAsUser, runAsGroup, ...container.securityContext },
  });
  const ourNames = [...ours.containers, ...(ours.initContainers ?? [])].map(({ name }) => name);

  function finished(container: V1Container): V1Container {
    if (!ourNames.includes(container.name)) return container;
    if (container !== spec.containers[0])
      return {
        ...withUser(container),
        resources: filledResources(container.resources, context.sizes.fetcher),
      };
    const { resources } = mergeContainer(container, runtime);
    return {
      ...(needsUser ? withUser(container) : container),
      resources: runtime ? filledResources(resources, context.sizes.runtime) : resources,
    };
  }
  /** The tenant's own side containers are held too, or its code could simply run in one of those. */
  function held(container: V1Container, isMain: boolean): V1Container {
    const { name, resources } = container;
    const isOthers = ourNames.includes(name) || guardedContainers(operators).includes(name);
    if (!runtime || context.memoryMiB === undefined || (isOthers && !isMain)) return container;
    return { ...container, resources: heldResources(resources, context) };
  }
  const containers = spec.containers.map((each, index) => held(finished(each), index === 0));
  const problem = oversizeProblem(containers, context.quota);
  if (problem) throw new WorkloadError('start', problem);
  return {
    ...spec,
    containers,
    initContainers: spec.initContainers?.map((each) => held(finished(each), false)),
  };
}

/** An entry with no image only changes a container, and so does one for ours. Not every pod has that container. */
function applicable(operators: PartialPodSpec, ours: V1PodSpec): V1PodSpec {
  const applying = (given: V1Container[] = [], present: V1Container[] = []): V1Container[] =>
    given.filter(
      ({ name, image }) =>
        (image && !ownContainers.includes(name)) || present.some((each) => each.name === name),
    );
  return {
    ...operators,
    containers: applying(operators.containers, ours.containers),
    initContainers: applying(operators.initContainers, ours.initContainers),
  };
}

/** The name of the main container, which an Environment's `container` may change and its `podspec` then uses. */
export function mainContainerName(
  usual: string,
  given: { container?: Partial<V1Container> | null; podspec?: V1PodSpec | null } | null | undefined,
  operators: PartialPodSpec | undefined,
): string {
  const [renamed, guarded] = [given?.container?.name, guardedContainers(operators)];
  const isInPodspec = (wanted: string) => given?.podspec?.containers?.some(({ name }) => name === wanted);
  if (renamed && !guarded.includes(renamed) && (isInPodspec(renamed) || !isInPodspec(usual))) return renamed;
  return guarded.includes(usual) ? `${usual}-runtime` : usual;
}
