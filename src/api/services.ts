import type { BuildManager } from '../builder/index.ts';
import type { Caches } from '../cluster/caches.ts';
import type { WatchHealth } from '../cluster/list-watch.ts';
import type { CodeLimits } from '../code/code-input.ts';
import type { Linter } from '../code/linter.ts';
import type { Uploads } from '../code/uploads.ts';
import type { ConfigurationService } from '../functions/configuration/configuration-service.ts';
import type { EnvironmentService } from '../functions/environment-service.ts';
import type { FunctionFeed } from '../functions/function-feed.ts';
import type { FunctionReader } from '../functions/function-reader.ts';
import type { FunctionService } from '../functions/function-service.ts';
import type { RevisionService } from '../functions/revisions/revision-service.ts';
import type { Readiness } from '../lib/readiness.ts';
import type { ProxyDeps } from '../router/proxy.ts';
import type { Archives } from '../storage/archives/archives.ts';
import type { Spool } from '../storage/spool.ts';
import type { Figures } from '../telemetry/figures/figures.ts';
import type { LogStore } from '../telemetry/logs/log-store.ts';
import type { LoginTenants } from '../tenants/login-tenants.ts';
import type { NamespaceManager } from '../tenants/manager.ts';
import type { TenantService } from '../tenants/tenant-service.ts';
import type { Tokens } from '../tenants/tokens.ts';
import type { Timer } from '../timer/index.ts';
import type { FissionArchives } from '../transfer/fission-archives.ts';
import type { TenantExport } from '../transfer/tenant/tenant-export.ts';
import type { TenantImport } from '../transfer/tenant/tenant-import.ts';
import type { TriggerService } from '../triggers/http-trigger-service.ts';
import type { TimeTriggerService } from '../triggers/time-trigger-service.ts';
import type { Workloads } from '../workloads/index.ts';
import type { Audit } from './audit.ts';
import type { Authenticator } from './auth/authenticator.ts';
import type { Lapses } from './auth/lapses.ts';
import type { Allowances, ApiLimits } from './limits.ts';

/** What the APIs call. None of it may be used before the server has started. */
export interface Services extends ProxyDeps {
  readonly caches: Caches;
  readonly manager: NamespaceManager;
  readonly tenants: TenantService;
  readonly logins: LoginTenants;
  readonly tokens: Tokens;
  readonly functions: FunctionService;
  readonly environments: EnvironmentService;
  readonly triggers: TriggerService;
  readonly timeTriggers: TimeTriggerService;
  readonly timer: Timer;
  readonly configuration: ConfigurationService;
  readonly logs: LogStore;
  readonly figures: Figures;
  readonly functionFeed: FunctionFeed;
  readonly linter: Linter;
  readonly reader: FunctionReader;
  readonly archives: Archives;
  readonly revisions: RevisionService;
  readonly builds: BuildManager;
  readonly uploads: Uploads;
  readonly fissionArchives: FissionArchives;
  readonly tenantExport: TenantExport;
  readonly tenantImport: TenantImport;
  readonly limits: CodeLimits;
  readonly workloads: Pick<Workloads, 'unsupported' | 'versionOf'>;
  readonly spool: Spool;
}

/** What every API and transport shares, so that all have one identity, one set of limits and one audit. */
export interface ApiDeps {
  readonly services: Services;
  readonly system: SystemInfo;
  readonly authenticator: Authenticator;
  readonly lapses: Lapses;
  readonly limits: ApiLimits;
  readonly allowances: Allowances;
  readonly audit: Audit;
}

/** What can be told of the server at any time. */
export interface SystemInfo {
  readonly backend: string;
  readonly version: string;
  readonly readiness: Readiness;
  watches(): WatchHealth[];
}
