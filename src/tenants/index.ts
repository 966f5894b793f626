// Who is a tenant, and what that takes. The watcher tells the manager about namespaces, the manager moves
// each record through the lifecycle, and every subscriber does its part of serving the tenant.
//
// A record only ever changes by the table in `lifecycle.ts`. One tenant's failing part holds up no other
// tenant. A tenant is its namespace's UID, so nothing of a deleted one reaches a successor of its name.

import type { CachedCluster } from '../cluster/cached-cluster.js';
import type { Caches } from '../cluster/caches.js';
import type { Basics, Module } from '../lib/index.js';
import type { KeyedLock } from '../lib/keyed-lock.js';
import type { Archives } from '../storage/archives/archives.js';
import type { TenancyPolicy } from './facts.js';
import type { LoginPolicy } from './login-tenants.js';
import { LoginTenants } from './login-tenants.js';
import type { NamespaceManager } from './manager.js';
import { declareOwnSecrets } from './own-secrets.js';
import type { ProvisionerDeps } from './provisioner/provisioner.js';
import { Provisioner } from './provisioner/provisioner.js';
import { namespaceAnnotator } from './status-annotations.js';
import type { TenantServiceDeps } from './tenant-service.js';
import { TenantService } from './tenant-service.js';
import { Tokens } from './tokens.js';
import { namespaceWatcher } from './watcher.js';

export interface TenantsDeps {
  readonly cluster: CachedCluster;
  readonly caches: Caches;
  readonly manager: NamespaceManager;
  readonly archives: Archives;
  readonly locks: KeyedLock;
  readonly policy: TenancyPolicy;
  readonly loginPolicy: LoginPolicy;
  readonly ownNamespace: string;
  readonly gateway: ProvisionerDeps['gateway'];
  readonly gatewayAccount: ProvisionerDeps['gatewayAccount'];
  readonly moreWarnings: ProvisionerDeps['moreWarnings'];
  readonly prefixInUse: TenantServiceDeps['prefixInUse'];
}

export interface Tenants {
  readonly service: TenantService;
  readonly tokens: Tokens;
  readonly logins: LoginTenants;
  readonly provisioner: Provisioner;
  readonly modules: readonly Module[];
}

export function createTenants(basics: Basics, deps: TenantsDeps): Tenants {
  const { clock } = basics;
  const { cluster, caches, manager, archives, locks, policy, ownNamespace, prefixInUse } = deps;
  const { namespaces } = caches;
  const ownSecrets = declareOwnSecrets(cluster, ownNamespace);
  const provisioner = new Provisioner(basics, deps);
  const tokens = new Tokens(basics, { cluster, caches, ownSecrets, locks });
  const service = new TenantService({
    clock,
    cluster,
    caches,
    manager,
    archives,
    locks,
    policy,
    ownNamespace,
    prefixInUse,
    provisioner,
    tokens,
    ownSecrets,
  });
  return {
    service,
    tokens,
    provisioner,
    logins: new LoginTenants(caches, service, deps.loginPolicy),
    modules: [
      namespaceWatcher(basics, { cluster, namespaces, manager, policy }),
      namespaceAnnotator(basics, { cluster, namespaces, records: manager.records, policy }),
      manager,
      provisioner,
      tokens,
    ],
  };
}
