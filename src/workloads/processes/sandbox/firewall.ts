// The packet filter of a sandbox's own network. Routing rules would not do: a socket that is bound to a device
// ignores them, and that needs no capability.
import { networkInterfaces } from 'node:os';
import { isOnLoopback, type Opening, privateRanges } from '../../egress.ts';

/**
 * What slirp4netns offers the sandbox. Its usual 10.0.2.0/24 would hide a real network of those addresses, and
 * this range is never routed.
 */
export const virtualNetwork = {
  device: 'tap0',
  range: '192.0.0.0/24',
  /** Stands for the machine's 127.0.0.1. */
  machine: '192.0.0.2',
  resolver: '192.0.0.3',
};

/** slirp4netns takes each of these for the machine itself, so no opened range may include them. */
const neverOpened = ['0.0.0.0/8', '127.0.0.0/8', '224.0.0.0/3', virtualNetwork.range];

export function machineAddresses(): string[] {
  return Object.values(networkInterfaces())
    .flatMap((addresses) => addresses ?? [])
    .filter(({ family }) => family === 'IPv4')
    .map(({ address }) => address);
}

const onPort = (port: number | undefined): string =>
  port ? `meta l4proto { tcp, udp } th dport ${port}` : '';

/** As `nft -f` reads them. The first rule that matches decides. At `forwarded` ports, `localhost` is the machine. */
export function firewallRules(
  openings: readonly Opening[],
  forwarded: readonly number[],
  ownAddresses: readonly string[],
): string {
  const { device, machine, resolver } = virtualNetwork;
  const accept = ({ range, port }: Opening): string => `ip daddr ${range} ${onPort(port)} accept`;
  const refuse = (range: string): string => `ip daddr ${range} goto refuse`;
  const chain = (name: string, ...rules: string[]): string[] => [`chain ${name} {`, ...rules, '}'];
  return [
    'table inet tenantry {',
    // At once and as a closed port would, so that no code hangs until its timeout.
    ...chain('refuse', 'meta l4proto tcp reject with tcp reset', 'drop'),
    ...chain(
      'leaving',
      'type filter hook output priority 0',
      'oifname "lo" accept',
      'meta nfproto ipv6 goto refuse',
      accept({ range: resolver, port: 53 }),
      ...openings.filter(isOnLoopback).map(({ port }) => accept({ range: machine, port })),
      ...neverOpened.map(refuse),
      ...openings.filter((opening) => !isOnLoopback(opening)).map(accept),
      ...[...privateRanges, ...ownAddresses].map(refuse),
    ),
    ...(forwarded.length === 0
      ? []
      : [
          ...chain(
            'forwarding',
            'type nat hook output priority -100',
            ...forwarded.map((port) => `ip daddr 127.0.0.0/8 ${onPort(port)} dnat ip to ${machine}`),
          ),
          ...chain(
            'replying',
            'type nat hook postrouting priority 100',
            `ip saddr 127.0.0.0/8 oifname "${device}" masquerade`,
          ),
        ]),
    '}',
    '',
  ].join('\n');
}
