// Who may reach a tenant's pods, and what they may reach. Pure: `pod-network.ts` finds the addresses.
//
// Most network plugins judge a connection to a Service by the pod and port behind it, and some by the Service's
// own address. Cilium counts neither pods nor nodes as part of any address block.
import type { Draft, NetworkPolicy, StringMap } from '../../cluster/objects.ts';
import { type Egress, type Opening, publicBlocks } from '../../workloads/egress.ts';
import { meta } from './blueprint.ts';

/** How a NetworkPolicy recognises the gateway: by its pods, by its addresses, or both. */
export interface GatewayPeers {
  readonly namespace: string;
  readonly podLabels: StringMap | undefined;
  readonly cidrs: readonly string[];
}

/** What the operator has said. */
export interface NetworkRules {
  readonly gateway: GatewayPeers;
  /** Those of the API and the router. */
  readonly gatewayPorts: readonly number[];
  readonly allowed: Egress;
  readonly namespaces: readonly string[];
}

/** One TCP port of an address range, or of the pods behind a Service. */
export type Destination =
  | { readonly range: string; readonly port: number }
  | { readonly namespace: string; readonly podLabels: StringMap; readonly port: number | string };

/** What pods need in order to get their code and to build it. */
export interface Needs {
  readonly apiServer: readonly Destination[];
  /** The port behind the API server's Service. */
  readonly apiServerPort: number | undefined;
  readonly archives: readonly Destination[];
  readonly registries: readonly Destination[];
  readonly fissionStorage: boolean;
}

export const policyNames = { functions: 'tenantry-functions', builders: 'tenantry-builders' } as const;
export type Pods = keyof typeof policyNames;

/** Function pods and builder pods share no label, and a selector has no "or", so each has a policy. */
const podSelectors: Record<Pods, object> = {
  functions: {
    matchExpressions: [
      { key: 'executorType', operator: 'In', values: ['poolmgr', 'newdeploy', 'container'] },
    ],
  },
  builders: { matchLabels: { owner: 'buildermgr' } },
};

const tcp = (port: number | string) => ({ protocol: 'TCP', port });
const tcpAndUdp = (port: number) => [tcp(port), { protocol: 'UDP', port }];
const block = (cidr: string) => ({ ipBlock: { cidr } });
const podsIn = (namespace: string, matchLabels?: StringMap) => ({
  namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': namespace } },
  ...(matchLabels && { podSelector: { matchLabels } }),
});

const dns = [
  // The resolver may be a pod, a node, a link-local address or the cloud's own.
  { ports: tcpAndUdp(53) },
  { to: [podsIn('openshift-dns')], ports: tcpAndUdp(5353) },
];
const publicAddresses = { to: publicBlocks.map((ipBlock) => ({ ipBlock })) };
const fissionStorage = {
  to: [
    {
      namespaceSelector: {},
      podSelector: { matchLabels: { application: 'fission-storage', svc: 'storagesvc' } },
    },
  ],
  ports: [tcp(8000)],
};

/** Too much else listens on these to open them at every address. */
const webPorts = [443, 8443];

export function networkPolicy(
  namespace: string,
  pods: Pods,
  rules: NetworkRules,
  needs: Needs,
): Draft<NetworkPolicy> {
  const from = peersOf(rules.gateway);
  // To admit nobody would shut out a gateway that we cannot recognise.
  const ingress = from.length > 0 && { policyTypes: ['Ingress', 'Egress'], ingress: [{ from }] };
  return {
    metadata: meta(namespace, policyNames[pods]),
    spec: {
      podSelector: podSelectors[pods],
      policyTypes: ['Egress'],
      ...ingress,
      egress: egressOf(pods, rules, needs),
    },
  };
}

/** A rule with no peers matches every address, and one with no ports every port. */
function egressOf(pods: Pods, rules: NetworkRules, needs: Needs): object[] {
  const { gateway, gatewayPorts, allowed, namespaces } = rules;
  if (allowed === 'all') return [{}];
  const { apiServer, apiServerPort, archives, registries } = needs;
  const gatewayPeers = peersOf(gateway);
  const toGateway = {
    to: gatewayPeers.length > 0 ? gatewayPeers : [podsIn(gateway.namespace)],
    ports: gatewayPorts.map(tcp),
  };
  return [
    ...dns,
    publicAddresses,
    { to: [{ podSelector: {} }, ...namespaces.map((name) => podsIn(name))] },
    ...(gatewayPorts.length > 0 ? [toGateway] : []),
    ...[...apiServer, ...archives, ...(pods === 'builders' ? registries : [])].map(toDestination),
    // Under Cilium, only such a rule reaches an API server that runs on a node.
    ...(apiServerPort && !webPorts.includes(apiServerPort) ? [{ ports: [tcp(apiServerPort)] }] : []),
    ...(needs.fissionStorage ? [fissionStorage] : []),
    ...allowed.map(toOpening),
  ];
}

function peersOf({ namespace, podLabels, cidrs }: GatewayPeers): object[] {
  return [...(podLabels ? [podsIn(namespace, podLabels)] : []), ...cidrs.map(block)];
}

function toDestination(where: Destination): object {
  const peer = 'range' in where ? block(where.range) : podsIn(where.namespace, where.podLabels);
  return { to: [peer], ports: [tcp(where.port)] };
}

function toOpening({ range, port }: Opening): object {
  return { to: [block(range)], ...(port && { ports: tcpAndUdp(port) }) };
}
