// What the settings mean for who can reach the server, and how much they may send.
import type { BrowserPolicy } from '../api/browser-guard.ts';
import type { ApiLimits } from '../api/limits.ts';
import { StartError } from '../lib/errors.ts';
import { isLoopback } from '../lib/loopback.ts';
import { pick } from '../lib/pick.ts';
import type { Config } from '../settings/index.ts';
import type { GatewayPeers } from '../tenants/provisioner/blueprint.ts';

/** Refuses to offer strangers what is safe only on one's own machine, unless that was asked for by name. */
export function requireSafeExposure(config: Config, sandboxProblem: string | undefined): void {
  if (isLoopback(config.host)) return;
  const listening = `Listening on ${config.host}`;
  if (config.demoAuth && !config.exposeDemoAuth) {
    throw new StartError(
      `${listening} with demo logins lets anyone who reaches it run code. If you mean that, add --expose-demo-auth.`,
    );
  }
  if (sandboxProblem !== undefined && !config.exposeWithoutSandbox) {
    throw new StartError(
      `${listening} with no sandbox (${sandboxProblem}) gives every tenant this server's rights. If you mean that, add --expose-without-sandbox.`,
    );
  }
}

/** Beyond loopback a server has names that it cannot know, and a page that lacks a token gains nothing by one. */
export function browserPolicyOf(config: Config): BrowserPolicy {
  const { host, demoAuth, allowedHosts, corsOrigins = [], publicUrl, gatewayUrl } = config;
  const ownNames = [publicUrl, gatewayUrl].flatMap((url) => (url ? [new URL(url).hostname] : []));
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
