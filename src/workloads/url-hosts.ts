// Finds the hosts that settings send tenants' code to, so that either backend can open them.
import { lookup } from 'node:dns/promises';

export interface UrlHost {
  /** A name or an address, without brackets. */
  readonly host: string;
  readonly port: number;
}

const usualPorts: Record<string, number> = { 'http:': 80, 'https:': 443 };
const usualSocksPort = 1080;

export function hostOf(url: string): UrlHost {
  const { protocol, hostname, port } = new URL(url);
  return {
    host: hostname.replace(/^\[|\]$/g, ''),
    port: Number(port) || (usualPorts[protocol] ?? usualSocksPort),
  };
}

/** The registries and proxies that a build's variables and files of settings name. */
export function registryHosts(variables: Array<[string, string]>, files: string[] = []): UrlHost[] {
  const texts = [...files, ...variables.filter(([name]) => !/no_?proxy/i.test(name)).flatMap(withSchemes)];
  const urls = texts.join('\n').match(/\b(https?|socks\w*):\/\/([^\s/]*@)?([\w.-]+|\[[\da-f:.]+\])(:\d+)?/gi);
  return [...new Set(urls)].filter((url) => URL.canParse(url)).map(hostOf);
}

/** Undefined if the name does not resolve. */
export async function addressesOf(host: string): Promise<string[] | undefined> {
  const found = await lookup(host, { all: true }).catch(() => undefined);
  return found?.map(({ address }) => address);
}

/** A proxy may be given as a bare host, which Go takes for HTTPS and other programs for HTTP. */
function withSchemes([name, value]: [string, string]): string[] {
  if (!/proxy$/i.test(name)) return [value];
  const scheme = name === 'GOPROXY' ? 'https' : 'http';
  const addresses = value.split(/[,|]/).filter((each) => !['direct', 'off'].includes(each));
  return addresses.map((each) => (each.includes('://') ? each : `${scheme}://${each}`));
}
