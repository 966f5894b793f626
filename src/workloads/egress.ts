// Where tenants' code may connect to, on either backend: public addresses, and what the operator opens.
import { isIP, isIPv6 } from 'node:net';
import { isLoopback } from '../lib/loopback.ts';

/** A range of addresses, on one TCP and UDP port or on all. */
export interface Opening {
  readonly range: string;
  readonly port?: number | undefined;
}

export type Egress = 'all' | readonly Opening[];

/** The name by which sandboxed code reaches what is opened of the machine's loopback. */
export const machineName = 'host.tenantry.internal';

export const privateRanges = [
  ...['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16'],
  // Carrier-grade NAT, the range for benchmarks and class E. VPNs, proxies and clusters use them as private ones.
  ...['100.64.0.0/10', '198.18.0.0/15', '240.0.0.0/4'],
  // Link-local, where most clouds keep their metadata, and where Azure and Oracle also do.
  ...['169.254.0.0/16', '168.63.129.16/32', '192.0.0.0/24'],
];

export const publicBlocks: ReadonlyArray<{ cidr: string; except?: string[] }> = [
  { cidr: '0.0.0.0/0', except: privateRanges },
  // Global unicast, which leaves out link-local addresses and the unique-local ones where clouds keep their
  // metadata. Excepting those from `::/0` would not do: kube-router then opens all of fd00::/8.
  { cidr: '2000::/3' },
  // Some NAT64 gateways translate to private addresses too.
  { cidr: '64:ff9b::/96', except: privateRanges.map(behindNat64) },
];

/** Whether it is closed unless it is opened. Loopback is not, since it never leaves a pod. */
export function isPrivate(address: string): boolean {
  const isIn = (range: string): boolean => {
    const bits = Number(range.split('/')[1]);
    return bits <= bitsIn(address) && rangeOf(address, bits) === range;
  };
  return !isLoopback(address) && !publicBlocks.some(({ cidr, except }) => isIn(cidr) && !except?.some(isIn));
}

export const isOnLoopback = ({ range }: Opening): boolean => range.startsWith('127.') || range === '::1/128';

export const isOverIPv6 = ({ range }: Opening): boolean => range.includes(':');

/**
 * Reads `10.0.0.5`, `fd00::/8` or `localhost`, each perhaps with a port, as in `[fd00::5]:5432`.
 * The chart has the same rules in `_addresses.tpl`, and `chart-values.test.ts` holds both to one table.
 */
export function parseOpening(text: string): Opening | { problem: string } | undefined {
  const [, host = '', bits, port] =
    /^([^/:]+)(?:\/(\d{1,3}))?(?::(\d{1,5}))?$/.exec(text) ??
    /^\[([\da-f:.]+)(?:\/(\d{1,3}))?\](?::(\d{1,5}))?$/i.exec(text) ??
    /^([\da-f:.]+)(?:\/(\d{1,3}))?$/i.exec(text) ??
    [];
  const address = ['localhost', machineName].includes(host.toLowerCase()) ? '127.0.0.1' : host;
  if (!isIP(address) || Number(bits ?? 0) > bitsIn(address)) return undefined;
  if (Number(port ?? 1) < 1 || Number(port ?? 1) >= 2 ** 16) return undefined;
  const problem = bits && ambiguityOf(address, Number(bits));
  if (problem) return { problem };
  const range = rangeOf(address, bits === undefined ? undefined : Number(bits));
  // No packet has such an address, and Kubernetes takes it for ambiguous.
  const isMapped = /^::ffff:[^:]+:[^:]+$/.test(range);
  return isMapped ? undefined : { range, port: port ? Number(port) : undefined };
}

/** A range with a bit set beyond its prefix may have been meant as one address, which is far less. */
export function ambiguityOf(address: string, bits: number): string | undefined {
  const range = rangeOf(address, bits);
  if (range.split('/')[0] === rangeOf(address).split('/')[0]) return undefined;
  return `${address}/${bits} is ambiguous. Write ${address} for the one address, or ${range} for the whole range`;
}

/** Spelled as Kubernetes wants it: in the shortest form, and with no bit set beyond the prefix. */
export function rangeOf(address: string, bits = bitsIn(address)): string {
  const masked = (parts: number[], width: number): number[] =>
    parts.map((part, index) => part - (part % 2 ** Math.max(0, width * (index + 1) - bits)));
  if (!isIPv6(address)) return `${masked(address.split('.').map(Number), 8).join('.')}/${bits}`;
  const [head = [], tail = []] = shortest(address)
    .split('::')
    .map((side) => side.match(/\w+/g)?.map((group) => Number.parseInt(group, 16)) ?? []);
  const groups = masked([...head, ...Array<number>(8 - head.length - tail.length).fill(0), ...tail], 16);
  return `${shortest(groups.map((group) => group.toString(16)).join(':'))}/${bits}`;
}

function bitsIn(address: string): number {
  return isIPv6(address) ? 128 : 32;
}

function shortest(ipv6Address: string): string {
  return new URL(`http://[${ipv6Address}]`).hostname.slice(1, -1);
}

function behindNat64(ipv4Range: string): string {
  const [address, bits] = ipv4Range.split('/');
  return rangeOf(`64:ff9b::${address}`, 96 + Number(bits));
}
