// Where tenants' code may connect to: public addresses, and what the operator opens.
import { isIPv4 } from 'node:net';

/** An IPv4 address or range, on one port or on all. */
export interface Opening {
  readonly range: string;
  readonly port?: number | undefined;
}

export type Egress = 'all' | readonly Opening[];

/** The name by which sandboxed code reaches what is opened of the machine's loopback. */
export const machineName = 'host.tenantry.internal';

export const privateRanges = [
  ...['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16'],
  // Carrier-grade NAT, and the range for benchmarks. VPNs and proxies use both as private ones.
  ...['100.64.0.0/10', '198.18.0.0/15'],
  // Link-local, where most clouds keep their metadata, and Azure's own address for it.
  ...['169.254.0.0/16', '168.63.129.16/32'],
];

export const isOnLoopback = ({ range }: Opening): boolean => range.startsWith('127.');

/** Reads `10.0.0.5`, `10.0.0.0/8` or `localhost`, each perhaps with a port. */
export function parseOpening(text: string): Opening | undefined {
  const [, host = '', bits, port] = /^([^/:]+)(?:\/(\d{1,2}))?(?::(\d{1,5}))?$/.exec(text) ?? [];
  const address = ['localhost', machineName].includes(host.toLowerCase()) ? '127.0.0.1' : host;
  const isValid =
    isIPv4(address) && Number(bits ?? 0) <= 32 && Number(port ?? 1) >= 1 && Number(port ?? 1) < 2 ** 16;
  return isValid
    ? { range: `${address}/${Number(bits ?? 32)}`, port: port ? Number(port) : undefined }
    : undefined;
}
