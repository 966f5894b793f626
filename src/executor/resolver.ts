import { functionMarks } from '../cluster/annotations.ts';
import type { Caches } from '../cluster/caches.ts';
import type { Environment, FissionFunction, Package } from '../cluster/fission.ts';
import type { NamespaceId } from '../cluster/objects.ts';
import { hasContent, isBuilding, isRunnable, whyLeftAlone } from '../cluster/packages.ts';
import { activeNumberOf, liveRolloutOf, removingPatch } from '../cluster/revisions.ts';
import { fingerprint } from '../lib/hash.ts';
import { applyMergePatch } from '../lib/merge-patch.ts';
import { quote } from '../lib/refusal.ts';
import { type Caps, exceedsMemory, sameCaps, statedMemoryOf } from '../workloads/caps.ts';
import { executorTypes, givenResources, settingsOf } from '../workloads/function-settings.ts';
import type { Deployable } from '../workloads/index.ts';
import { styleOf, unlessFission } from '../workloads/styles.ts';
import { variablesOf } from '../workloads/variables.ts';

/** Why a function cannot run as it is written. */
export interface Unresolved {
  readonly problem: string;
  readonly building?: true;
}

export interface Capping {
  capsOf(namespace: string): Caps;
  /** The memory limit of a function that states none. */
  readonly usualMemory?: string;
}

/** Joins a function with its environment and package, from the caches. */
export class Resolver {
  readonly #caches: Caches;
  readonly #capping: Capping;
  /** Cached objects never change, so a result holds for as long as the same three and the caps are current. */
  readonly #known = new WeakMap<FissionFunction, Deployable>();
  /** Each function as it would be once its rollout had taken over. */
  readonly #upcoming = new WeakMap<FissionFunction, FissionFunction>();

  constructor(caches: Caches, capping: Capping = { capsOf: () => ({}) }) {
    this.#capping = capping;
    this.#caches = caches;
  }

  /** What the function's rollout would run, if it has one under way. */
  resolveRollout(namespace: NamespaceId, fn: FissionFunction): Deployable | Unresolved | undefined {
    const rollout = liveRolloutOf(fn);
    if (!rollout) return undefined;
    const upcoming =
      this.#upcoming.get(fn) ??
      (applyMergePatch(
        { ...fn, spec: { ...fn.spec, ...rollout.spec } },
        removingPatch(fn, rollout),
      ) as FissionFunction);
    this.#upcoming.set(fn, upcoming);
    return this.resolve(namespace, upcoming, rollout.revision);
  }

  resolve(namespace: NamespaceId, fn: FissionFunction, revision?: number): Deployable | Unresolved {
    const isImage = settingsOf(fn).executor === 'container';
    const { environments, packages } = this.#caches;
    const environment = isImage ? undefined : environments.get(namespace.name, fn.spec.environment.name);
    const pkg = isImage ? undefined : packages.get(namespace.name, fn.spec.package.packageref?.name ?? '');
    const known = this.#known.get(fn);
    const caps = this.#capping.capsOf(namespace.name);
    if (known && known.environment === environment && known.pkg === pkg && sameCaps(known.caps, caps))
      return known;

    const unresolved = specProblem(fn) ?? (isImage ? undefined : codeProblem(fn, environment, pkg));
    if (unresolved) return unresolved;
    const { name, uid } = namespace;
    const memory = statedMemoryOf(fn, environment) ?? this.#capping.usualMemory;
    const deployable = {
      namespace: { name, uid },
      fn,
      environment,
      pkg,
      revision: revision ?? activeNumberOf(fn),
      caps,
      specHash: specHashOf(fn, environment, pkg, exceedsMemory(memory, caps) ? caps.memoryMiB : undefined),
    };
    this.#known.set(fn, deployable);
    return deployable;
  }
}

function specProblem({ metadata, spec }: FissionFunction): Unresolved | undefined {
  const type = spec.InvokeStrategy.ExecutionStrategy?.ExecutorType;
  if (type && !executorTypes.some((known) => known === type)) {
    return { problem: `${quote(type)} is not an executor type. Use one of: ${executorTypes.join(', ')}.` };
  }
  const references = [
    spec.environment,
    spec.package.packageref,
    ...(spec.secrets ?? []),
    ...(spec.configmaps ?? []),
  ];
  const foreign = references.find(
    (reference) => reference?.name && reference.namespace && reference.namespace !== metadata.namespace,
  );
  return (
    foreign && { problem: `It refers to ${foreign.namespace}/${foreign.name}, outside its own namespace.` }
  );
}

function codeProblem(
  { spec }: FissionFunction,
  environment: Environment | undefined,
  pkg: Package | undefined,
): Unresolved | undefined {
  if (!environment)
    return { problem: `Its environment ${quote(spec.environment.name ?? '')} does not exist.` };
  if (!pkg) return { problem: `Its package ${quote(spec.package.packageref?.name ?? '')} does not exist.` };
  // While it is built again, and if that fails, the previous result keeps serving.
  if (isRunnable(pkg)) return undefined;
  if (isBuilding(pkg)) return { problem: 'Its package has not been built yet.', building: true };
  return {
    problem:
      hasContent(pkg.spec.source) || whyLeftAlone(pkg) ? buildFailureOf(pkg) : 'Its package has no code.',
  };
}

export function buildFailureOf(pkg: Package): string {
  const leftAlone = !isRunnable(pkg) && whyLeftAlone(pkg);
  if (leftAlone) return `Its package is left alone, because ${leftAlone}.`;
  return `Its package failed to build.\n${pkg.status?.buildlog ?? ''}`.trim();
}

/** A hash of all that is fixed when an instance starts. Tuning and metadata are left out, so they keep instances. */
function specHashOf(
  fn: FissionFunction,
  environment: Environment | undefined,
  pkg: Package | undefined,
  heldToMiB: number | undefined,
): string {
  const { executor } = settingsOf(fn);
  const { package: reference, secrets, configmaps, resources, podspec } = fn.spec;
  const { checksum, url } = pkg?.spec.deployment ?? {};
  const { version, runtime, keeparchive, imagepullsecret } = environment?.spec ?? {};
  return fingerprint({
    function: fn.metadata.uid,
    executor,
    // Where a URL has no checksum, bumping the reference is the only way to say that its content changed.
    code: [pkg?.metadata.uid, checksum?.sum || [url, reference.packageref?.resourceversion]],
    entrypoint: reference.functionName ?? '',
    style: unlessFission(styleOf(pkg)),
    environment: [
      environment?.metadata.uid,
      version,
      runtime,
      environment?.spec.resources,
      keeparchive,
      imagepullsecret,
    ],
    configuration: [
      secrets ?? [],
      configmaps ?? [],
      functionMarks.read(fn, 'configuration'),
      variablesOf(fn),
    ],
    pod: executor === 'poolmgr' ? givenResources(resources) : [resources, podspec],
    ...(heldToMiB !== undefined && { heldToMiB }),
  });
}
