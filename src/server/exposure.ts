// What the settings mean for who can reach the server, how much they may send, and what tenants' pods can reach.
import type { BrowserPolicy } from '../api/browser-guard.ts';
import type { ApiLimits } from '../api/limits.ts';
import { StartError } from '../lib/errors.ts';
import { isLoopback } from '../lib/loopback.ts';
import { pick } from '../lib/pick.ts';
import type { Config } from '../settings/index.ts';
import type { GatewayPeers } from '../tenants/provisioner/network-policies.ts';
import type { PodNetworkSettings } from '../tenants/provisioner/pod-network.ts';
import { registryHosts } from '../workloads/url-hosts.ts';

/** Refuses to offer strangers what is safe only on one's own machine, unless that was asked for by name. */
export function requireSafeExposure(config: Config, sandboxProblem: string | undefined): void {
  const exposure = exposureOf(config);
  if (exposure === undefined) return;
  if (config.demoAuth && !config.exposeDemoAuth) {
    throw new StartError(
      `${exposure}, so demo logins would let anyone who reaches it run code. If you mean that, add --expose-demo-auth.`,
    );
  }
  if (sandboxProblem !== undefined && !config.exposeWithoutSandbox) {
    throw new StartError(
      `${exposure}, but lacks the full sandbox: ${sandboxProblem}. If you trust every tenant as you would an admin, add --expose-without-sandbox.`,
    );
  }
}

/** What shows that strangers can reach the server. A proxy in front of loopback gives itself away by a name. */
function exposureOf({
  host,
  publicUrl,
  routerUrl,
  gatewayUrl,
  tenantDomain,
  allowedHosts = [],
}: Config): string | undefined {
  if (!isLoopback(host)) return `The server listens on ${host}`;
  const namesBySetting = {
    TENANTRY_PUBLIC_URL: hostNamesIn(publicUrl),
    TENANTRY_ROUTER_URL: hostNamesIn(routerUrl),
    TENANTRY_GATEWAY_URL: hostNamesIn(gatewayUrl),
    TENANTRY_TENANT_DOMAIN: tenantDomain ? [tenantDomain] : [],
    TENANTRY_ALLOWED_HOSTS: allowedHosts,
  };
  for (const [setting, names] of Object.entries(namesBySetting)) {
    // Names below `localhost` are reserved for loopback too (RFC 6761).
    const outside = names.find((name) => !isLoopback(name) && !name.endsWith('.localhost'));
    if (outside !== undefined) return `The server can be reached as ${outside} (${setting})`;
  }
  return undefined;
}

export function hostNamesIn(...urls: Array<string | undefined>): string[] {
  return urls.flatMap((url) => (url ? [new URL(url).hostname] : []));
}

/** The sandbox's problem, unless the operator has chosen to run tenants' code without one. */
export function missingSandboxOf(config: Config, sandboxProblem: string | undefined): string | undefined {
  return config.sandbox === 'off' || config.exposeWithoutSandbox ? undefined : sandboxProblem;
}

/** Beyond loopback a server has names that it cannot know, and a page that lacks a token gains nothing by one. */
export function browserPolicyOf(config: Config): BrowserPolicy {
  const { host, demoAuth, allowedHosts, corsOrigins = [], publicUrl, gatewayUrl } = config;
  const ownNames = hostNamesIn(publicUrl, gatewayUrl);
  const checksHost = isLoopback(host) || demoAuth || allowedHosts !== undefined;
  return {
    hosts: checksHost ? [host, ...ownNames, ...(allowedHosts ?? [])] : undefined,
    origins: [...corsOrigins, ...(publicUrl ? [new URL(publicUrl).origin] : [])],
  };
}

export function apiLimitsOf(config: Config): ApiLimits {
  // JSON may spell a byte of code with six characters, and base64 in lines takes 1.4 for a byte of a zip.
  const roomForCode = Math.ceil(Math.max(6 * config.maxCodeBytes, 1.4 * config.maxArchiveBytes)) + 2 ** 20;
  return {
    ...pick(config, 'maxAnswerBytes', 'maxImportBytes', 'consoleArchiveBytes', 'clientTimeoutSeconds'),
    ...pick(config, 'maxQueryTokens', 'maxQueryAliases', 'maxQueryDepth', 'maxQueryCost'),
    ...pick(config, 'requestsPerSecond', 'eventsPerSecond', 'socketAuthSeconds'),
    ...pick(config, 'subscriptionsPerConnection', 'subscriptionsPerTenant'),
    maxBufferedBytes: config.maxBufferedBytes,
    // Code may be written into a document, with escapes.
    maxTextLength: 2 * Math.max(config.maxCodeBytes, 2 ** 20),
    maxRequestBytes: config.maxRequestBytes ?? roomForCode,
  };
}

/** How network policies recognise this server, if the operator has said. */
export function gatewayPeersOf({
  namespace,
  gatewaySelector,
  gatewayCidr = [],
}: Config): GatewayPeers | undefined {
  const known = gatewaySelector !== undefined || gatewayCidr.length > 0;
  return known ? { namespace, podLabels: gatewaySelector, cidrs: gatewayCidr } : undefined;
}

export function podNetworkSettingsOf(config: Config, gatewayUrl: () => string): PodNetworkSettings {
  return {
    gateway: gatewayPeersOf(config) ?? { namespace: config.namespace, podLabels: undefined, cidrs: [] },
    // A port that the system picks differs between replicas. The gateway's URL has the one that pods need.
    gatewayPorts: [config.port, config.routerPort].filter((port) => port !== 0),
    gatewayUrl,
    allowed: config.egressAllow ?? [],
    namespaces: config.egressNamespaces ?? [],
    registries: registryHosts(Object.entries(config.buildVariables ?? {})),
  };
}
