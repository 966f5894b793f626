// Turns an HTTP request into a call: it matches the request to a route, and streams both bodies.
//
// A tenant cannot take a path below another's prefix, and a private route does not exist for a stranger.
// A trigger that is not valid harms no other, and says why in an annotation.
//
// A tenant's own host serves that tenant alone, and so does a name that `domains/` has granted it. Every other
// host is shared by all, and there `confinement.ts` keeps one tenant's pages and cookies from another's.
import { asRequestPath, firstSegment, type Target } from '../calls/paths.ts';
import type { AnnotationPatch } from '../cluster/annotation-codec.ts';
import { AnnotationWriter } from '../cluster/annotation-writer.ts';
import { httpTriggerMarks } from '../cluster/annotations.ts';
import type { Change } from '../cluster/cache.ts';
import type { CachedCluster } from '../cluster/cached-cluster.ts';
import type { Caches } from '../cluster/caches.ts';
import type { HttpTrigger } from '../cluster/fission.ts';
import { makerOf } from '../cluster/markers.ts';
import { byTarget } from '../cluster/references.ts';
import { activePackageName } from '../cluster/revisions.ts';
import type { Basics, Module } from '../lib/index.ts';
import { quote } from '../lib/refusal.ts';
import { SetMap } from '../lib/set-map.ts';
import { routePrefix } from '../tenants/logins.ts';
import type { Tenant } from '../tenants/record.ts';
import type { PartResult, Subscriber } from '../tenants/subscriber.ts';
import { type Style, styleOf } from '../workloads/styles.ts';
import { type CorsPolicy, compileCors } from './cors.ts';
import type { DomainRoutes } from './domains/domain-routes.ts';
import type { OwnedDomain } from './domains/domain-table.ts';
import type { PathMatch } from './pattern.ts';
import { compileRoute, pickFunction, type Route, sharedMethods } from './route.ts';
import { RouteTable } from './route-table.ts';
import type { TenantHosts } from './tenant-hosts.ts';

export interface RouterDeps {
  readonly cluster: CachedCluster;
  readonly caches: Caches;
  /** Whether a trigger written straight to the cluster may take a path outside its tenant's prefix. */
  readonly allowUnprefixed: boolean;
  readonly hosts: TenantHosts;
  /** Without them, no tenant has a domain. */
  readonly domains?: DomainRoutes;
}

export interface RouteQuery {
  readonly method: string;
  readonly host: string;
  /** The tenant whose own host that is, if it is not a shared one. */
  readonly hostOwner?: string | undefined;
  /** Set if the host is a custom domain. */
  readonly domain?: OwnedDomain | undefined;
  readonly target: Target;
  /** Whether the caller may use the route. One that it may not use does not exist for it. */
  readonly mayUse: (route: Route, tenant: Tenant) => boolean;
  /** Whether the caller may call the function. One that it may not call leaves its share to the route's others. */
  readonly mayCall?: ((functionName: string) => boolean) | undefined;
}

export interface Routed extends PathMatch {
  readonly tenant: Tenant;
  readonly functionName: string;
  /** The pattern that matched, if the call came by a route. */
  readonly route?: string;
  readonly cors?: CorsPolicy | undefined;
  /** Whether its route makes a job of every request. */
  readonly isAsync?: boolean;
  /** GET, for a HEAD request that only a GET route has matched. */
  readonly sentMethod?: string;
  /** On a domain of one function that sees its route's prefix: that prefix, which callers may leave out. */
  readonly root?: string;
}

export interface Unrouted {
  readonly allowed: readonly string[];
  /** Where the request would have gone with one of those methods. */
  readonly nearest: Routed | undefined;
}

interface Served {
  tenant: Tenant;
  readonly routes: Map<string, Route | { problem: string }>;
}

/** Answered by the router port itself, before any route. */
export const routerPaths: readonly string[] = ['/router-healthz', '/healthz', '/readyz'];

/** The part that keeps each tenant's HTTP triggers in the route tables, and matches requests to them. */
export class Router implements Subscriber, Module {
  readonly name = 'router';
  readonly #deps: RouterDeps;
  readonly #served = new Map<string, Served>();
  /** Routes below their own tenant's prefix. They are matched first. */
  readonly #home = new RouteTable();
  readonly #abroad = new RouteTable();
  /** Nearly always one tenant for each prefix; a login's can coincide with a namespace's name. */
  readonly #prefixes = new Map<string, Served[]>();
  /** The routes that name a host, whose problems change with that host's owner. */
  readonly #byHost = new SetMap<string, Route>();
  readonly #problems: AnnotationWriter<HttpTrigger>;

