import type { Caches } from '../../cluster/caches.ts';
import type { FissionFunction, HttpTrigger } from '../../cluster/fission.ts';
import { quote } from '../../lib/refusal.ts';
import { readDomainName } from '../../tenants/domain-names.ts';
import { ownDomain } from '../confinement.ts';
import { compileRoute, pathFromRoot, type Route } from '../route.ts';
import type { TenantHosts } from '../tenant-hosts.ts';
import type { DomainTable, OwnedDomain } from './domain-table.ts';
import type { UsedNames } from './used-names.ts';

export interface DomainRoutesDeps {
  readonly caches: Caches;
  readonly table: DomainTable;
  readonly usedNames: UsedNames;
  readonly hosts: TenantHosts;
  /** What the cluster has said, if it refuses the domain's Ingress. */
  readonly ingressRefusalOf?: ((domain: OwnedDomain) => string | undefined) | undefined;
  /** The trigger that counts as the function's route. */
  readonly ownTriggerOf: (fn: FissionFunction) => HttpTrigger | undefined;
  /** Domains are reached by its scheme and port. */
  readonly frontUrl: () => string;
}

/** What is served at each domain, and at which URLs. */
export class DomainRoutes {
  readonly table: DomainTable;
  readonly confinement = ownDomain((host, tenant) => this.table.hasAllBelow(host, tenant));
  readonly #deps: DomainRoutesDeps;

  constructor(deps: DomainRoutesDeps) {
    this.table = deps.table;
    this.#deps = deps;
  }

  /** The trigger that a domain of one function follows. So the domain opens nothing that is not open already. */
  triggerOf({ tenant, function: name }: OwnedDomain): HttpTrigger | undefined {
    const fn = this.#deps.caches.functions.get(tenant, name ?? '');
    return fn && this.#deps.ownTriggerOf(fn);
  }

  /** Nothing is served at such a name. */
  isFreed(host: string): boolean {
    return this.#deps.usedNames.isFreed(host);
  }

  /** Whether the host could be a domain, or a freed one, that a starting server has yet to learn of. */
  isUndecided(host: string): boolean {
    const { caches, usedNames, hosts } = this.#deps;
    if (caches.namespaces.hasListed && usedNames.hasListed) return false;
    return 'host' in readDomainName(host) && !hosts.whyNoDomain(host);
  }

  /** Why the domain answers nothing, if that is so. The cluster's words can quote the operator's settings. */
  problemOf(domain: OwnedDomain, { forAdmin }: { readonly forAdmin: boolean }): string | undefined {
    const refusal = this.#deps.ingressRefusalOf?.(domain);
    if (refusal !== undefined) return `The cluster has refused its Ingress${forAdmin ? `: ${refusal}` : '.'}`;
    if (domain.function === undefined) return undefined;
    const subject = `function ${quote(domain.function)}`;
    if (!this.#deps.caches.functions.get(domain.tenant, domain.function))
      return `Its ${subject} does not exist.`;
    const trigger = this.triggerOf(domain);
    if (!trigger) return `Its ${subject} has no route.`;
    const route = compileRoute(trigger);
    if ('problem' in route) return `The route of its ${subject} is not valid. ${route.problem}`;
    if (!route.isPublic)
      return `The route of its ${subject} is private, and a domain serves only public ones.`;
    if (answersAt(route, domain)) return undefined;
    return `The route of its ${subject} answers only for the host ${quote(route.host)}.`;
  }

  urlOf({ host }: OwnedDomain): string {
    const { protocol, port } = new URL(this.#deps.frontUrl());
    return `${protocol}//${host}${port && `:${port}`}`;
  }

  /** Where the trigger answers on its tenant's domains. */
  urlsOf(trigger: HttpTrigger): string[] {
    const domains = this.table.of(trigger.metadata.namespace);
    if (domains.length === 0) return [];
    const route = compileRoute(trigger);
    if ('problem' in route || !route.isPublic) return [];
    return domains
      .filter((domain) => answersAt(route, domain))
      .flatMap((domain) => {
        if (domain.function === undefined)
          return this.urlOf(domain) + pathFromRoot(route.namespace, trigger.spec);
        if (this.triggerOf(domain)?.metadata.uid !== trigger.metadata.uid) return [];
        const depth = route.pattern.stem.split('/').length;
        return `${this.urlOf(domain)}/${route.source.split('/').slice(depth).join('/')}`;
      });
  }
}

const answersAt = (route: Route, { host }: OwnedDomain): boolean => route.host === '' || route.host === host;
