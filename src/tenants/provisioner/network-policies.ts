import type { Draft, NetworkPolicy, StringMap } from '../../cluster/objects.ts';
import { meta } from './blueprint.ts';

/** How a NetworkPolicy recognises the gateway: by its pods, by its addresses, or both. */
export interface GatewayPeers {
  readonly namespace: string;
  readonly podLabels: StringMap | undefined;
  readonly cidrs: readonly string[];
}

export const policyNames = { functions: 'tenantry-functions', builders: 'tenantry-builders' } as const;
/** Function pods and builder pods share no label, and a selector has no "or", so each has a policy. */
export function networkPolicy(
  namespace: string,
  pods: keyof typeof policyNames,
  gateway: GatewayPeers,
): Draft<NetworkPolicy> {
  const gatewayPods = gateway.podLabels && {
    namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': gateway.namespace } },
    podSelector: { matchLabels: gateway.podLabels },
  };
  const podSelector =
    pods === 'functions'
      ? {
          matchExpressions: [
            { key: 'executorType', operator: 'In', values: ['poolmgr', 'newdeploy', 'container'] },
          ],
        }
      : { matchLabels: { owner: 'buildermgr' } };
  const anywhereButLinkLocal = [
    { ipBlock: { cidr: '0.0.0.0/0', except: ['169.254.0.0/16'] } },
    { ipBlock: { cidr: '::/0', except: ['fe80::/10'] } },
    // Some network plugins do not count pods as part of an address block.
    { namespaceSelector: {} },
  ];
  return {
    metadata: meta(namespace, policyNames[pods]),
    spec: {
      podSelector,
      policyTypes: ['Ingress', 'Egress'],
      ingress: [
        {
          from: [
            ...(gatewayPods ? [gatewayPods] : []),
            ...gateway.cidrs.map((cidr) => ({ ipBlock: { cidr } })),
          ],
        },
      ],
      egress: [{ to: anywhereButLinkLocal }],
    },
  };
}