  constructor(basics: Basics, deps: RouterDeps) {
    const { cluster, caches } = deps;
    this.#deps = deps;
    this.#problems = new AnnotationWriter(basics, cluster, caches.httpTriggers, (trigger) =>
      this.#marksOf(trigger),
    );
    caches.httpTriggers.onChange((change) => this.#triggerChanged(change));
    deps.domains?.table.onChange((_tenants, hosts) => {
      for (const host of hosts) for (const route of this.#byHost.get(host)) this.#problems.refresh(route);
    });
    caches.functions.onChange(({ object: { metadata }, current, previous }) => {
      if (current && previous) return;
      for (const trigger of caches.httpTriggers.find(metadata.namespace, byTarget, metadata.name)) {
        const route = this.#served.get(metadata.namespace)?.routes.get(trigger.metadata.name);
        if (route && 'functions' in route) this.#reviewRivals(route);
      }
    });
  }

  lead(term: AbortSignal): void {
    this.#problems.run(term);
  }

  async add(tenant: Tenant): PartResult {
    const known = this.#served.get(tenant.name);
    if (known?.tenant.uid === tenant.uid) {
      known.tenant = tenant;
      return this.#reportOn(tenant);
    }
    if (known) await this.remove(known.tenant);
    const served: Served = { tenant, routes: new Map() };
    this.#served.set(tenant.name, served);
    this.#setPrefixHolders(tenant.name, (holders) => [...holders, served]);
    for (const trigger of this.#deps.caches.httpTriggers.in(tenant.name)) this.#put(served, trigger);
    return this.#reportOn(tenant);
  }

  async resync(tenant: Tenant): PartResult {
    const triggers = this.#deps.caches.httpTriggers.countIn(tenant.name);
    if (this.#served.get(tenant.name)?.routes.size === triggers) return this.#reportOn(tenant);
    await this.remove(tenant);
    throw new Error('Its routes were out of step with its triggers.');
  }

  async remove(tenant: Tenant): Promise<void> {
    const served = this.#served.get(tenant.name);
    if (served?.tenant.uid !== tenant.uid) return;
    for (const name of served.routes.keys()) this.#take(served, name);
    this.#served.delete(tenant.name);
    this.#setPrefixHolders(tenant.name, (holders) => holders.filter((holder) => holder !== served));
  }

  /** Where the request goes; or else the methods, perhaps none, for which its path has a route. */
  match({ method, host, hostOwner, domain, target: asked, mayUse, mayCall }: RouteQuery): Routed | Unrouted {
    let target = asked;
    const allowed: string[] = [];
    let routed: Routed | undefined;
    let nearest: Routed | undefined;
    let asGet: Routed | undefined;
    const fits = (route: Route): boolean => {
      if (hostOwner !== undefined && route.namespace !== hostOwner) return false;
      const tenant = this.#served.get(route.namespace)?.tenant;
      if (!tenant || !mayUse(route, tenant) || (route.host !== '' && route.host !== host)) return false;
      const match = route.pattern.match(target);
      const functionName = match && pickFunction(this.#existingFunctions(route), mayCall);
      if (!match || !functionName) return false;
      if (hostOwner === undefined && this.#trespasses(route, target.decoded)) return false;
      const { path, params } = match;
      const { source, cors, isAsync } = route;
      const found = { path, params, tenant, functionName, route: source, cors, isAsync };
      nearest ??= found;
      const hasGet = route.methods.includes('GET');
      // A route that has lost this path's GET to another has lost its HEAD too.
      if (route.methods.includes(method) && !(asGet && hasGet)) routed = found;
      else allowed.push(...route.methods, ...(hasGet ? ['HEAD'] : []));
      if (method === 'HEAD' && hasGet) asGet ??= { ...found, sentMethod: 'GET' };
      return routed !== undefined;
    };
    if (domain?.function !== undefined) {
      const route = this.#routeOf(domain);
      if (route) {
        target = belowStemOf(route, asked);
        fits(route);
      }
      const found = routed ?? asGet;
      if (found && route?.keepsPrefix) return { ...found, root: route.pattern.stem };
      return found ?? { allowed: [...new Set(allowed)], nearest };
    }
    if (hostOwner !== undefined) {
      const prefix = routePrefix(hostOwner);
      target = { ...asked, raw: prefix + asked.raw, decoded: prefix + asked.decoded };
      this.#home.find(target.decoded, fits);
      // Whole paths work on a tenant's host too, so that a page's links can be the same on every host.
      target = asked;
    }
    if (!routed && !this.#home.find(target.decoded, fits)) this.#abroad.find(target.decoded, fits);
    return routed ?? asGet ?? { allowed: [...new Set(allowed)], nearest };
  }

  /** That of the code which serves, whatever a canary has. */
  styleOf({ tenant, functionName }: Routed): Style {
    const { functions, packages } = this.#deps.caches;
    const fn = functions.get(tenant.name, functionName);
    return styleOf(fn && packages.get(tenant.name, activePackageName(fn) ?? ''));
  }

  /** Why the trigger does not get the requests that it asks for, if it does not. */
  problemOf(trigger: HttpTrigger): string | undefined {
    return this.missingFunctionOf(trigger) ?? this.whyUnserved(trigger) ?? compileCors(trigger).corsProblem;
  }

  /** Names a function that should get some of the trigger's requests, and does not exist. */
  missingFunctionOf({ metadata }: HttpTrigger): string | undefined {
    const route = this.#served.get(metadata.namespace)?.routes.get(metadata.name);
    if (!route || 'problem' in route) return undefined;
    const existing = this.#existingFunctions(route);
    const [missing] = route.functions.find((each) => !existing.includes(each)) ?? [];
    return missing === undefined ? undefined : `Its function ${quote(missing)} does not exist.`;
  }

  /** Why some of the trigger's requests reach none of its functions, if that is so. */
  whyUnserved(trigger: HttpTrigger): string | undefined {
    const route = this.#served.get(trigger.metadata.namespace)?.routes.get(trigger.metadata.name);
    if (!route || 'problem' in route) return route?.problem;
    if (this.#existingFunctions(route).length === 0) return this.missingFunctionOf(trigger);
    if (this.#deps.domains?.table.isForeign(route.host, route.namespace))
      return `Its host ${quote(route.host)} is another tenant's domain.`;
    if (this.#deps.domains?.isFreed(route.host))
      return `Its host ${quote(route.host)} was a domain, and serves nothing until a tenant is given it again.`;
    if (this.#trespasses(route, route.pattern.stem))
      return 'Its path is below the prefix of another, older tenant.';

    const rivals = this.#rivalsOf(route);
    for (const rival of rivals.slice(0, rivals.indexOf(route))) {
      const lost = sharedMethods(route, rival);
      const serves =
        this.#existingFunctions(rival).length > 0 &&
        !this.#trespasses(rival, rival.pattern.stem) &&
        !this.#deps.domains?.table.isForeign(rival.host, rival.namespace);
      if (lost.length === 0 || !serves) continue;
      const winner =
        rival.namespace === route.namespace ? `The older trigger ${rival.name}` : 'Another tenant';
      return `${winner} has the same route for ${lost.join(', ')}, and takes precedence.`;
    }
    return undefined;
  }

  /** Why a new tenant of this name would not get its host or its prefix, if it would not. */
  nameConflict(namespace: string): string | undefined {
    if (this.#deps.hosts.isReserved(namespace))
      return `The name ${quote(namespace)} is reserved, since its host name is one of the server's own.`;
    if (!this.#prefixInUse(namespace)) return undefined;
    return `The route prefix of ${quote(namespace)} is already in use by another tenant.`;
  }

  /** Whether another tenant has this namespace's prefix, or routes below it. */
  #prefixInUse(namespace: string): boolean {
    const prefix = routePrefix(namespace);
    return (
      routerPaths.includes(prefix) ||
      (this.#prefixes.get(prefix) ?? []).some((holder) => holder.tenant.name !== namespace) ||
      this.#abroad.below(prefix).some((route) => route.namespace !== namespace)
    );
  }

  #reportOn({ name }: Tenant): Awaited<PartResult> {
    const warnings = this.#deps.domains?.table.warningsOf(name);
    return warnings?.length ? { warnings } : undefined;
  }

  #routeOf(domain: OwnedDomain): Route | undefined {
    const trigger = this.#deps.domains?.triggerOf(domain);
    const route = trigger && this.#served.get(domain.tenant)?.routes.get(trigger.metadata.name);
    return route && 'functions' in route ? route : undefined;
  }

  #marksOf(trigger: HttpTrigger): AnnotationPatch {
    const { namespace } = trigger.metadata;
    if (!this.#served.has(namespace)) return {};
    // A function's own trigger is deleted just after it, which is nothing to report.
    if (makerOf(trigger) && !this.#deps.caches.functions.get(namespace, trigger.spec.functionref.name))
      return {};
    return httpTriggerMarks.write({ lastError: this.problemOf(trigger) ?? null });
  }

  #triggerChanged({ object: { metadata }, current }: Change<HttpTrigger>): void {
    const served = this.#served.get(metadata.namespace);
    if (served) this.#take(served, metadata.name);
    if (served && current) this.#put(served, current);
  }

  #put(served: Served, trigger: HttpTrigger): void {
    const compiled = compileRoute(trigger);
    const problem = 'problem' in compiled ? undefined : this.#placementProblem(compiled);
    const route = problem ? { problem } : compiled;
    served.routes.set(trigger.metadata.name, route);
    this.#problems.refresh(trigger.metadata);
    if ('problem' in route) return;
    (route.atHome ? this.#home : this.#abroad).add(route);
    if (route.host !== '') this.#byHost.add(route.host, route);
    this.#reviewRivals(route);
  }

  #take(served: Served, name: string): void {
    const route = served.routes.get(name);
    served.routes.delete(name);
    if (!route || 'problem' in route) return;
    (route.atHome ? this.#home : this.#abroad).delete(route);
    this.#byHost.delete(route.host, route);
    this.#reviewRivals(route);
  }

  #placementProblem({ pattern, atHome, namespace, host }: Route): string | undefined {
    if (this.#deps.hosts.isForeign(host, namespace))
      return `Its host ${quote(host)} is below the tenant domain, where a tenant has only its own name.`;
    if (pattern.rank === 0 && routerPaths.includes(pattern.stem))
      return `${pattern.stem} is the router's own path.`;
    if (atHome || this.#deps.allowUnprefixed) return undefined;
    return `This server allows routes only below the tenant's prefix, ${routePrefix(namespace)}/.`;
  }

  /** One that was deleted with kubectl leaves its share to the others. */
  #existingFunctions({ namespace, functions }: Route): Route['functions'] {
    const exists = ([name]: Route['functions'][number]): unknown =>
      this.#deps.caches.functions.get(namespace, name);
    return functions.every(exists) ? functions : functions.filter(exists);
  }

  /** Whether the path belongs to another tenant, which was there before the route. */
  #trespasses(route: Route, path: string): boolean {
    const owner = this.#prefixes.get(firstSegment(path))?.[0]?.tenant;
    if (!owner || owner.name === route.namespace) return false;
    // An API server stamps whole seconds, so within the same second the tenant counts as older.
    return route.atHome || Math.floor(owner.createdAt / 1000) * 1000 <= route.createdAt;
  }

  #rivalsOf({ pattern }: Route): Route[] {
    return [...this.#home.at(pattern.stem), ...this.#abroad.at(pattern.stem)];
  }

  #reviewRivals(route: Route): void {
    for (const rival of this.#rivalsOf(route)) this.#problems.refresh(rival);
  }

  #setPrefixHolders(namespace: string, change: (holders: Served[]) => Served[]): void {
    const prefix = routePrefix(namespace);
    const holders = change(this.#prefixes.get(prefix) ?? []).sort(
      (a, b) => a.tenant.createdAt - b.tenant.createdAt,
    );
    if (holders.length > 0) this.#prefixes.set(prefix, holders);
    else this.#prefixes.delete(prefix);
    for (const route of [...this.#home.below(prefix), ...this.#abroad.below(prefix)])
      this.#problems.refresh(route);
  }
}

/** What a request to a domain means, where the root stands for the literal start of this route. */
function belowStemOf({ pattern, keepsPrefix }: Route, asked: Target): Target {
  const { stem, rank } = pattern;
  // A function that sees its prefix has it in its links too.
  if (stem === '' || (keepsPrefix && `${asked.decoded}/`.startsWith(`${stem}/`))) return asked;
  if (rank === 0 && asked.raw === '/') return { ...asked, raw: stem, decoded: stem };
  return { ...asked, raw: asRequestPath(stem) + asked.raw, decoded: stem + asked.decoded };
}
