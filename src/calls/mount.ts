// Code of every style but Fission's is written as if it had a host to itself. It is told where its caller
// finds it, and the paths that it names without heeding that are moved there.
import { routePrefix } from '../tenants/logins.ts';
import { pathOfCookie, withPath } from './cookies.ts';
import type { Headers } from './headers.ts';
import { decodePath, parseTarget } from './paths.ts';
import type { Sender } from './standstills.ts';

/** How the URL of a call leads to its function. */
export interface Approach {
  /** What the caller's URL has before `url`: a proxy's own prefix, and `/fn` on the API port. */
  readonly basePath: string;
  /** The path and query that were routed. */
  readonly url: string;
  readonly isOnTenantHost: boolean;
  /** On a domain of one function that sees its route's prefix: that prefix, which a caller may leave out. */
  readonly root?: string | undefined;
  /** Set if a function has called by the URL for its siblings, and may be waiting for the answer. */
  readonly sender?: Sender | undefined;
}

const plainHost = /^([\w.-]+|\[[\da-f:.]+\])(:\d+)?$/i;
/** The scheme and host if it has them, the path, and the rest. */
const locationParts = /^((?:https?:)?\/\/[^/\\?#]+|(?=\/(?![/\\])))([^?#]*)(.*)$/is;

/** Where one call's caller finds the function. */
export class Mount {
  readonly #host: string;
  readonly #origin: string;
  readonly #basePath: string;
  /** What the caller's path has before the one that the function sees. */
  readonly #prefix: string;
  readonly #tenantPrefix: string;
  /** A prefix that the function sees, on a host where a caller may leave it out. */
  readonly #optionalPrefix: string | undefined;

  /** Without an approach, as for a schedule, the caller has named the very path that the function sees. */
  constructor(tenant: string, path: string, headers: Headers, approach: Approach | undefined) {
    const host = String(headers['x-forwarded-host'] ?? '');
    const seen = parseTarget(path).raw;
    const taken = approach ? takenFrom(parseTarget(approach.url).raw, seen) : '';
    this.#host = plainHost.test(host) ? host : 'localhost';
    this.#origin = `${headers['x-forwarded-proto'] ?? 'http'}://${this.#host}`;
    this.#basePath = asPrefix(approach?.basePath ?? '');
    this.#prefix = this.#basePath + asPrefix(taken);
    this.#tenantPrefix = routePrefix(tenant);
    const hasShortPaths =
      approach?.isOnTenantHost === true && taken === '' && isBelow(seen, this.#tenantPrefix);
    this.#optionalPrefix = approach?.root || (hasShortPaths ? this.#tenantPrefix : undefined);
  }

  get headers(): Headers {
    return { host: this.#host, 'x-forwarded-prefix': this.#prefix || undefined };
  }

  relocate(answer: Headers): void {
    const { location, 'set-cookie': cookies } = answer;
    if (typeof location === 'string') answer.location = this.#locationFor(location);
    if (cookies) answer['set-cookie'] = [cookies].flat().flatMap((cookie) => this.#cookiesFor(cookie));
  }

  #locationFor(location: string): string {
    const [, origin, path = '', rest] = locationParts.exec(location) ?? [];
    if (origin === undefined || (origin !== '' && !this.#isOwn(origin))) return location;
    return origin + this.#pathFor(path || '/') + rest;
  }

  #isOwn(origin: string): boolean {
    const own = this.#origin;
    return URL.canParse(origin, own) && new URL(origin, own).origin === new URL(own).origin;
  }

  #cookiesFor(cookie: string): string[] {
    const path = pathOfCookie(cookie);
    // A cookie for the whole host comes back as it is, and one named `__Host-` may have no other path.
    if (!path?.startsWith('/') || path === '/') return [cookie];
    const paths = [this.#pathFor(path)];
    if (this.#optionalPrefix && isBelow(path, this.#optionalPrefix))
      paths.push(this.#basePath + path.slice(this.#optionalPrefix.length) || '/');
    return paths.map((each) => (each === path ? cookie : withPath(cookie, each)));
  }

  /** A path below the tenant's prefix is left to mean another of its routes. */
  #pathFor(path: string): string {
    if (isBelow(path, this.#prefix) || isBelow(path, this.#basePath + this.#tenantPrefix)) return path;
    return (isBelow(path, this.#tenantPrefix) ? this.#basePath : this.#prefix) + path;
  }
}

/** What a route took off the front of the path. One that matches a whole path takes all of it. */
function takenFrom(asked: string, seen: string): string {
  if (asked.endsWith(seen)) return asked.slice(0, -seen.length);
  return seen === '/' ? asked : '';
}

/** A caller chooses the text of a route's variables, which must not become a host, a list or markup in a link. */
function asPrefix(path: string): string {
  const escaped = (character: string): string =>
    `%${character.charCodeAt(0).toString(16).padStart(2, '0').toUpperCase()}`;
  const segments = path.split('/').filter((segment) => segment !== '');
  return segments.map((segment) => `/${segment.replace(/[^\w.~!$&()*+=:@%-]/g, escaped)}`).join('');
}

/** A framework may escape the prefix in another way than the caller did. */
function isBelow(path: string, prefix: string): boolean {
  return `${decodePath(path)}/`.startsWith(`${decodePath(prefix)}/`);
}
