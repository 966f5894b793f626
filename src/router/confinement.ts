// What a function's answer may do to a browser. That depends on who else lives at the origin that it came from.
import { withoutDomain, withPathBelow } from '../calls/cookies.ts';
import type { Headers } from '../calls/headers.ts';
import { firstSegment } from '../calls/paths.ts';
import { pathOf } from '../lib/http-listener.ts';
import { routePrefix } from '../tenants/logins.ts';
import type { TenantHosts } from './tenant-hosts.ts';

/** The rules of one kind of origin. `url` is the request's path and query, as the caller sent them. */
export interface Confinement {
  /** Whether the cookies of this request can be the tenant's. */
  passesCookies(tenant: string, url: string): boolean;
  confine(answer: Headers, tenant: string, url: string): void;
}

/** Gives what is left of one value of a header, if anything. */
type Rewrite = (value: string, tenant: string, url: string) => string | undefined;
type Rewrites = ReadonlyMap<string, Rewrite>;

function dropping(...names: string[]): Array<[string, Rewrite]> {
  return names.map((name) => [name, () => undefined]);
}

/** Headers by which one answer changes how a browser treats its whole origin. */
const ofTheOrigin = dropping(
  'accept-ch',
  'alt-svc',
  'clear-site-data',
  'critical-ch',
  'nel',
  'report-to',
  'secure-session-registration',
  'service-worker-allowed',
  'set-login',
  'strict-transport-security',
  'use-as-dictionary',
);

/** Every answer comes here, and most have none of these headers. */
function rewrite(answer: Headers, rewrites: Rewrites, tenant: string, url: string): void {
  for (const name in answer) {
    const change = rewrites.get(name);
    if (!change) continue;
    const left = [answer[name] ?? []].flat().flatMap((value) => change(value, tenant, url) ?? []);
    if (left.length > 0) answer[name] = left;
    else delete answer[name];
  }
}

/**
 * Gives a page an origin that equals no other, and so no cookies or storage. A browser enforces every policy,
 * so the function's own cannot loosen this one. No content type is spared: a 304 replaces a cached page's policy.
 */
function sandbox(answer: Headers, policy: string): void {
  const own = answer['content-security-policy'];
  answer['content-security-policy'] = own === undefined ? policy : [policy, own].flat();
}

const dashboardRewrites: Rewrites = new Map([
  ...ofTheOrigin,
  ...dropping(
    'set-cookie',
    'access-control-allow-credentials',
    'access-control-allow-headers',
    'access-control-allow-methods',
    'access-control-allow-origin',
    'access-control-allow-private-network',
    'access-control-expose-headers',
    'access-control-max-age',
  ),
]);

/** For a call with a token, whose answer shares the dashboard's origin. */
export const besideDashboard: Confinement = {
  passesCookies: () => false,
  confine(answer, tenant, url) {
    rewrite(answer, dashboardRewrites, tenant, url);
    sandbox(answer, 'sandbox');
    answer['x-content-type-options'] = 'nosniff';
  },
};

/** Clearing cookies reaches every host of the registered domain, and `"*"` includes them. */
function sparingCookies(types: string): string | undefined {
  const named = types.split(',').flatMap((type) => (type.trim() === '"*"' ? ['"cache"', '"storage"'] : type));
  return named.filter((type) => /^\s*"(?!cookies")[a-z]+"\s*$/i.test(type)).join(',') || undefined;
}

function rewriting(rewrites: Rewrites): Confinement {
  return {
    passesCookies: () => true,
    confine: (answer, tenant, url) => rewrite(answer, rewrites, tenant, url),
  };
}

/** For a tenant's own host, where it may do anything that does not reach the hosts beside it. */
export const ownOrigin = ownDomain(() => false);

/** The same for a custom domain, whose cookies may also be for a name that the tenant has with all below it. */
export function ownDomain(hasAllBelow: (domain: string, tenant: string) => boolean): Confinement {
  return rewriting(
    new Map<string, Rewrite>([
      ['set-cookie', (cookie, tenant) => withoutDomain(cookie, (domain) => hasAllBelow(domain, tenant))],
      ['clear-site-data', sparingCookies],
    ]),
  );
}

/** For a host that is shared by tenants that trust each other. Their own hosts are still out of reach. */
export function trustedOrigin(hosts: TenantHosts): Confinement {
  const sparesTenantHosts = (domain: string): boolean => !hosts.areBelow(domain);
  return rewriting(new Map([['set-cookie', (cookie) => withoutDomain(cookie, sparesTenantHosts)]]));
}

const pageSandbox =
  'sandbox allow-scripts allow-forms allow-modals allow-downloads allow-popups allow-popups-to-escape-sandbox';

/** For a host that all tenants share. `basePath` is what a proxy in front takes off each path. */
export function sharedOrigin(basePath: string): Confinement {
  const rewrites = new Map<string, Rewrite>([
    ...ofTheOrigin,
    [
      'set-cookie',
      (cookie, tenant, url) => {
        const prefix = routePrefix(tenant);
        return withPathBelow(withoutDomain(cookie), basePath + prefix, url.startsWith(`${prefix}/`));
      },
    ],
    // A browser gives a password that it remembers to any path of the origin that names the same realm.
    [
      'www-authenticate',
      (challenges, tenant) => challenges.replace(/(^|,)\s*basic\b.*/is, `$1Basic realm="${tenant}"`),
    ],
  ]);
  return {
    // A route outside the prefix may lie below another tenant's, and be sent that tenant's cookies.
    passesCookies: (tenant, url) => firstSegment(pathOf(url)) === routePrefix(tenant),
    confine(answer, tenant, url) {
      rewrite(answer, rewrites, tenant, url);
      sandbox(answer, pageSandbox);
    },
  };
}
