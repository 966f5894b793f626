import type { BuildManager } from '../builder/index.ts';
import type { Meters } from '../calls/meters.ts';
import type { WatchHealth } from '../cluster/list-watch.ts';
import type { CodeServices } from '../code/index.ts';
import type { FunctionServices } from '../functions/index.ts';
import type { TokenHolders } from '../functions/token-holders.ts';
import type { JobFeed } from '../history/events/job-feed.ts';
import type { History } from '../history/index.ts';
import type { AuditLog } from '../history/ledgers/audit-log.ts';
import type { JobServices } from '../jobs/index.ts';
import type { Clock } from '../lib/clock.ts';
import type { Readiness } from '../lib/readiness.ts';
import type { Manifests } from '../manifests/index.ts';
import type { DomainServices } from '../router/domains/index.ts';
import type { ProxyDeps } from '../router/proxy.ts';
import type { Archives } from '../storage/archives/archives.ts';
import type { Spool } from '../storage/spool.ts';
import type { TelemetryServices } from '../telemetry/index.ts';
import type { TenantServices } from '../tenants/index.ts';
import type { NamespaceManager } from '../tenants/manager.ts';
import type { Transfer } from '../transfer/index.ts';
import type { TriggerServices } from '../triggers/index.ts';
import type { WebhookServices } from '../webhooks/index.ts';
import type { Languages } from '../workloads/index.ts';
import type { Audit } from './audit.ts';
import type { Authenticator } from './auth/authenticator.ts';
import type { Lapses } from './auth/lapses.ts';
import type { Allowances, ApiLimits } from './limits.ts';
import type { Commons } from './sharing/share.ts';

/** What the APIs call. None of it may be used before the server has started. */
export type Services = TenantServices &
  CodeServices &
  FunctionServices &
  TriggerServices &
  TelemetryServices &
  JobServices &
  WebhookServices &
  DomainServices &
  ProxyDeps & {
    readonly clock: Clock;
    readonly auditLog: AuditLog;
    readonly jobFeed: JobFeed;
    readonly meters: Meters;
    readonly manager: NamespaceManager;
    readonly archives: Archives;
    readonly spool: Spool;
    readonly languages: Languages;
    readonly builds: BuildManager;
    readonly tokenHolders: TokenHolders;
    readonly transfer: Transfer;
    readonly manifests: Manifests;
  };

/** How the APIs read tenants' objects. */
export type Views = Services['views'];

/** What every API and transport shares, so that all have one identity, one set of limits and one audit. */
export interface ApiDeps {
  readonly services: Services;
  readonly system: SystemInfo;
  readonly authenticator: Authenticator;
  readonly lapses: Lapses;
  readonly limits: ApiLimits;
  readonly allowances: Allowances;
  readonly commons: Commons;
  readonly audit: Audit;
}

/** What can be told of the server at any time. */
export interface SystemInfo {
  readonly backend: string;
  /** Whether functions run where they cannot reach this machine's loopback. */
  readonly isolatesLoopback: boolean;
  readonly version: string;
  readonly readiness: Readiness;
  /** `sqlite` or `postgresql`. */
  readonly historyStore: string;
  readonly history: Pick<History, 'problem' | 'lost'>;
  watches(): WatchHealth[];
}
