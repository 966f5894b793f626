import type { BuildManager } from '../builder/index.ts';
import type { WatchHealth } from '../cluster/list-watch.ts';
import type { CodeLimits } from '../code/code-input.ts';
import type { Linter } from '../code/linter.ts';
import type { Uploads } from '../code/uploads.ts';
import type { ConfigurationService } from '../functions/configuration/configuration-service.ts';
import type { EnvironmentService } from '../functions/environment-service.ts';
import type { FunctionFeed } from '../functions/function-feed.ts';
import type { FunctionService } from '../functions/function-service.ts';
import type { Functions } from '../functions/index.js';
import type { RevisionService } from '../functions/revisions/revision-service.ts';
import type { Clock } from '../lib/clock.js';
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
import type { Transfer } from '../transfer/index.js';
import type { HttpTriggerService } from '../triggers/http-trigger-service.ts';
import type { Triggers } from '../triggers/index.js';
import type { TimeTriggerService } from '../triggers/time-trigger-service.ts';
import type { Languages } from '../workloads/index.js';
import type { Audit } from './audit.ts';
import type { Authenticator } from './auth/authenticator.ts';
import type { Lapses } from './auth/lapses.ts';
import type { Allowances, ApiLimits } from './limits.ts';

/** How the APIs read tenants' objects. */
export type Views = Functions['views'] & Triggers['views'];

/** What the APIs call. None of it may be used before the server has started. */
export interface Services extends ProxyDeps {
  readonly clock: Clock;
  readonly views: Views;
  readonly manager: NamespaceManager;
  readonly tenants: TenantService;
  readonly logins: LoginTenants;
  readonly tokens: Tokens;
  readonly functions: FunctionService;
  readonly environments: EnvironmentService;
  readonly triggers: HttpTriggerService;
  readonly timeTriggers: TimeTriggerService;

  readonly configuration: ConfigurationService;
  readonly logs: LogStore;
  readonly figures: Figures;
  readonly functionFeed: FunctionFeed;
  readonly linter: Linter;

  readonly archives: Archives;
  readonly revisions: RevisionService;
  readonly builds: BuildManager;
  readonly uploads: Uploads;
  readonly transfer: Transfer;
  readonly limits: CodeLimits;
  readonly languages: Languages;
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
  /** Whether functions run where they cannot reach this machine's loopback. */
  readonly isolatesLoopback: boolean;
  readonly version: string;
  readonly readiness: Readiness;
  watches(): WatchHealth[];
}
