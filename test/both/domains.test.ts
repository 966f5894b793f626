// Who has a name, as the API and kubectl change that.
import { expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import { labels } from '../../src/cluster/markers.ts';
import * as op from '../generated/operations.ts';
import { uniqueName } from '../support/backend.ts';
import { addDomain, annotateDomains, ownerOf } from '../support/domains.ts';
import { sharedServer } from '../support/server.ts';

const server = sharedServer();
const newTenant = async () => (await server.admin.onboard(uniqueName('site'))).name;
const newHost = () => `${uniqueName('host')}.example`;
const warningsOf = async (name: string) =>
  (await server.admin.send(`{ namespace(name: "${name}") { warnings } }`)).warnings.join('\n');
const setLabel = (name: string, value: string | null) =>
  server.cluster.patch(kinds.namespace, { name }, { metadata: { labels: { [labels.managed]: value } } });
const annotationsOf = async (name: string) =>
  (await server.cluster.get(kinds.namespace, { name })).metadata.annotations;

test('of tenants that ask for a name at once, one gets it', async () => {
  const [host, tenants] = [newHost(), await Promise.all([newTenant(), newTenant(), newTenant()])];
  const answers = await Promise.all(
    tenants.map((namespace) => server.admin.refusals(op.AddDomainDocument, { namespace, host })),
  );
  const winner = await ownerOf(server, host);
  const refused = [{ code: 'ALREADY_EXISTS', message: expect.stringContaining(winner) }];
  expect(answers).toMatchObject(tenants.map((tenant) => (tenant === winner ? [] : refused)));
});

test('an annotation gets a name only while it is free, also after a restart', async () => {
  const [host, older, owner] = [newHost(), await newTenant(), await newTenant()];
  await annotateDomains(server, owner, [{ host: `${host.toUpperCase()}.` }]);
  await expect.poll(() => ownerOf(server, host)).toBe(owner);

  // As when a manifest is copied, with the grant in it.
  const annotations = Object.fromEntries(
    Object.entries(await annotationsOf(owner)).filter(([key]) => key.endsWith('domains')),
  );
  await server.cluster.patch(kinds.namespace, { name: older }, { metadata: { annotations } });
  await expect.poll(() => warningsOf(older)).toContain('another tenant has it');
  expect(await warningsOf(older)).not.toContain(owner);
  await server.restart();
  expect(await ownerOf(server, host)).toBe(owner);

  await annotateDomains(server, owner, null);
  await expect.poll(() => ownerOf(server, host)).toBe(older);
  await expect.poll(() => warningsOf(older)).not.toContain('another tenant');
});

test.each<[string, (name: string) => Promise<unknown>]>([
  ['a detachment', (name) => server.admin.retire(name)],
  ['the loss of its label', (name) => setLabel(name, null)],
])('%s frees a name, and the tenant comes back without it', async (_, retire) => {
  const [host, name] = [newHost(), await newTenant()];
  await addDomain(server, name, host);
  await retire(name);
  await expect.poll(() => server.admin.send(op.DomainDocument, { host })).toBeNull();
  await expect.poll(async () => Object.keys(await annotationsOf(name)).join()).not.toContain('domains');
  await setLabel(name, 'true');
  await expect.poll(async () => (await server.admin.tenant(name)).phase).toBe('ACTIVE');
  await addDomain(server, await newTenant(), host);
});

test('the deletion of its namespace frees a name', async () => {
  const [host, name] = [newHost(), await newTenant()];
  await addDomain(server, name, host);
  await server.cluster.delete(kinds.namespace, { name });
  await expect.poll(() => server.admin.send(op.DomainDocument, { host })).toBeNull();
  await addDomain(server, await newTenant(), host);
});
