// Who is a tenant, and what that takes. The watcher tells the manager about namespaces, the manager moves
// each record through the lifecycle, and every subscriber does its part of serving the tenant.
//
// A record only ever changes by the table in `lifecycle.ts`. One tenant's failing part holds up no other
// tenant. A tenant is its namespace's UID, so nothing of a deleted one reaches a successor of its name.

import type { Cache } from '../cluster/cache.ts';
import type { Secret } from '../cluster/objects.ts';
import type { StreamDeps } from '../history/events/event-stream.ts';
import type { Basics, Feature, Module } from '../lib/index.ts';
import type { TenancyPolicy } from './facts.ts';
import { type LoginPolicy, LoginTenants } from './login-tenants.ts';
import { declareOwnSecrets } from './own-secrets.ts';
import { Plans } from './plans/plans.ts';
import { Provisioner, type ProvisionerDeps } from './provisioner/provisioner.ts';
import { RecordFeed } from './record-feed.ts';
import { namespaceAnnotator } from './status-annotations.ts';
import { TenantService, type TenantServiceDeps } from './tenant-service.ts';
import { Tokens } from './tokens.ts';
import { unsupportedFieldNotes } from './unsupported-field-notes.ts';
import { namespaceWatcher } from './watcher.ts';

export interface TenantsDeps
  extends Omit<ProvisionerDeps, 'recordStream'>,
    Omit<TenantServiceDeps, 'clock' | 'provisioner' | 'tokens' | 'ownSecrets' | 'feed' | 'plans' | 'policy'> {
  readonly policy: Omit<TenancyPolicy, 'plans'>;
  readonly streams: StreamDeps;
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
  readonly policy: TenancyPolicy;
  /** The modules that give the manager its records. Every other one may take a namespace without a record for no tenant. */
  readonly first: readonly Module[];
} {
  const { clock } = basics;
  const { cluster, caches, manager, archives, locks, ownNamespace, nameConflict } = deps;
  const { namespaces } = caches;
  const ownSecrets = declareOwnSecrets(cluster, ownNamespace);
  const reportAgain = (name: string): void => watcher.reportAgain(name);
  const plans = new Plans(basics, {
    cluster,
    ownSecrets,
    namespaces,
    manager,
    reportAgain,
    policy: deps.policy,
  });
  const { policy } = plans;
  const watcher = namespaceWatcher(basics, { cluster, namespaces, manager, policy });
  const feed = new RecordFeed(basics, deps.streams, manager);
  const provisioner = new Provisioner(basics, { ...deps, recordStream: feed.stream });
  const tokens = new Tokens(basics, { cluster, caches, ownSecrets, locks });
  const tenants = new TenantService({
    clock,
    cluster,
    caches,
    manager,
    archives,
    locks,
    policy,
    ownNamespace,
    nameConflict,
    metering: deps.metering,
    provisioner,
    tokens,
    ownSecrets,
    plans,
    feed,
  });
  return {
    services: {
      tenants,
      tokens,
      plans,
      recordFeed: feed,
      logins: new LoginTenants(caches, tenants, deps.loginPolicy),
    },
    provisioner,
    ownSecrets,
    policy,
    first: [plans, watcher, feed],
    modules: [
      namespaceAnnotator(basics, {
        cluster,
        namespaces,
        records: manager.records,
        policy,
        history: deps.streams.history,
      }),
      ...(deps.network ? [deps.network] : []),
      manager,
      provisioner,
      tokens,
      unsupportedFieldNotes(basics, deps, manager.records),
    ],
  };
}
