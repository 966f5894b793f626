import { type Domain, namespaceMarks } from '../../cluster/annotations.ts';
import type { CachedCluster } from '../../cluster/cached-cluster.ts';
import type { Caches } from '../../cluster/caches.ts';
import { ignoring } from '../../cluster/index.ts';
import { kinds } from '../../cluster/kinds.ts';
import { type Marked, markAfter } from '../../cluster/manifest-marks.ts';
import { isDnsSubdomain } from '../../cluster/names.ts';
import type { Namespace } from '../../cluster/objects.ts';
import type { Basics, Module } from '../../lib/index.ts';
import { KeyedLock } from '../../lib/keyed-lock.ts';
import { KeyedQueue, type Outcome } from '../../lib/keyed-queue.ts';
import { quote, type Refusal, refusal } from '../../lib/refusal.ts';
import {
  claimsOf,
  type Grant,
  grantMarks,
  grantsIn,
  hostOf,
  maxDomains,
} from '../../tenants/domain-claims.ts';
import { readDomainName } from '../../tenants/domain-names.ts';
import { type NamespaceWriter, noSuchTenant } from '../../tenants/namespace-writer.ts';
import { type ChangeTarget, existing } from '../../tenants/tenant-changes.ts';
import type { TenantHosts } from '../tenant-hosts.ts';
import { type DomainTable, mentionsDomains, type OwnedDomain } from './domain-table.ts';

export interface DomainServiceDeps {
  readonly writer: NamespaceWriter;
  readonly cluster: CachedCluster;
  readonly caches: Caches;
  readonly table: DomainTable;
  readonly hosts: TenantHosts;
}

export function requireDomainName(typed: string): string {
  const name = readDomainName(typed);
  if ('problem' in name) throw refusal('INVALID', name.problem, 'host');
  return name.host;
}

export function checkDomainCount(count: number): void {
  if (count > maxDomains)
    throw refusal('QUOTA_EXCEEDED', `A tenant can have at most ${maxDomains} domains.`, 'host');
}

export function noSuchDomain(host: string): Refusal {
  return refusal('NOT_FOUND', `There is no domain named ${quote(host)}.`, 'host');
}

/** Grants names and takes them back: those that an admin asks for, and as the leader those written with kubectl. */
export class DomainService implements Module {
  readonly #basics: Basics;
  readonly #deps: DomainServiceDeps;
  /** Held from seeing that a name is free until its grant is in the table. */
  readonly #hostLocks = new KeyedLock();

  constructor(basics: Basics, deps: DomainServiceDeps) {
    this.#basics = basics;
    this.#deps = deps;
  }

  /** Why the tenant of this name could not have the domain now, if it could not. */
  refusalOf(tenant: string, typed: string): Refusal | undefined {
    const name = readDomainName(typed);
    if ('problem' in name) return refusal('INVALID', name.problem, 'host');
    const reserved = this.#deps.hosts.whyNoDomain(name.host);
    if (reserved) return refusal('CONFLICT', reserved, 'host');
    const owner = this.#deps.table.entitledTo(name.host) ?? tenant;
    const taken = `The domain ${quote(name.host)} belongs to the tenant ${quote(owner)}.`;
    return owner === tenant ? undefined : refusal('ALREADY_EXISTS', taken, 'host');
  }

