import { namespaceMarks } from '../../cluster/annotations.ts';
import type { Cache } from '../../cluster/cache.ts';
import type { Namespace } from '../../cluster/objects.ts';
import type { Cancel } from '../../lib/clock.ts';
import type { Basics } from '../../lib/index.ts';
import { Listeners } from '../../lib/listeners.ts';
import { quote } from '../../lib/refusal.ts';
import { SetMap } from '../../lib/set-map.ts';
import { type Claims, claimsOf, type Grant, grantMarks } from '../../tenants/domain-claims.ts';
import { type StandingPolicy, standingOf } from '../../tenants/facts.ts';
import type { TenantHosts } from '../tenant-hosts.ts';

export interface DomainTableDeps {
  readonly namespaces: Cache<Namespace>;
  readonly policy: StandingPolicy;
  readonly hosts: TenantHosts;
}

/** A name that is served, with its owner. */
export interface OwnedDomain extends Grant {
  readonly tenant: string;
  readonly uid: string;
}

interface Claimant extends Claims {
  readonly name: string;
  readonly uid: string;
  readonly isTenant: boolean;
  /** Sorts the older namespace first. */
  readonly seniority: string;
}

export const mentionsDomains = (namespace: Namespace | undefined): boolean =>
  namespace !== undefined &&
  (namespaceMarks.has(namespace, 'domains') || grantMarks.has(namespace, 'grants'));

/** Who owns each name. That follows from the Namespaces alone, so every replica agrees, also after a restart. */
export class DomainTable {
  readonly #deps: DomainTableDeps;
  readonly #claimants = new Map<string, Claimant>();
  readonly #byHost = new SetMap<string, Claimant>();
  readonly #owned = new Map<string, OwnedDomain>();
  /** Made when a list is asked for, and dropped at each change. */
  #sorted: OwnedDomain[] | undefined;
  /** For each parent of an owned name, the owned names below it. */
  readonly #below = new SetMap<string, string>();
  readonly #listeners: Listeners<[tenants: ReadonlySet<string>, hosts: ReadonlySet<string>]>;

  constructor({ log }: Basics, deps: DomainTableDeps) {
    this.#deps = deps;
    this.#listeners = new Listeners((err) => log.error({ err }, 'a domain listener failed'));
    deps.namespaces.onChange(({ object, current, previous }) => {
      if (mentionsDomains(current) || mentionsDomains(previous)) this.#follow(object.metadata.name, current);
    });
  }

  get(host: string): OwnedDomain | undefined {
    return this.#owned.get(host);
  }

  /** In order of name. */
  all(): readonly OwnedDomain[] {
    this.#sorted ??= [...this.#owned.values()].sort((a, b) => (a.host < b.host ? -1 : 1));
    return this.#sorted;
  }

  /** One tenant's, in order of name. */
  of(tenant: string): OwnedDomain[] {
    const hosts = [...(this.#claimants.get(tenant)?.asked.keys() ?? [])].sort();
    return hosts.flatMap((host) => this.get(host) ?? []).filter((domain) => domain.tenant === tenant);
  }

  /** The tenant that has the name, or else the oldest of those that ask for it, which is about to get it. */
  entitledTo(host: string): string | undefined {
    const waiting = this.#tenantsAskingFor(host).sort((a, b) => (a.seniority < b.seniority ? -1 : 1));
    return this.get(host)?.tenant ?? waiting[0]?.name;
  }

  /** The time for a new grant. It is after every other for that name, whatever the clocks of other leaders said. */
  grantTime(host: string, now: number): number {
    const grants = [...this.#byHost.get(host)].flatMap(({ granted }) => granted);
    return Math.max(now, ...grants.filter((grant) => grant.host === host).map(({ since }) => since + 1));
  }

  /** Whether this name is the tenant's, and nothing below it is another tenant's or the server's. */
  hasAllBelow(host: string, tenant: string): boolean {
    if (this.get(host)?.tenant !== tenant || this.#deps.hosts.hasAnyBelow(host)) return false;
    for (const other of this.#below.get(host)) if (this.get(other)?.tenant !== tenant) return false;
    return true;
  }

  isForeign(host: string, tenant: string): boolean {
    return (this.get(host)?.tenant ?? tenant) !== tenant;
  }

  isTenant(namespace: Namespace): boolean {
    return standingOf(namespace, this.#deps.policy).standing === 'wanted';
  }

  /** Why the tenant does not get what its annotation asks for. It is not told who does. */
  warningsOf(tenant: string): string[] {
    const claimant = this.#claimants.get(tenant);
    const refusals = [...(claimant?.asked.keys() ?? [])].flatMap((host) =>
      this.isForeign(host, tenant)
        ? `The domain ${quote(host)} is not served, since another tenant has it.`
        : (this.#deps.hosts.whyNoDomain(host) ?? []),
    );
    return [...(claimant?.problems ?? []), ...refusals];
  }

  /** Tells of the names whose claims may have changed, and of all who ask or asked for them. */
  onChange(
    listener: (tenants: ReadonlySet<string>, hosts: ReadonlySet<string>) => void,
    until?: AbortSignal,
  ): Cancel {
    return this.#listeners.add(listener, until);
  }

  #follow(name: string, namespace: Namespace | undefined): void {
    const before = this.#claimants.get(name);
    const after = namespace && mentionsDomains(namespace) ? this.#claimantIn(namespace) : undefined;
    if (after) this.#claimants.set(name, after);
    else this.#claimants.delete(name);
    const hosts = new Set([...(before?.asked.keys() ?? []), ...(after?.asked.keys() ?? [])]);
    const tenants = new Set([name]);
    for (const host of hosts) {
      if (before) this.#byHost.delete(host, before);
      if (after?.asked.has(host)) this.#byHost.add(host, after);
      this.#settle(host);
      for (const rival of this.#byHost.get(host)) tenants.add(rival.name);
    }
    this.#listeners.emit(tenants, hosts);
  }

  #claimantIn(namespace: Namespace): Claimant {
    const { name, uid, creationTimestamp } = namespace.metadata;
    const seniority = `${creationTimestamp} ${name}`;
    return { ...claimsOf(namespace), name, uid, seniority, isTenant: this.isTenant(namespace) };
  }

  /** Only a free name is granted. So of two grants, the earlier is left over from before the name was freed. */
  #settle(host: string): void {
    const [owned] = this.#tenantsAskingFor(host)
      .flatMap(({ name: tenant, uid, granted }) =>
        granted.filter((grant) => grant.host === host).map((grant) => ({ ...grant, tenant, uid })),
      )
      .sort((a, b) => b.since - a.since || (a.tenant < b.tenant ? -1 : 1));
    if (owned) this.#owned.set(host, owned);
    else this.#owned.delete(host);
    this.#sorted = undefined;
    const labels = host.split('.');
    for (let start = 1; start < labels.length - 1; start++)
      this.#below[owned ? 'add' : 'delete'](labels.slice(start).join('.'), host);
  }

  #tenantsAskingFor(host: string): Claimant[] {
    if (this.#deps.hosts.whyNoDomain(host)) return [];
    return [...this.#byHost.get(host)].filter(({ isTenant }) => isTenant);
  }
}
