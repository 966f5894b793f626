import { type Canary, functionMarks, type Revision } from '../../cluster/annotations.ts';
import type { Caches } from '../../cluster/caches.ts';
import type { FissionFunction, HttpTrigger } from '../../cluster/fission.ts';
import type { StringMap } from '../../cluster/objects.ts';
import { activeNumberOf, activePackageName, liveRolloutOf, rolloutOf } from '../../cluster/revisions.ts';
import type { FunctionHealth } from '../../executor/health.ts';
import type { Executor, ServingRecord } from '../../executor/index.ts';
import type { ConfigurationField } from '../../fetcher/configuration-files.ts';
import { type JobPolicy, jobPolicyOf } from '../../jobs/policy.ts';
import { isPublic } from '../../router/route.ts';
import { type Catalog, ObjectView } from '../../tenants/catalog.ts';
import type { RecordStore } from '../../tenants/record-store.ts';
import { type FunctionSettings, settingsOf } from '../../workloads/function-settings.ts';
import type { Instance } from '../../workloads/index.ts';
import { memoryLimitIn } from '../../workloads/memory-limit.ts';
import { type Style, styleOf } from '../../workloads/styles.ts';
import { variablesOf } from '../../workloads/variables.ts';
import { namesIn } from '../configuration/function-configuration.ts';
import { imageIn } from '../container-image.ts';
import { type RevisionState, revisionsOf, stateOf, wantedRevision } from '../revisions/revisions.ts';
import { ownTriggerAmong, triggersOf } from '../routes/function-route.ts';
import type { EnvironmentView } from './environment-view.ts';
import type { PackageView } from './package-view.ts';
import { type PublicUrls, RouteView } from './route-view.ts';

export interface FunctionViewDeps {
  readonly caches: Caches;
  readonly records: RecordStore;
  readonly executor: Executor;
  readonly environments: Catalog<EnvironmentView>;
  readonly packages: Catalog<PackageView>;
  readonly urls: PublicUrls;
}

export interface InstanceState {
  readonly instance: Pick<Instance, 'id' | 'name' | 'specHash' | 'startedAt'>;
  readonly inFlight: number;
}

/** What an event keeps of a function beside its object. It is stored as it is. */
export interface FunctionState {
  readonly health: FunctionHealth;
  readonly instances: InstanceState[];
  readonly trigger: HttpTrigger | undefined;
  readonly isPublic: boolean;
  readonly serving: Omit<ServingRecord, 'specHash'>;
  /** Where the revision that is on its way has got to. */
  readonly rollout: RevisionState | undefined;
}

export interface RevisionView extends Revision {
  readonly state: RevisionState;
}

export class FunctionView extends ObjectView<FissionFunction, FunctionViewDeps> {
  readonly entrypoint = this.object.spec.package.functionName || undefined;
  readonly image = this.object.spec.podspec?.containers?.[0]?.image;
  readonly container = this.image === undefined ? undefined : imageIn(this.object.spec.podspec);
  readonly targetCpuPercent =
    this.object.spec.InvokeStrategy.ExecutionStrategy?.TargetCPUPercent || undefined;
  readonly memory = memoryLimitIn(this.object.spec.resources);
  readonly expiresAt = functionMarks.read(this.object, 'expiresAt');
  readonly environmentName = this.object.spec.environment.name;
  readonly packageName = activePackageName(this.object);
  /** Of the package that was last deployed, which may not serve yet. */
  readonly latestPackageName = rolloutOf(this.object)?.spec.package?.packageref.name ?? this.packageName;
  #frozen: FunctionState | undefined;

  get settings(): FunctionSettings {
    const pkg = this.deps.packages.get(this.tenant, this.packageName)?.object;
    return settingsOf(this.object, pkg, this.tenant.limits);
  }

  get jobSettings(): JobPolicy {
    return jobPolicyOf(this.object);
  }

  get variables(): StringMap {
    return variablesOf(this.object);
  }

  get environment(): EnvironmentView | undefined {
    return this.deps.environments.get(this.tenant, this.environmentName);
  }

  get latestPackage(): PackageView | undefined {
    return this.deps.packages.get(this.tenant, this.latestPackageName);
  }

  /** As it was last deployed. */
  get style(): Style | undefined {
    return this.image === undefined ? styleOf(this.latestPackage?.object) : undefined;
  }

  /** Oldest first. */
  get revisions(): RevisionView[] {
    const { caches } = this.deps;
    const serving = this.#serving;
    const all = this.isServed ? revisionsOf(caches, this.object) : [];
    return all.map((revision) => ({ ...revision, ...stateOf(caches, this.object, revision, serving) }));
  }

  /** The number of the revision that its spec has, whether or not that can run. */
  get activeRevision(): number {
    return activeNumberOf(this.object);
  }

  get latestRevision(): number | undefined {
    return this.isServed ? wantedRevision(this.deps.caches, this.object)?.number : undefined;
  }

  get canary(): (Canary & { readonly revision: number }) | undefined {
    const rollout = liveRolloutOf(this.object);
    return rollout?.canary && { ...rollout.canary, revision: rollout.revision };
  }

  /** Whether any route that leads to it is public, be it its own or not. */
  get isPublic(): boolean {
    return this.#frozen?.isPublic ?? this.#triggers.some(isPublic);
  }

  get health(): FunctionHealth {
    if (this.#frozen) return this.#frozen.health;
    return this.isServed ? this.deps.executor.healthOf(this.tenant, this.object) : { status: 'READY' };
  }

  get instances(): InstanceState[] {
    if (this.#frozen) return this.#frozen.instances;
    return this.deps.executor
      .instancesOf(this.tenant, this.name)
      .map(({ instance: { id, name, specHash, startedAt }, inFlight }) => ({
        instance: { id, name, specHash, startedAt },
        inFlight,
      }));
  }

  get route(): RouteView | undefined {
    const trigger = this.#trigger;
    return trigger && new RouteView(this.deps, this.tenant, trigger);
  }

  get state(): FunctionState {
    if (this.#frozen) return this.#frozen;
    const { health, instances, isPublic } = this;
    const next = liveRolloutOf(this.object)?.revision;
    const isNew = next !== undefined && next !== this.activeRevision;
    const rollout = isNew ? this.revisions.find(({ number }) => number === next)?.state : undefined;
    return { health, instances, isPublic, rollout, trigger: this.#trigger, serving: this.#serving };
  }

  get #serving(): FunctionState['serving'] {
    const { isRunning, loadError } =
      this.#frozen?.serving ?? this.deps.executor.servingRecordOf(this.tenant, this.object);
    return { isRunning, loadError };
  }

  get #triggers(): HttpTrigger[] {
    return this.isServed ? triggersOf(this.deps.caches, this.object) : [];
  }

  get #trigger(): HttpTrigger | undefined {
    if (this.#frozen) return this.#frozen.trigger;
    return ownTriggerAmong(this.#triggers, this.name);
  }

  get isServed(): boolean {
    return this.deps.records.serves(this.tenant);
  }

  /** The names of the secrets or config maps that it can read. */
  namesIn(field: ConfigurationField): string[] {
    return namesIn(this.object, field);
  }

  /** Keeps its health, instances and route as they are now or were then, for an event. What it links to stays live. */
  freeze(state = this.state): this {
    this.#frozen = state;
    return this;
  }
}
