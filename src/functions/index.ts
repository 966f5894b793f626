// What users do to functions, with their revisions, routes, environments and configuration, and how they
// read them. The services write Fission's objects, and the executor, builder and router act on those.
//
// A change is one write to its Function, which the reconciler then carries out, after a crash too. Nothing
// is live before that write, and a new revision gets no call before it has loaded.

import type { Executor } from '../executor/index.ts';
import type { StreamDeps } from '../history/events/event-stream.ts';
import type { Basics, Feature } from '../lib/index.ts';
import type { Figures } from '../telemetry/figures.ts';
import { Catalog } from '../tenants/catalog.ts';
import type { NamespaceManager } from '../tenants/manager.ts';
import { archiveCleaner } from './archive-cleaner.ts';
import { midChangeMigration } from './changes/mid-change-migration.ts';
import { Reconciler, type ReconcilerDeps } from './changes/reconciler.ts';
import { Turns } from './changes/turns.ts';
import { configurationPoller } from './configuration/configuration-poller.ts';
import { ConfigurationService } from './configuration/configuration-service.ts';
import { EnvironmentService } from './environment-service.ts';
import { FunctionFeed } from './function-feed.ts';
import { FunctionService, type FunctionServiceDeps } from './function-service.ts';
import { type CanarySteps, canaryWatch } from './revisions/canary-watch.ts';
import { RevisionService } from './revisions/revision-service.ts';
import { EnvironmentView } from './views/environment-view.ts';
import { FunctionView } from './views/function-view.ts';
import { PackageView } from './views/package-view.ts';
import type { PublicUrls } from './views/route-view.ts';

export interface FunctionsDeps
  extends Omit<FunctionServiceDeps, 'reconciler' | 'turns'>,
    Omit<StreamDeps, 'catchUp'>,
    Pick<ReconcilerDeps, 'lateWritesMs'> {
  readonly figures: Figures;
  readonly executor: Executor;
  readonly urls: PublicUrls;
  readonly manager: NamespaceManager;
}

export interface FunctionServices {
  readonly functions: FunctionService;
  readonly revisions: RevisionService;
  readonly canaries: CanarySteps;
  readonly environments: EnvironmentService;
  readonly configuration: ConfigurationService;
  readonly functionFeed: FunctionFeed;
  readonly views: {
    readonly functions: Catalog<FunctionView>;
    readonly environments: Catalog<EnvironmentView>;
    readonly packages: Catalog<PackageView>;
  };
}

export function createFunctions(basics: Basics, deps: FunctionsDeps): Feature<FunctionServices> {
  const { cluster, caches, records, archives, executor, urls, figures } = deps;
  const environments = new Catalog<EnvironmentView>(
    records,
    caches.environments,
    (...of) => new EnvironmentView(executor, ...of),
  );
  const packages = new Catalog<PackageView>(
    records,
    caches.packages,
    (...of) => new PackageView(deps, ...of),
  );
  const viewDeps = { caches, records, executor, environments, packages, urls };
  const functions = new Catalog<FunctionView>(
    records,
    caches.functions,
    (...of) => new FunctionView(viewDeps, ...of),
  );

  const configuration = new ConfigurationService(deps);
  const catchUp = (term: AbortSignal): Promise<unknown> =>
    Promise.all([cluster.catchUp(caches.functions, term), cluster.catchUp(caches.httpTriggers, term)]);
  const functionFeed = new FunctionFeed(basics, { ...deps, functions, catchUp });
  const reconciler = new Reconciler(basics, { ...deps, feed: functionFeed });
  const changing = { ...deps, reconciler, turns: new Turns(basics.clock) };
  const revisions = new RevisionService(changing);
  const canaries = canaryWatch(basics, { caches, records, figures, revisions });
  return {
    services: {
      functions: new FunctionService(changing),
      revisions,
      canaries,
      configuration,
      environments: new EnvironmentService(deps),
      functionFeed,
      views: { functions, environments, packages },
    },
    modules: [
      functionFeed,
      midChangeMigration(basics, { cluster, caches, locks: deps.locks }),
      reconciler,
      canaries,
      archiveCleaner(basics, { caches, records, archives }),
      configurationPoller(basics, { caches, records, executor, configuration }),
    ],
  };
}
