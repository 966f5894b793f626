import { isIPv4 } from 'node:net';
import type { Opening } from '../egress.ts';
import { addressesOf, registryHosts } from '../url-hosts.ts';
import type { RegistrySettings } from './registry-settings.ts';

/** The addresses of the registries and proxies that a build is told of, each on its one port. */
export async function openingsFor({ variables, files }: RegistrySettings): Promise<Opening[]> {
  const texts = files.map(([, text]) => text);
  const openings = registryHosts(variables, texts).map(async ({ host, port }) => {
    // One that does not resolve fails in the build too, which says so.
    const addresses = (await addressesOf(host)) ?? [];
    return addresses.filter(isIPv4).map((range) => ({ range, port }));
  });
  return (await Promise.all(openings)).flat();
}
