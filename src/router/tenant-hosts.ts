import { quote } from '../lib/refusal.ts';

/** A `Host` header or a configured name in one spelling: in lower case, with no port and no final dot. */
export function hostNameOf(host: string): string {
  return host.replace(/\.?:\d*$|\.$/, '').toLowerCase();
}

/** Which host names are tenants' own: `<tenant>.<domain>`, unless the server itself has that name. */
export class TenantHosts {
  /** With its leading dot. */
  readonly #suffix: string | undefined;
  readonly #serverNames: ReadonlySet<string>;

  /** Without a domain, no tenant has a host. */
  constructor(domain: string | undefined, serverNames: readonly string[]) {
    this.#suffix = domain && `.${domain}`;
    this.#serverNames = new Set(serverNames.map(hostNameOf));
  }

  /**
   * The only tenant that may answer at this host, or undefined if all share it. That tenant need not exist:
   * what another left in a browser at a free name would be there for the tenant that takes the name later.
   */
  ownerOf(host: string): string | undefined {
    if (!this.#suffix || !host.endsWith(this.#suffix) || this.#serverNames.has(host)) return undefined;
    return host.slice(0, -this.#suffix.length);
  }

  /** Whether the host is closed to this tenant, since it is or could be another's. */
  isForeign(host: string, tenant: string): boolean {
    return (this.ownerOf(hostNameOf(host)) ?? tenant) !== tenant;
  }

  /** Whether this tenant's host would be one of the server's own names. */
  isReserved(tenant: string): boolean {
    return this.#suffix !== undefined && this.#serverNames.has(tenant + this.#suffix);
  }

  /** Whether every tenant's host lies below this domain. */
  areBelow(domain: string): boolean {
    return this.#suffix?.endsWith(`.${domain}`) === true;
  }

  /** Whether tenants' hosts, or any of the server's names, lie below this domain. */
  hasAnyBelow(domain: string): boolean {
    return this.areBelow(domain) || [...this.#serverNames].some((name) => name.endsWith(`.${domain}`));
  }

  /** Why no tenant can be given this name as a domain, if none can. */
  whyNoDomain(host: string): string | undefined {
    const refused = (cause: string): string => `${quote(host)} cannot be a tenant's domain, since ${cause}.`;
    if (this.#serverNames.has(host)) return refused("it is one of the server's own names");
    if (this.#suffix && `.${host}`.endsWith(this.#suffix))
      return refused(`the names of ${this.#suffix.slice(1)} are kept for tenants' own hosts`);
    // The server has several such names, and its settings hold one at most.
    return /\.svc(\.cluster\.local)?$/.test(host) ? refused('it names a Service in a cluster') : undefined;
  }

  /** The tenant's origin, if it has one. It has the scheme and the port of the router's URL. */
  originOf(tenant: string, routerUrl: string): string | undefined {
    if (!this.#suffix || this.isReserved(tenant)) return undefined;
    const { protocol, port } = new URL(routerUrl);
    return `${protocol}//${tenant}${this.#suffix}${port && `:${port}`}`;
  }
}
