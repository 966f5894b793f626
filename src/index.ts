// What `import … from 'tenantry'` gives. A browser should import 'tenantry/client', which holds no server.
import type { Logger } from 'pino';
import type { ServeOptions } from './cli/serve.ts';
import type { Readiness } from './lib/readiness.ts';
import { startApp as startWholeApp } from './server/index.ts';
import type { Config } from './settings/index.ts';

export { createLogger } from './cli/logger.ts';
export { type ServeOptions, serve } from './cli/serve.ts';
export { watchNamespaces } from './client/index.ts';
export { type Clock, systemClock } from './lib/clock.ts';
export { StartError } from './lib/errors.ts';
export type { Basics } from './lib/index.ts';
export { type Config, readConfig } from './settings/index.ts';
export { type ManagerOptions, NamespaceManager } from './tenants/manager.ts';
export type { NamespaceFacts, NamespaceRecord, Part, PartState, Phase, Tenant } from './tenants/record.ts';
export type { RecordChange } from './tenants/record-store.ts';
export type { LeavingTenant, PartReport, StillWorking, Subscriber } from './tenants/subscriber.ts';

export interface AppOptions extends ServeOptions {
  readonly log: Logger;
}

/** What other programs may rely on. It leaves out the control plane, whose types are the whole server's. */
export interface App {
  /** Where the ports listen. */
  readonly urls: Readonly<{ api: string; router: string; operator?: string; metrics?: string }>;
  readonly adminToken: string;
  readonly readiness: Pick<Readiness, 'whenStarted' | 'ready' | 'problems'>;
  /** Resolves if the server finds that it cannot go on. Its owner should then stop it. */
  readonly failed: Promise<Error>;
  /** Closes subscriptions, lets calls in flight finish, and releases everything. */
  stop(): Promise<void>;
}

/** Resolves once the ports are open; `readiness` tells when calls can be served. Rejects with a StartError. */
export const startApp: (config: Config, options: AppOptions) => Promise<App> = startWholeApp;
