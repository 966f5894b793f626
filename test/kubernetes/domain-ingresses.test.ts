import { expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { uniqueName } from '../support/backend.ts';
import { clusterFile } from '../support/cluster/control.ts';
import { addDomain, annotateDomains } from '../support/domains.ts';
import { trigger } from '../support/fission.ts';
import { openProxy } from '../support/proxied-server.ts';
import { sharedServer } from '../support/server.ts';

const issuer = 'cert-manager.io/cluster-issuer';
const server = sharedServer({
  settings: {
    TENANTRY_INGRESS_SERVICE: 'router',
    TENANTRY_DOMAIN_INGRESS_CLASS: 'edge',
    TENANTRY_DOMAIN_INGRESS_ANNOTATIONS: JSON.stringify({ [issuer]: 'letsencrypt' }),
  },
});
const newTenant = async () => (await server.admin.onboard(uniqueName('site'))).name;
const ingressesOf = async (tenant: string) =>
  (
    await server.cluster.list(kinds.ingress, {
      namespace: 'tenantry',
      labels: { 'tenantry.io/tenant': tenant },
    })
  ).items;
const hostsOf = async (tenant: string) => (await ingressesOf(tenant)).map(({ spec }) => spec.rules[0].host);

test("a domain's Ingress has the operator's settings, follows them, and goes with the tenant", async () => {
  const name = await newTenant();
  const host = `${name}.example`;
  expect((await addDomain(server, name, host)).url).toBe(`https://${host}`);
  const paths = [
    { path: '/', pathType: 'Prefix', backend: { service: { name: 'router', port: { number: 80 } } } },
  ];
  await expect
    .poll(() => ingressesOf(name))
    .toMatchObject([
      {
        metadata: { annotations: { [issuer]: 'letsencrypt' } },
        spec: {
          ingressClassName: 'edge',
          rules: [{ host, http: { paths } }],
          tls: [{ hosts: [host], secretName: `domain.${host}.tls` }],
        },
      },
    ]);

  const [{ metadata }] = await ingressesOf(name);
  const edit = { metadata: { annotations: { 'controller.test/seen': 'yes' } }, spec: { tls: null } };
  await server.cluster.patch(kinds.ingress, metadata, edit);
  await expect.poll(() => ingressesOf(name)).toMatchObject([{ ...edit, spec: { tls: [{ hosts: [host] }] } }]);

  await server.restart({ TENANTRY_DOMAIN_TLS: 'false', TENANTRY_DOMAIN_INGRESS_ANNOTATIONS: '{}' });
  await expect.poll(async () => (await ingressesOf(name))[0].spec.tls).toBeUndefined();
  expect((await ingressesOf(name))[0].metadata.annotations).not.toHaveProperty([issuer]);
  await server.restart({ TENANTRY_DOMAIN_TLS: 'true' });

  await server.admin.retire(name);
  await expect.poll(() => ingressesOf(name)).toEqual([]);
});

test('only the owner of a name has an Ingress for it, even of the longest name', async () => {
  const [owner, rival] = [await newTenant(), await newTenant()];
  const host = `${`${'a'.repeat(61)}.`.repeat(4)}tests`;
  const asking = { createingress: true, ingressconfig: { host, path: '/' } };
  await server.cluster.create(kinds.httpTrigger, trigger(rival, 'claim', asking));
  await expect.poll(() => hostsOf(rival)).toEqual([host]);

  await addDomain(server, owner, host);
  await annotateDomains(server, rival, [{ host }]);
  await expect.poll(async () => [await hostsOf(owner), await hostsOf(rival)]).toEqual([[host], []]);

  await server.admin.change(op.RemoveDomainDocument, { host });
  await expect.poll(async () => [await hostsOf(owner), await hostsOf(rival)]).toEqual([[], [host, host]]);
  await server.admin.retire(rival);
  await expect.poll(() => hostsOf(rival)).toEqual([]);
});

test('a refused Ingress shows on its tenant and its domain until it is taken, and only admins see why', async () => {
  const proxy = await openProxy();
  await server.restart({ KUBECONFIG: proxy.kubeconfig });
  const name = await newTenant();
  const [host, tenant] = [`${name}.example`, await server.admin.withNewToken(name)];
  const seenBy = async (api) => {
    const { warnings, domains } = await api.send(
      `{ namespace(name: "${name}") { warnings domains { problem } } }`,
    );
    return [...warnings.filter((text) => text.includes('Ingress')), domains[0].problem];
  };
  const isCreate = ({ method, path }) => method === 'POST' && path.endsWith('/ingresses');
  const lift = proxy.fail(isCreate, { status: 400, message: 'already defined in ingress secret-plans' });
  await addDomain(server, name, host);
  const warning = `The cluster has refused the Ingress of the domain "${host}".`;
  await expect.poll(() => seenBy(server.admin)).toEqual([warning, expect.stringContaining('secret-plans')]);
  expect(await seenBy(tenant)).toEqual([warning, 'The cluster has refused its Ingress.']);

  lift();
  await expect.poll(() => seenBy(server.admin)).toEqual([null]);
  expect(await hostsOf(name)).toEqual([host]);

  const asking = { createingress: true, ingressconfig: { host: 'Not a host', path: '/' } };
  await server.cluster.create(kinds.httpTrigger, trigger(name, 'odd', asking));
  await expect
    .poll(() => seenBy(tenant))
    .toEqual(['The cluster has refused the Ingress of the route "odd".', null]);
  await server.restart({ KUBECONFIG: clusterFile('kubeconfig') });
});
