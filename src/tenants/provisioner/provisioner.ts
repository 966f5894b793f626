import type { Cache } from '../../cluster/cache.ts';
import type { Caches } from '../../cluster/caches.ts';
import { kinds } from '../../cluster/kinds.ts';
import { isOurs, labels, madeByUs } from '../../cluster/markers.ts';
import type {
  Binding,
  ClusterObject,
  ClusterRole,
  LimitRange,
  NamespacedObject,
  NetworkPolicy,
  RoleBinding,
  ServiceAccount,
} from '../../cluster/objects.ts';
import { ownQuotaName } from '../../cluster/quota-words.ts';
import { allEnded } from '../../lib/all-ended.ts';
import type { Basics, Module } from '../../lib/index.ts';
import { KeyedLock } from '../../lib/keyed-lock.ts';
import type { NamespaceManager } from '../manager.ts';
import { quotaUsage } from '../quota.ts';
import type { QuotaLender } from '../quota-gate.ts';
import type { Tenant } from '../record.ts';
import type { PartReport, Subscriber } from '../subscriber.ts';
import { adminGrantsOf, adminWarnings } from './admin-grants.ts';
import * as blueprint from './blueprint.ts';
import { GatewayAccess, type GatewayAccessDeps } from './gateway-access.ts';
import { limitRange } from './limit-range.ts';
import { type Expectation, type ManagedObject, managedObject } from './managed-object.ts';
import { policyNames } from './network-policies.ts';
import type { PodNetwork } from './pod-network.ts';
import { roles } from './roles.ts';

export interface ProvisionerDeps extends GatewayAccessDeps {
  readonly caches: Caches;
  readonly manager: NamespaceManager;
  /** Undefined on a backend that has no pods. */
  readonly network: PodNetwork | undefined;
  /** It opens when a new leader has taken over the last one's records. */
  readonly recordStream: { readonly isOpen: boolean; opened(): Promise<void> };
  /** What else an operator should know of a namespace's contents. */
  moreWarnings(namespace: string): string[];
}

export const provisionerName = 'provisioner';

/** The part that gives a tenant its accounts, bindings, quota and network policies, and keeps them so. */
export class Provisioner implements Subscriber, Module {
  readonly name = provisionerName;
  readonly #basics: Basics;
  readonly #deps: ProvisionerDeps;
  readonly #accounts: Array<{ name: blueprint.AccountName; cache: Cache<ServiceAccount> }>;
  readonly #bindings: Cache<RoleBinding>;
  readonly #gatewayAccess: GatewayAccess;
  readonly #limitRanges: Cache<LimitRange>;
  readonly #policies: Cache<NetworkPolicy>;
  readonly #roles: ManagedObject[];
  readonly #rolesLock = new KeyedLock();
  /** By name, the ClusterRoleBindings that make some tenant's account an admin. */
  readonly #clusterAdminGrants = new Map<string, Binding>();
  /** Namespaces whose quota is raised for a moment, which is no drift. */
  readonly #borrowing = new Set<string>();

