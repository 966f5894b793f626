// The flows are only judged. Nothing is sent to any of these addresses.
import { describe, expect, test } from 'vitest';
import { allows, type Flow, leaving } from '../../../test/support/flows.ts';
import { podNetworkSettingsOf } from '../../server/exposure.ts';
import { readConfig } from '../../settings/index.ts';
import { type Needs, networkPolicy } from './network-policies.ts';

const apiServerOn = (port: number) => ({ apiServer: [{ range: '10.0.0.2/32', port }], apiServerPort: port });

function policyWith(variables: Record<string, string> = {}, needs: Partial<Needs> = {}) {
  const config = readConfig({
    TENANTRY_BACKEND: 'kubernetes',
    TENANTRY_GATEWAY_SELECTOR: 'app=gateway',
    ...variables,
  });
  const rules = podNetworkSettingsOf(config, () => '');
  const usual = { ...apiServerOn(6443), archives: [], registries: [], fissionStorage: false };
  return networkPolicy('acme', 'functions', rules, { ...usual, ...needs });
}

const at = (address: string, port = 80, protocol?: 'UDP'): Flow => ({ address, port, protocol });
const onNode = (address: string, port: number, protocol?: 'UDP'): Flow => ({
  ...at(address, port, protocol),
  isNode: true,
});
const inPod = (namespace: string, port: number, labels = {}): Flow => ({
  address: '10.244.1.7',
  port,
  pod: { namespace, labels },
});
const gateway = (port: number) => inPod('tenantry', port, { app: 'gateway' });

const open = {
  CoreDNS: { ...inPod('kube-system', 53), protocol: 'UDP' },
  'CoreDNS over TCP': inPod('kube-system', 53),
  "OpenShift's DNS": { ...inPod('openshift-dns', 5353), protocol: 'UDP' },
  'NodeLocal DNSCache': onNode('169.254.20.10', 53, 'UDP'),
  "GKE's Cloud DNS": at('169.254.169.254', 53, 'UDP'),
  'a resolver over IPv6': at('fd00:ec2::253', 53, 'UDP'),
  "the gateway's API": gateway(4000),
  "the gateway's router": gateway(8888),
  'the API server on a node': onNode('10.0.0.2', 6443),
  'a database of its own': inPod('acme', 5432),
  'a public address': at('203.0.113.9', 443),
  'a public address over UDP': at('203.0.113.9', 123, 'UDP'),
  'a public IPv6 address': at('2001:db8::9', 443),
  'a public address through NAT64': at('64:ff9b::203.0.113.9', 443),
} satisfies Record<string, Flow>;

const closed = {
  "the gateway's metrics": gateway(9090),
  'a database beside the gateway': inPod('tenantry', 5432),
  "another pod on the gateway's port": inPod('tenantry', 4000),
  "a pod elsewhere with the gateway's labels": inPod('other', 4000, { app: 'gateway' }),
  "another tenant's function": inPod('other', 8888),
  'a database in another namespace': inPod('data', 5432),
  'a pod in class E': { ...inPod('data', 5432), address: '240.1.0.7' },
  'a pod over IPv6': { ...inPod('data', 5432), address: 'fd00:10:244::7' },
  "Fission's storage": inPod('fission', 8000, { application: 'fission-storage', svc: 'storagesvc' }),
  'the kubelet beside the API server': onNode('10.0.0.2', 10250),
  'private HTTPS': at('10.1.0.9', 443),
  'a private database': at('172.16.0.5', 5432),
  'a private database over UDP': at('172.16.0.5', 5432, 'UDP'),
  'its other port': at('172.16.0.5', 22),
  'a home network': at('192.168.1.1'),
  'a private IPv6 database': at('fd12::5', 5432),
  'a link-local IPv6 address': at('fe80::1'),
  "most clouds' metadata": at('169.254.169.254'),
  "Azure's metadata": at('168.63.129.16'),
  "Alibaba's metadata": at('100.100.100.200'),
  "Oracle's metadata": at('192.0.0.192'),
  "AWS's metadata over IPv6": at('fd00:ec2::254'),
  "Google's metadata over IPv6": at('fd20:ce::254'),
  'metadata through NAT64': at('64:ff9b::169.254.169.254'),
  'a private address through NAT64': at('64:ff9b::172.31.255.1'),
  "a site's own NAT64": at('64:ff9b:1::10.0.0.5'),
} satisfies Record<string, Flow>;

describe.each(['calico', 'cilium', 'kube-router'] as const)('as %s matches peers', (plugin) => {
  const openedBy = (...given: Parameters<typeof policyWith>) => leaving(policyWith(...given), closed, plugin);

  test('pods reach DNS, the gateway, the API server, their namespace and public addresses, and no more', () => {
    expect(leaving(policyWith(), { ...open, ...closed }, plugin)).toEqual(Object.keys(open));
  });

  test('the operator opens addresses, ports and namespaces', () => {
    expect(openedBy({ TENANTRY_EGRESS_ALLOW: '10.1.0.0/16, 172.16.0.5:5432, [fd12::/64]:5432' })).toEqual([
      'private HTTPS',
      'a private database',
      'a private database over UDP',
      'a private IPv6 database',
    ]);
    expect(openedBy({ TENANTRY_EGRESS_NAMESPACES: 'data' })).toEqual([
      'a database in another namespace',
      'a pod in class E',
      'a pod over IPv6',
    ]);
    expect(openedBy({ TENANTRY_EGRESS_ALLOW: 'all' })).toEqual(Object.keys(closed));
  });

  test("a hosted API server on the port of HTTPS is reached, and opens no other's", () => {
    const flows = { hosted: at('10.0.0.2', 443), ...closed };
    expect(leaving(policyWith({}, apiServerOn(443)), flows, plugin)).toEqual(['hosted']);
  });

  test("a gateway that cannot be recognised is reached on its ports in Tenantry's namespace", () => {
    const policy = policyWith({ TENANTRY_GATEWAY_SELECTOR: '' });
    expect(leaving(policy, { ...open, ...closed }, plugin)).toEqual([
      ...Object.keys(open),
      "another pod on the gateway's port",
    ]);
  });

  test('ports that the system picks do not open every port of the gateway', () => {
    expect(openedBy({ TENANTRY_PORT: '0', TENANTRY_ROUTER_PORT: '0' })).toEqual([]);
  });
});

test('only the gateway reaches the pods, even where all egress is open, unless it cannot be recognised', () => {
  const callers = [gateway(8888), at('10.9.0.1', 8888), inPod('acme', 8888), inPod('data', 8888)];
  const admitted = (variables: Record<string, string>) =>
    callers.map((caller) => allows(policyWith(variables), 'Ingress', caller));
  expect(admitted({ TENANTRY_EGRESS_ALLOW: 'all' })).toEqual([true, false, false, false]);
  expect(admitted({ TENANTRY_GATEWAY_CIDR: '10.9.0.0/24' })).toEqual([true, true, false, false]);
  expect(admitted({ TENANTRY_GATEWAY_SELECTOR: '' })).toEqual([true, true, true, true]);
});
