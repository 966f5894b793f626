// Who is a tenant, and what that takes. The watcher tells the manager about namespaces, the manager moves
// each record through the lifecycle, and every subscriber does its part of serving the tenant.
//
// A record only ever changes by the table in `lifecycle.ts`. One tenant's failing part holds up no other
// tenant. A tenant is its namespace's UID, so nothing of a deleted one reaches a successor of its name.

import type { Cache } from '../cluster/cache.ts';
import type { Secret } from '../cluster/objects.ts';
import type { StreamDeps } from '../history/events/event-stream.ts';
import type { AuditLog } from '../history/ledgers/audit-log.ts';
import type { Basics, Feature, Module } from '../lib/index.ts';
import type { TenancyPolicy } from './facts.ts';
import { type LoginPolicy, LoginTenants } from './login-tenants.ts';
import { declareOwnSecrets } from './own-secrets.ts';
import { Plans } from './plans/plans.ts';
import { Provisioner, type ProvisionerDeps } from './provisioner/provisioner.ts';
import { purgeSchedule } from './purge-schedule.ts';
import { RecordFeed } from './record-feed.ts';
import { namespaceAnnotator } from './status-annotations.ts';
import { TenantService, type TenantServiceDeps } from './tenant-service.ts';
import { Tokens } from './tokens.ts';
import { unsupportedFieldNotes } from './unsupported-field-notes.ts';
import { namespaceWatcher } from './watcher.ts';

export interface TenantsDeps
  extends Omit<ProvisionerDeps, 'recordStream'>,
    Omit<StreamDeps, 'catchUp'>,
    Omit<TenantServiceDeps, 'provisioner' | 'tokens' | 'ownSecrets' | 'feed' | 'plans' | 'policy'> {
  readonly policy: Omit<TenancyPolicy, 'plans'>;
  readonly auditLog: AuditLog;
  readonly loginPolicy: LoginPolicy;
}

export interface TenantServices {
  readonly tenants: TenantService;
  readonly tokens: Tokens;
  readonly plans: Plans;
  readonly logins: LoginTenants;
  readonly recordFeed: RecordFeed;
}

export function createTenants(
  basics: Basics,
  deps: TenantsDeps,
): Feature<TenantServices> & {
  readonly provisioner: Provisioner;
  readonly ownSecrets: Cache<Secret>;
  /** The modules that give the manager its records. Every other one may take a namespace without a record for no tenant. */
  readonly first: readonly Module[];
} {
  const { cluster, caches, manager } = deps;
  const [{ namespaces }, { records }] = [caches, manager];
  const ownSecrets = declareOwnSecrets(cluster, deps.ownNamespace);
  const reportAgain = (name: string): void => watcher.reportAgain(name);
  const plans = new Plans(basics, { ...deps, namespaces, ownSecrets, reportAgain });
  const common = { ...deps, namespaces, records, ownSecrets, policy: plans.policy };
  const watcher = namespaceWatcher(basics, common);
  async function catchUp(term: AbortSignal): Promise<void> {
    await cluster.catchUp(namespaces, term);
    await plans.catchUp(term);
  }
  const feed = new RecordFeed(basics, { ...deps, catchUp }, manager);
  const provisioner = new Provisioner(basics, { ...deps, recordStream: feed.stream });
  const tokens = new Tokens(basics, common);
  const tenants = new TenantService({ ...common, provisioner, tokens, plans, feed });
  const logins = new LoginTenants(caches, tenants, deps.loginPolicy);
  return {
    services: { tenants, tokens, plans, logins, recordFeed: feed },
    provisioner,
    ownSecrets,
    first: [plans, watcher, feed],
    modules: [
      namespaceAnnotator(basics, common),
      ...(deps.network ? [deps.network] : []),
      manager,
      provisioner,
      tokens,
      unsupportedFieldNotes(basics, deps, records),
      purgeSchedule(basics, { ...common, retirement: tenants.retirement }),
    ],
  };
}