  constructor(basics: Basics, deps: ProvisionerDeps) {
    const { cluster } = deps;
    const ours = { scope: { labels: madeByUs } };
    this.#basics = basics;
    this.#deps = deps;
    // Accounts and bindings that others made carry no label of ours, and we need to see those too.
    this.#accounts = blueprint.accountNames.map((name) => ({
      name,
      cache: cluster.cache(kinds.serviceAccount, { scope: { name } }),
    }));
    this.#bindings = cluster.cache(kinds.roleBinding);
    this.#gatewayAccess = new GatewayAccess(basics.clock, deps, this.#bindings);
    this.#limitRanges = cluster.cache(kinds.limitRange, ours);
    this.#policies = cluster.cache(kinds.networkPolicy, ours);

    this.#roles = this.#watchRoles(cluster.cache(kinds.clusterRole));
    this.#watchAdminGrants(cluster.cache(kinds.clusterRoleBinding));
  }

  async add(tenant: Tenant, signal: AbortSignal): Promise<PartReport> {
    await this.#deps.network?.loaded();
    // Every tenant shares the roles, so one at a time looks after them and the rest find them in place.
    await this.#rolesLock.run('', () => applyAll(this.#roles, signal));
    if (this.#exists(tenant))
      await this.#gatewayAccess.onceAllowed(() => applyAll(this.#objectsOf(tenant, true), signal), signal);
    return this.#report(tenant);
  }

  async resync(tenant: Tenant): Promise<PartReport> {
    const objects = this.#exists(tenant) ? [...this.#roles, ...this.#objectsOf(tenant, true)] : [];
    const drift = objects.flatMap((object) => object.drift() ?? []);
    if (drift.length > 0) throw new Error(drift.join(' '));
    return this.#report(tenant);
  }

  async remove(tenant: Tenant, signal: AbortSignal): Promise<void> {
    if (this.#exists(tenant)) await applyAll(this.#objectsOf(tenant, false), signal);
  }

  /** Does repeatable work with the gateway's rights in a namespace, even one that is no longer a tenant. */
  async withAccess(namespace: string, work: () => Promise<void>): Promise<void> {
    try {
      await this.#gatewayAccess.hold(namespace, work, this.#basics.signal);
    } finally {
      this.#deps.manager.undoPart(namespace, this.name);
    }
  }

  /** The caller holds the tenant's lock. A crash in between leaves drift, which is repaired. */
  readonly lendQuota: QuotaLender = async (namespace, resource, work) => {
    const { cluster, caches, manager } = this.#deps;
    const quota = caches.quotas.get(namespace, ownQuotaName);
    const limit = quota?.spec?.hard?.[resource];
    if (!quota || !isOurs(quota) || limit === undefined) return work();
    const used = Number(quotaUsage(caches, namespace).find((each) => each.resource === resource)?.used);
    const setLimit = (to: string) =>
      cluster.patch(kinds.resourceQuota, quota.metadata, { spec: { hard: { [resource]: to } } });
    this.#borrowing.add(namespace);
    try {
      await setLimit(String(used + 1));
      return await work();
    } finally {
      await setLimit(limit).catch(() => {});
      this.#borrowing.delete(namespace);
      // Its plan may have changed meanwhile, which is no drift.
      manager.redoPart(this.name, namespace);
    }
  };

  /** Has drift repaired, and has what is ours removed from namespaces that are no tenants. */
  lead(term: AbortSignal): void {
    const { manager } = this.#deps;
    for (const cache of this.#tenantCaches()) {
      cache.track(({ object, current }) => {
        manager.recheck(object.metadata.namespace, this.name);
        // A crash may have left it, and a create that was aborted by a removal can still land after that.
        if (current && isOurs(current)) manager.undoPart(current.metadata.namespace, this.name);
      }, term);
    }
  }

  #tenantCaches(): Array<Pick<Cache<NamespacedObject>, 'track'>> {
    const accounts = this.#accounts.map(({ cache }) => cache);
    return [...accounts, this.#bindings, this.#limitRanges, this.#policies, this.#deps.caches.quotas];
  }

  /** A namespace that is going takes its contents along, and a successor's are not ours to touch. */
  #exists({ name, uid }: Tenant): boolean {
    const metadata = this.#deps.caches.namespaces.get('', name)?.metadata;
    return metadata?.uid === uid && !metadata.deletionTimestamp;
  }

  #objectsOf({ name: namespace, quota, plan }: Tenant, wanted: boolean): ManagedObject[] {
    const { cluster, caches, network } = this.#deps;
    const manage = <T extends ClusterObject>(expectation: Omit<Expectation<T>, 'namespace'>): ManagedObject =>
      managedObject(cluster, { ...expectation, namespace, wanted: wanted ? expectation.wanted : undefined });

    const access = this.#accounts.flatMap(({ name, cache }) => {
      const account = blueprint.serviceAccount(namespace, name);
      const binding = blueprint.roleBinding(namespace, blueprint.accountRoles[name], { namespace, name });
      return [
        manage({ cache, name, wanted: account, fields: ['automountServiceAccountToken'], sharedName: true }),
        manage({
          cache: this.#bindings,
          name: binding.metadata.name,
          wanted: binding,
          fields: ['roleRef', 'subjects'],
        }),
      ];
    });
    const name = ownQuotaName;
    const limits = [
      manage({
        cache: caches.quotas,
        name,
        wanted: quota && blueprint.resourceQuota(namespace, quota, plan),
        ownLabel: this.#borrowing.has(namespace) ? undefined : labels.plan,
        fields: this.#borrowing.has(namespace) ? [] : ['spec'],
      }),
      manage({
        cache: this.#limitRanges,
        name,
        wanted: quota?.pods === undefined ? undefined : limitRange(namespace, quota),
        fields: ['spec'],
      }),
    ];
    const policies = (['functions', 'builders'] as const).map((pods) =>
      manage({
        cache: this.#policies,
        name: policyNames[pods],
        wanted: network?.policy(namespace, pods),
        fields: ['spec'],
      }),
    );
    return [
      ...access,
      this.#gatewayAccess.bindingIn(namespace, wanted),
      ...(wanted && this.#postponesLimits(namespace) ? [] : limits),
      ...policies,
    ];
  }

  /** A replica that has only just begun to lead may know older terms than those that the quota was written from. */
  #postponesLimits(namespace: string): boolean {
    const { recordStream, caches, manager } = this.#deps;
    if (recordStream.isOpen || !caches.quotas.get(namespace, ownQuotaName)) return false;
    void recordStream.opened().then(() => manager.redoPart(this.name, namespace));
    return true;
  }

  #report({ name }: Tenant): PartReport {
    const grants = [...this.#bindings.in(name), ...this.#clusterAdminGrants.values()];
    const { network, moreWarnings } = this.#deps;
    return {
      warnings: [...adminWarnings(name, grants), ...(network?.warnings ?? []), ...moreWarnings(name)],
    };
  }

  #watchRoles(cache: Cache<ClusterRole>): ManagedObject[] {
    const { cluster, manager, gatewayAccount } = this.#deps;
    const needed = [roles.fetcher, roles.builder, ...(gatewayAccount ? [roles.gateway] : [])];
    // Roles that came with a chart do not carry our label, and are the chart's to keep.
    const managed = needed.map(blueprint.clusterRole).map((wanted) => {
      const { name } = wanted.metadata;
      return managedObject(cluster, {
        cache,
        namespace: '',
        name,
        wanted,
        fields: ['rules'],
        sharedName: true,
      });
    });
    cache.onChange(({ previous }) => {
      if (!previous || !managed.some((role) => role.drift())) return;
      for (const record of manager.records.after()) manager.recheck(record.name, this.name);
    });
    return managed;
  }

  #watchAdminGrants(cache: Cache<Binding>): void {
    cache.onChange(({ object, current, previous }) => {
      if (current && adminGrantsOf(current).length > 0)
        this.#clusterAdminGrants.set(object.metadata.name, current);
      else this.#clusterAdminGrants.delete(object.metadata.name);
      for (const { namespace } of [object, previous ?? object].flatMap(adminGrantsOf)) {
        this.#deps.manager.recheck(namespace, this.name);
      }
    });
  }
}

/** Lets every write end before it reports a failure, so that none lands after a removal has looked. */
function applyAll(objects: ManagedObject[], signal: AbortSignal): Promise<void> {
  return allEnded(objects.map((object) => object.apply(signal)));
}
