// Who made a request, and at which host and scheme. Every port settles that as a request arrives, and writes it
// into the request's own headers. So whatever reads them later, a function included, can believe them.
import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { BlockList, isIP, isIPv6, type Socket } from 'node:net';

/** CGI-style runtimes read `X_Real_IP` and `X.Real.IP` as `X-Real-IP`. */
const claim = /^(?:(?:x[-_.])?forwarded(?:[-_.]|$)|(?:x[-_.]|true[-_.])?(?:real|client)[-_.]ip$)/;

/** Whether a header, whose name is in lower case, is one by which a proxy tells of its caller. */
export const tellsOfCaller = (name: string): boolean => claim.test(name);

/** The headers that every request has once it is settled, unless it names no host. */
export function forwardingOf(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  return {
    forwarded: headers.forwarded,
    'x-forwarded-for': headers['x-forwarded-for'],
    'x-forwarded-host': headers['x-forwarded-host'],
    'x-forwarded-proto': headers['x-forwarded-proto'],
    'x-real-ip': headers['x-real-ip'],
  };
}

interface Peer {
  readonly address: string;
  readonly isListed: boolean;
}

interface Provenance {
  /** The caller's first, then those of the trusted proxies. */
  readonly addresses: readonly [string, ...string[]];
  readonly host: string | undefined;
  readonly proto: string;
}

/** The proxies whose word on a caller is believed. */
export class TrustedProxies {
  readonly #blocks = new BlockList();
  readonly #isTenants: (address: string) => boolean;
  /** A look-up in the list costs more than all the rest, so it is made once for each connection. */
  readonly #peers = new WeakMap<Socket, Peer>();

  /** Each is an address or a CIDR block. In a cluster, a proxy's block usually has tenants' pods in it too. */
  constructor(proxies: readonly string[], isTenants: (address: string) => boolean) {
    this.#isTenants = isTenants;
    for (const proxy of proxies) {
      const [address = '', bits] = proxy.split('/');
      if (bits === undefined) this.#blocks.addAddress(address, familyOf(address));
      else this.#blocks.addSubnet(address, Number(bits), familyOf(address));
    }
  }

  /** Replaces what the request claims about its caller with what is known. Call it once for a request. */
  settle({ headers, socket }: Pick<IncomingMessage, 'headers' | 'socket'>): void {
    const { address, isListed } = this.#peerOf(socket);
    const isTrusted = isListed && !this.#isTenants(address);
    const { addresses, host, proto } = isTrusted
      ? this.#asTold(headers, address)
      : { addresses: [address] as const, host: headers.host, proto: 'http' };
    // A proxy replaces only the usual spelling, so any other is its caller's.
    for (const name in headers)
      if (tellsOfCaller(name) && !(isTrusted && /^x-forwarded-[a-z-]+$/.test(name))) delete headers[name];
    const [caller] = addresses;
    headers['x-forwarded-for'] = addresses.join(', ');
    headers['x-forwarded-proto'] = proto;
    headers['x-real-ip'] = caller;
    const node = caller.includes(':') ? `"[${caller}]"` : caller;
    headers.forwarded = `for=${node};${host ? `host=${tokenOrQuoted(host)};` : ''}proto=${proto}`;
    if (host) headers['x-forwarded-host'] = host;
  }

  /** Each proxy adds to the end of a list, so it is read backwards, and only as far as its writers are trusted. */
  #asTold(headers: IncomingHttpHeaders, peer: string): Provenance {
    const told = (key: string): string[] =>
      headers['x-forwarded-for'] === undefined && headers.forwarded !== undefined
        ? valuesInForwarded(headers.forwarded, key)
        : String(headers[`x-forwarded-${key}`] ?? '').split(',');
    const addresses: [string, ...string[]] = [peer];
    for (const entry of told('for').reverse()) {
      const address = addressIn(entry.trim());
      if (!isIP(address)) break;
      addresses.unshift(address);
      if (!this.#has(address) || this.#isTenants(address)) break;
    }
    const proxies = Math.max(1, addresses.length - 1);
    const byFirstProxy = (key: string): string | undefined => told(key).slice(-proxies)[0]?.trim();
    // Some proxies name a WebSocket's scheme.
    const proto = /^(https|wss)$/i.test(byFirstProxy('proto') ?? '') ? 'https' : 'http';
    return { addresses, host: byFirstProxy('host') || headers.host, proto };
  }

  #peerOf(socket: Socket): Peer {
    let peer = this.#peers.get(socket);
    if (!peer) {
      const address = addressIn(socket.remoteAddress ?? 'unknown');
      peer = { address, isListed: this.#has(address) };
      this.#peers.set(socket, peer);
    }
    return peer;
  }

  #has(address: string): boolean {
    return this.#blocks.check(address, familyOf(address));
  }
}

const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIPv6(address) ? 'ipv6' : 'ipv4');

/** Without brackets or a port. A port that listens on both families sees an IPv4 peer as `::ffff:192.0.2.1`. */
function addressIn(node: string): string {
  const [, bracketed, beforePort] = /^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/.exec(node) ?? [];
  return (bracketed ?? beforePort ?? node).replace(/^::ffff:(?=\d+\.)/i, '');
}

/** One parameter of each element of RFC 7239's header. Quotes are not heeded, or a caller's could swallow a proxy's. */
function valuesInForwarded(header: string, key: string): string[] {
  const parameter = new RegExp(`(?:^|;)\\s*${key}="?([^";]*)`, 'i');
  return header.split(',').map((element) => parameter.exec(element)?.[1] ?? '');
}

const tokenOrQuoted = (text: string): string =>
  /^[\w.-]+$/.test(text) ? text : `"${text.replace(/["\\]/g, '\\$&')}"`;
