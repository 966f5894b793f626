// What the settings mean for the web origins at which public routes are served.
import { isLoopback } from '../lib/loopback.ts';
import { sharedOrigin, trustedOrigin } from '../router/confinement.ts';
import type { DomainIngressSettings } from '../router/ingresses.ts';
import type { PublicOrigins } from '../router/proxy.ts';
import { TenantHosts } from '../router/tenant-hosts.ts';
import type { Config } from '../settings/index.ts';
import { hostNamesIn } from './exposure.ts';

export function tenantHostsOf(config: Config): TenantHosts {
  const { host, publicUrl, routerUrl, gatewayUrl, allowedHosts = [] } = config;
  const inUrls = hostNamesIn(publicUrl, routerUrl, gatewayUrl);
  return new TenantHosts(config.tenantDomain ?? defaultDomainOf(config), [host, ...inUrls, ...allowedHosts]);
}

/** Browsers take every name below `localhost` for this machine. Any other domain needs DNS, so it is never guessed. */
function defaultDomainOf({ host, routerUrl }: Config): string | undefined {
  const isLocal = routerUrl
    ? isLoopback(new URL(routerUrl).hostname)
    : isLoopback(host) || ['0.0.0.0', '::'].includes(host);
  return isLocal ? 'localhost' : undefined;
}

/** How custom domains get their Ingresses, if they get any. */
export function domainIngressesOf(config: Config): DomainIngressSettings | undefined {
  const service = config.domainIngressService ?? config.ingressService;
  if (config.backend !== 'kubernetes' || service === undefined) return undefined;
  const {
    domainIngressClass: className,
    domainIngressAnnotations: annotations = {},
    domainTls: tls,
  } = config;
  return { service, className, annotations, tls };
}

/** A URL with the scheme and port at which custom domains are reached. */
export function domainFrontOf(config: Config, routerUrl: string): string {
  const ingresses = domainIngressesOf(config);
  if (!ingresses) return routerUrl;
  // Without TLS of its own, an Ingress may still stand behind a load balancer that has it.
  return `${ingresses.tls ? 'https:' : new URL(routerUrl).protocol}//ingress`;
}

/** What a proxy takes off each path, if a port is reached at this URL. */
export const basePathIn = (url: string | undefined): string =>
  url ? new URL(url).pathname.replace(/\/$/, '') : '';

export function publicOriginsOf(config: Config): PublicOrigins {
  const hosts = tenantHostsOf(config);
  const basePath = basePathIn(config.routerUrl);
  return {
    hosts,
    basePath,
    shared: config.confineSharedOrigin ? sharedOrigin(basePath) : trustedOrigin(hosts),
  };
}
