import { functionMarks, type Revision } from '../../cluster/annotations.ts';
import type { Caches } from '../../cluster/caches.ts';
import type { FissionFunction } from '../../cluster/fission.ts';
import type { StringMap } from '../../cluster/objects.ts';
import type { FunctionHealth } from '../../executor/health.ts';
import type { Executor, InstanceUse } from '../../executor/index.ts';
import type { ConfigurationField } from '../../fetcher/configuration-files.ts';
import { type Catalog, ObjectView } from '../../tenants/catalog.ts';
import type { RecordStore } from '../../tenants/record-store.ts';
import { settingsOf } from '../../workloads/function-settings.ts';
import { variablesOf } from '../../workloads/variables.ts';
import { namesIn } from '../configuration/function-configuration.ts';
import { activePackageName, revisionsOf, wantedPackageName } from '../revisions/revisions.ts';
import { triggerOf } from '../routes/function-route.ts';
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

export class FunctionView extends ObjectView<FissionFunction, FunctionViewDeps> {
  readonly settings = settingsOf(this.object);
  readonly entrypoint = this.object.spec.package.functionName || undefined;
  readonly image = this.object.spec.podspec?.containers?.[0]?.image;
  readonly targetCpuPercent =
    this.object.spec.InvokeStrategy.ExecutionStrategy?.TargetCPUPercent || undefined;
  readonly expiresAt = functionMarks.read(this.object, 'expiresAt');
  readonly environmentName = this.object.spec.environment.name;
  readonly packageName = activePackageName(this.object);
  /** Of the package that was last deployed, which may still be building. */
  readonly latestPackageName = wantedPackageName(this.object);
  #frozen: Pick<FunctionView, 'health' | 'instances' | 'route'> | undefined;

  get variables(): StringMap {
    return variablesOf(this.object);
  }

  get environment(): EnvironmentView | undefined {
    return this.deps.environments.get(this.tenant, this.environmentName);
  }

  get latestPackage(): PackageView | undefined {
    return this.deps.packages.get(this.tenant, this.latestPackageName);
  }

  /** Oldest first. */
  get revisions(): Revision[] {
    return this.isServed ? revisionsOf(this.deps.caches, this.object) : [];
  }

  get health(): FunctionHealth {
    if (this.#frozen) return this.#frozen.health;
    return this.isServed ? this.deps.executor.healthOf(this.tenant, this.object) : { status: 'READY' };
  }

  get instances(): InstanceUse[] {
    const uses = this.#frozen?.instances ?? this.deps.executor.instancesOf(this.tenant, this.name);
    return uses.map(({ instance, inFlight }) => ({ instance, inFlight }));
  }

  get route(): RouteView | undefined {
    if (this.#frozen) return this.#frozen.route;
    const trigger = this.isServed ? triggerOf(this.deps.caches, this.object) : undefined;
    return trigger && new RouteView(this.deps, this.tenant, trigger);
  }

  get isServed(): boolean {
    return this.deps.records.serves(this.tenant);
  }

  /** The names of the secrets or config maps that it can read. */
  namesIn(field: ConfigurationField): string[] {
    return namesIn(this.object, field);
  }

  /** Keeps its health, instances and route as they are now, for an event. What it links to stays live. */
  freeze(): this {
    this.#frozen = { health: this.health, instances: this.instances, route: this.route };
    return this;
  }
}
