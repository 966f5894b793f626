import { lookup } from 'node:dns/promises';
import type { Opening } from '../egress.ts';
import type { RegistrySettings } from './registry-settings.ts';

const usualPorts: Record<string, number> = { 'http:': 80, 'https:': 443 };
const usualSocksPort = 1080;

/** The addresses of the registries and proxies that a build is told of, each on its one port. */
export async function openingsFor({ variables, files }: RegistrySettings): Promise<Opening[]> {
  const texts = [
    ...files.map(([, text]) => text),
    ...variables.filter(([name]) => !/no_?proxy/i.test(name)).flatMap(withSchemes),
  ];
  const urls = new Set(texts.join('\n').match(/\b(https?|socks\w*):\/\/[\w.-]+(:\d+)?/g));
  const openings = [...urls]
    .filter((url) => URL.canParse(url))
    .map(async (url) => {
      const { protocol, hostname, port } = new URL(url);
      // One that does not resolve fails in the build too, which says so.
      const found = await lookup(hostname, { all: true, family: 4 }).catch(() => []);
      return found.map(({ address }) => ({
        range: address,
        port: Number(port) || (usualPorts[protocol] ?? usualSocksPort),
      }));
    });
  return (await Promise.all(openings)).flat();
}

/** A proxy may be given as a bare host, which Go takes for HTTPS and other programs for HTTP. */
function withSchemes([name, value]: [string, string]): string[] {
  if (!/proxy$/i.test(name)) return [value];
  const scheme = name === 'GOPROXY' ? 'https' : 'http';
  const addresses = value.split(/[,|]/).filter((each) => !['direct', 'off'].includes(each));
  return addresses.map((each) => (each.includes('://') ? each : `${scheme}://${each}`));
}
