// What users do to functions, with their revisions, routes, environments and configuration, and how they
// read them. The services write Fission's objects, and the executor, builder and router act on those.
//
// Changes to one tenant run one at a time. A change of several objects counts once its Function is
// written, and whatever a crash or a former leader left of one is finished or undone in each term.

import type { Executor } from '../executor/index.js';
import type { Basics, Module } from '../lib/index.js';
import { Catalog } from '../tenants/catalog.js';
import { configurationPoller } from './configuration/configuration-poller.js';
import { ConfigurationService } from './configuration/configuration-service.js';
import { EnvironmentService } from './environment-service.js';
import { FunctionFeed } from './function-feed.js';
import type { FunctionServiceDeps } from './function-service.js';
import { FunctionService } from './function-service.js';
import { housekeeping } from './housekeeping.js';
import { RevisionService } from './revisions/revision-service.js';
import { EnvironmentView } from './views/environment-view.js';
import { FunctionView } from './views/function-view.js';
import { PackageView } from './views/package-view.js';
import type { PublicUrls } from './views/route-view.js';

export interface FunctionsDeps extends FunctionServiceDeps {
  readonly executor: Executor;
  readonly urls: PublicUrls;
}

export interface Functions {
  readonly service: FunctionService;
  readonly revisions: RevisionService;
  readonly environments: EnvironmentService;
  readonly configuration: ConfigurationService;
  readonly feed: FunctionFeed;
  readonly views: {
    readonly functions: Catalog<FunctionView>;
    readonly environments: Catalog<EnvironmentView>;
    readonly packages: Catalog<PackageView>;
  };
  readonly modules: readonly Module[];
}

export function createFunctions(basics: Basics, deps: FunctionsDeps): Functions {
  const { cluster, caches, records, archives, executor, urls } = deps;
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
  return {
    service,
    revisions,
    configuration,
    environments: new EnvironmentService(deps),
    feed: new FunctionFeed(basics, { caches, records, executor, functions }),
    views: { functions, environments, packages },
    modules: [
      housekeeping(basics, { cluster, caches, records, archives, functions: service, revisions }),
      configurationPoller(basics, { caches, records, executor, configuration }),
    ],
  };
}
