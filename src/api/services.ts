import type { Archives } from '../archives/archives.ts';
import type { Spool } from '../archives/spool.ts';
import type { Caches } from '../cluster/caches.ts';
import type { WatchHealth } from '../cluster/list-watch.ts';
import type { EnvironmentService } from '../functions/environment-service.ts';
import type { FunctionFeed } from '../functions/function-feed.ts';
import type { FunctionReader } from '../functions/function-reader.ts';
import type { FunctionService } from '../functions/function-service.ts';
import type { TriggerService } from '../functions/trigger-service.ts';
import type { Readiness } from '../lib/readiness.ts';
import type { ProxyParts } from '../router/proxy.ts';
import type { NamespaceManager } from '../tenants/manager.ts';
import type { TenantService } from '../tenants/tenant-service.ts';

/** What the APIs call. None of it may be used before the server has started. */
export interface Services extends ProxyParts {
  readonly caches: Caches;
  readonly manager: NamespaceManager;
  readonly tenants: TenantService;
  readonly functions: FunctionService;
  readonly environments: EnvironmentService;
  readonly triggers: TriggerService;
  readonly functionFeed: FunctionFeed;
  readonly reader: FunctionReader;
  readonly archives: Archives;
  readonly spool: Spool;
  readonly storageLimits: { readonly maxArchiveBytes: number; readonly maxUnpackedBytes: number };
}

/** What can be told of the server at any time. */
export interface SystemInfo {
  readonly backend: string;
  readonly version: string;
  readonly readiness: Readiness;
  watches(): WatchHealth[];
}
