// Judges connections by a NetworkPolicy, as Kubernetes specifies it. The test cluster enforces none.
import { BlockList, isIPv6 } from 'node:net';
import type { NetworkPolicy, StringMap } from '../../src/cluster/objects.ts';

/** The other end, once a Service's address has been translated. */
export interface Peer {
  readonly address: string;
  readonly pod?: { namespace: string; labels?: StringMap };
  readonly isNode?: boolean;
}

export interface Flow extends Peer {
  /** A name stands for a container's port of that name. */
  readonly port: number | string;
  readonly protocol?: 'TCP' | 'UDP';
}

/** Cilium counts neither pods nor nodes as part of an address block. kube-router lets the longest prefix decide. */
export type Plugin = 'calico' | 'cilium' | 'kube-router';

export function allows(
  { metadata, spec }: Pick<NetworkPolicy, 'spec'> & { metadata: { namespace: string } },
  direction: 'Ingress' | 'Egress',
  { address, pod, isNode, port, protocol = 'TCP' }: Flow,
  plugin: Plugin = 'calico',
): boolean {
  if (!spec.policyTypes.includes(direction)) return true;
  const isPeer = ({ ipBlock, namespaceSelector, podSelector }): boolean => {
    // It puts two longer prefixes in the place of `::/0`, and this one outranks an exception of `fc00::/7`.
    if (plugin === 'kube-router' && ipBlock?.cidr === '::/0' && within(['fd00::/8'], address)) return true;
    if (ipBlock) {
      const isCounted = plugin !== 'cilium' || !(pod || isNode);
      return isCounted && within([ipBlock.cidr], address) && !within(ipBlock.except ?? [], address);
    }
    if (!pod || !selects(podSelector, pod.labels)) return false;
    return namespaceSelector
      ? selects(namespaceSelector, { 'kubernetes.io/metadata.name': pod.namespace })
      : pod.namespace === metadata.namespace;
  };
  const isPort = (each): boolean => each.port === port && each.protocol === protocol;
  const anyOrNone = (list, test): boolean => !list?.length || list.some(test);
  return ((direction === 'Egress' ? spec.egress : spec.ingress) ?? []).some(
    ({ to, from, ports }) => anyOrNone(to ?? from, isPeer) && anyOrNone(ports, isPort),
  );
}

/** The names of the flows that may leave. */
export function leaving(policy, flows: Record<string, Flow>, plugin?: Plugin): string[] {
  return Object.keys(flows).filter((name) => allows(policy, 'Egress', flows[name], plugin));
}

function selects(selector: { matchLabels?: StringMap } | undefined, labels: StringMap = {}): boolean {
  return Object.entries(selector?.matchLabels ?? {}).every(([key, value]) => labels[key] === value);
}

function within(cidrs: string[], address: string): boolean {
  const family = isIPv6(address) ? 'ipv6' : 'ipv4';
  const list = new BlockList();
  for (const [network, bits] of cidrs.map((cidr) => cidr.split('/')))
    if (isIPv6(network) === isIPv6(address)) list.addSubnet(network, Number(bits), family);
  return list.check(address, family);
}