  /** For a name that the tenant has already, it changes what is served there. */
  async add(
    tenant: ChangeTarget,
    asked: Omit<Domain, 'manifest'> & Marked,
    by?: string,
  ): Promise<OwnedDomain> {
    const { caches, table } = this.#deps;
    const host = requireDomainName(asked.host);
    await this.#edit(tenant, host, by, (others, listed) => {
      const refused = this.refusalOf(tenant.name, host);
      if (refused) throw refused;
      // An import makes its functions later, and may have a domain whose function was deleted.
      if (asked.function !== undefined && !(tenant.byImport && isDnsSubdomain(asked.function)))
        existing(caches.functions, tenant, asked.function, 'functionName');
      if (!table.get(host)) checkDomainCount(others.length + 1);
      const manifest = asked.manifest ? markAfter(listed?.manifest, asked.manifest) : listed?.manifest;
      return [...others, { host, function: asked.function, manifest }];
    });
    const owned = table.get(host);
    if (owned?.uid === tenant.uid) return owned;
    throw refusal('CONFLICT', `The domain ${quote(host)} was added, and taken away again at once.`, 'host');
  }

  /** It also withdraws a request for a name that another tenant has. */
  async remove(tenant: ChangeTarget, host: string, by: string): Promise<void> {
    await this.#edit(tenant, host, by, (others, listed) => {
      if (!listed) throw noSuchDomain(host);
      return others;
    });
  }

  lead(term: AbortSignal): void {
    const { caches, table } = this.#deps;
    const work = (name: string): Promise<Outcome> => this.#reconcile(name, term);
    const queue = new KeyedQueue(this.#basics, { name: 'domains', concurrency: 4, until: term, work });
    table.onChange((tenants) => {
      for (const tenant of tenants) queue.add(tenant);
    }, term);
    for (const namespace of caches.namespaces.all())
      if (mentionsDomains(namespace)) queue.add(namespace.metadata.name);
  }

  /** `change` gets the tenant's entries for all other names, and its entry for this one. */
  #edit(
    tenant: ChangeTarget,
    host: string,
    by: string | undefined,
    change: (others: Domain[], listed: Domain | undefined) => Domain[],
  ): Promise<unknown> {
    const { writer, table } = this.#deps;
    return writer.change(tenant.name, by, (namespace) =>
      this.#hostLocks.run(host, async () => {
        if (namespace?.metadata.uid !== tenant.uid || !table.isTenant(namespace))
          throw noSuchTenant(tenant.name, 'namespace');
        const { written, granted } = claimsOf(namespace);
        const others = written.filter((entry) => hostOf(entry) !== host);
        const domains = change(
          others,
          written.find((entry) => hostOf(entry) === host),
        );
        const added = domains.filter((domain) => domain.host === host).map((domain) => this.#grant(domain));
        const grants = [...granted.filter((grant) => grant.host !== host), ...added];
        return this.#write(
          namespace,
          domains.length > 0 ? { domains, grants } : { domains: null, grants: null },
        );
      }),
    );
  }

  /** Each pass grants one name at most, and its write brings on the next. So does a write that it lost to. */
  async #reconcile(name: string, signal: AbortSignal): Promise<Outcome> {
    const { caches, table } = this.#deps;
    const namespace = caches.namespaces.get('', name);
    if (!namespace || namespace.metadata.deletionTimestamp) return undefined;
    const write = (marks: Marks): Promise<unknown> =>
      this.#write(namespace, marks, signal).catch(ignoring('NotFound', 'Conflict'));
    if (!table.isTenant(namespace)) {
      // Only once: a tool that applies manifests may write the request again, for the tenant to come.
      if (grantsIn(namespace)) await write({ domains: null, grants: null });
      return undefined;
    }
    const asked = [...claimsOf(namespace).asked.values()];
    const isEntitled = ({ host }: Domain): boolean => table.entitledTo(host) === name;
    const due = asked.find((domain) => isEntitled(domain) && !table.get(domain.host));
    await this.#hostLocks.run(due?.host ?? `of ${name}`, async () => {
      const own = asked.filter((domain) => isEntitled(domain) && (domain === due || table.get(domain.host)));
      const grants = namespaceMarks.has(namespace, 'domains') ? own.map((each) => this.#grant(each)) : null;
      const isAsItShouldBe = grants
        ? JSON.stringify(grants) === JSON.stringify(grantsIn(namespace))
        : !grantMarks.has(namespace, 'grants');
      if (!isAsItShouldBe) await write({ grants });
    });
    return undefined;
  }

  #grant({ host, function: functionName }: Domain): Grant {
    const { table } = this.#deps;
    const since = table.get(host)?.since ?? table.grantTime(host, this.#basics.clock.now());
    return { host, function: functionName, since };
  }

  /** Conditional, so that it cannot undo a change made meanwhile. */
  #write({ metadata }: Namespace, { domains, grants }: Marks, signal?: AbortSignal): Promise<unknown> {
    const annotations = {
      ...namespaceMarks.write({ domains }),
      ...grantMarks.write({ grants: grants && { uid: metadata.uid, domains: grants } }),
    };
    const patch = { metadata: { resourceVersion: metadata.resourceVersion, annotations } };
    return this.#deps.cluster.patch(kinds.namespace, metadata, patch, { signal });
  }
}

interface Marks {
  readonly domains?: Domain[] | null;
  readonly grants: Grant[] | null;
}
