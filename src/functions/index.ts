// What users do to functions, with their revisions, routes, environments and configuration, and how they
// read them. The services write Fission's objects, and the executor, builder and router act on those.
//
// Changes to one tenant run one at a time. A change of several objects counts once its Function is
// written, and whatever a crash or a former leader left of one is finished or undone in each term.

import type { Executor } from '../executor/index.ts';
import type { StreamDeps } from '../history/events/event-stream.ts';
import type { Basics, Feature } from '../lib/index.ts';
import { Catalog } from '../tenants/catalog.ts';
import type { NamespaceManager } from '../tenants/manager.ts';
import { configurationPoller } from './configuration/configuration-poller.ts';
import { ConfigurationService } from './configuration/configuration-service.ts';
import { EnvironmentService } from './environment-service.ts';
import { FunctionFeed } from './function-feed.ts';
import { FunctionService, type FunctionServiceDeps } from './function-service.ts';
import { housekeeping } from './housekeeping.ts';
import { RevisionService } from './revisions/revision-service.ts';
import { EnvironmentView } from './views/environment-view.ts';
import { FunctionView } from './views/function-view.ts';
import { PackageView } from './views/package-view.ts';
import type { PublicUrls } from './views/route-view.ts';

export interface FunctionsDeps extends FunctionServiceDeps {
  readonly executor: Executor;
  readonly urls: PublicUrls;
  readonly manager: NamespaceManager;
  readonly streams: StreamDeps;
}

export interface FunctionServices {
  readonly functions: FunctionService;
  readonly revisions: RevisionService;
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
  const { cluster, caches, records, archives, executor, urls, manager, streams } = deps;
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

  const service = new FunctionService(basics.log, deps);
  const revisions = new RevisionService(deps);
  const configuration = new ConfigurationService(deps);
  const functionFeed = new FunctionFeed(basics, { ...streams, caches, manager, executor, functions });
  return {
    services: {
      functions: service,
      revisions,
      configuration,
      environments: new EnvironmentService(deps),
      functionFeed,
      views: { functions, environments, packages },
    },
    modules: [
      functionFeed,
      housekeeping(basics, { cluster, caches, records, archives, functions: service, revisions }),
      configurationPoller(basics, { caches, records, executor, configuration }),
    ],
  };
}
