// Managing custom domains: bad input, the audit log, exports and the command line.
import { expect, test } from 'vitest';
import { maxDomains } from '../../src/tenants/domain-claims.ts';
import * as op from '../generated/operations.ts';
import { answering } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { failure } from '../support/cli.ts';
import { addDomain, annotateDomains, ownerOf, visit } from '../support/domains.ts';
import { exchange } from '../support/exchange.ts';
import { sharedServer } from '../support/server.ts';
import { cliOf, newPath } from '../support/transfer.ts';

const server = sharedServer({
  settings: {
    TENANTRY_ROUTER_URL: 'https://fn.platform.test',
    TENANTRY_ALLOWED_HOSTS: 'console.platform.test',
    TENANTRY_TENANT_DOMAIN: 'apps.test',
    TENANTRY_TRUSTED_PROXIES: '127.0.0.1',
  },
});
const newTenant = async () => (await server.admin.onboard(uniqueName('site'))).name;
const refusalsOf = (namespace: string, host: string, functionName?: string) =>
  server.admin.refusals(op.AddDomainDocument, { namespace, host, functionName });
const recordOf = (name: string) =>
  server.admin.send(`{ namespace(name: "${name}") { phase warnings domains { host functionName } } }`);

test('a name is the same in every spelling, and adding it again changes only what it serves', async () => {
  const namespace = await newTenant();
  await server.admin.deploy({ namespace, name: 'shop', code: answering('"books"') });
  const added = await addDomain(server, namespace, 'https://Bücher.Example./');
  expect(added).toMatchObject({ host: 'xn--bcher-kva.example', url: 'https://xn--bcher-kva.example' });
  expect(await addDomain(server, namespace, 'BÜCHER.example', 'shop')).toEqual({
    ...added,
    functionName: 'shop',
  });
  expect((await visit(server, added.host)).body).toBe('books');
  expect(await server.admin.send(`{ node(id: "${added.id}") { ... on Domain { host } } }`)).toEqual({
    host: added.host,
  });

  const removal = { host: 'bücher.example.' };
  expect((await server.admin.change(op.RemoveDomainDocument, removal)).deletedHost).toBe(added.host);
  expect((await visit(server, added.host, '/shop')).status).toBe(404);
  expect(await server.admin.refusals(op.RemoveDomainDocument, removal)).toMatchObject([
    { code: 'NOT_FOUND' },
  ]);
});

test.each([
  ['FN.platform.test.', 'CONFLICT', "the server's own names"],
  ['console.platform.test', 'CONFLICT', "the server's own names"],
  ['apps.test', 'CONFLICT', "tenants' own hosts"],
  ['free.apps.test', 'CONFLICT', "tenants' own hosts"],
  ['tenantry.tenantry.svc.cluster.local', 'CONFLICT', 'a Service'],
  ['https://shop.example/cart', 'INVALID', 'has a path'],
])('%s is refused, and ignored with a warning in an annotation', async (host, code, cause) => {
  const name = await newTenant();
  expect(await refusalsOf(name, host)).toEqual([
    { code, field: ['input', 'host'], message: expect.stringContaining(cause) },
  ]);
  await annotateDomains(server, name, [{ host }, { host: `${name}.example` }]);
  await expect
    .poll(() => recordOf(name))
    .toMatchObject({
      phase: 'ACTIVE',
      warnings: [expect.stringContaining(cause)],
      domains: [{ host: `${name}.example` }],
    });
});

test('the name by which a request reached the API is refused, though no setting has it', async () => {
  const input = { namespace: await newTenant(), host: 'admin.example' };
  const { body } = await exchange(
    `${server.admin.url}/graphql`,
    {
      method: 'POST',
      headers: {
        ...server.admin.headers,
        'content-type': 'application/json',
        'x-forwarded-host': input.host,
      },
    },
    JSON.stringify({ query: String(op.AddDomainDocument), variables: { input } }),
  );
  expect(body).toContain('the name by which this request reached the API');
});

test('an unknown tenant or function is refused, and so is removing a name from one that lacks it', async () => {
  const [name, other] = [await newTenant(), await newTenant()];
  const host = `${name}.example`;
  expect(await refusalsOf('nobody', host)).toMatchObject([
    { code: 'NOT_FOUND', field: ['input', 'namespace'] },
  ]);
  expect(await refusalsOf(name, host, 'typo')).toMatchObject([
    { code: 'NOT_FOUND', field: ['input', 'functionName'] },
  ]);
  await addDomain(server, name, host);
  expect(await server.admin.refusals(op.RemoveDomainDocument, { namespace: other, host })).toMatchObject([
    { code: 'NOT_FOUND' },
  ]);
  expect(await ownerOf(server, host)).toBe(name);
});

test('a broken annotation takes no domain away', async () => {
  const name = await newTenant();
  await addDomain(server, name, `${name}.example`);
  await annotateDomains(server, name, 'shop.example');
  await expect
    .poll(() => recordOf(name))
    .toMatchObject({
      warnings: [expect.stringContaining('is not a list such as')],
      domains: [{ host: `${name}.example` }],
    });
});

test('a tenant has a limited number of domains, which are listed in pages', async () => {
  const name = await newTenant();
  const hosts = Array.from({ length: maxDomains + 1 }, (_, index) => `${100 + index}.${name}.example`);
  await annotateDomains(
    server,
    name,
    hosts.map((host) => ({ host })),
  );
  await expect.poll(async () => (await recordOf(name)).domains.length).toBe(maxDomains);
  expect((await recordOf(name)).warnings).toEqual([expect.stringContaining(`no more than ${maxDomains}`)]);
  expect(await refusalsOf(name, 'more.example')).toMatchObject([{ code: 'QUOTA_EXCEEDED' }]);
  expect(await refusalsOf(name, hosts[0])).toEqual([]);

  const tenant = await server.admin.withNewToken(name);
  const first = await tenant.send(op.DomainsDocument, { first: 30 });
  const second = await tenant.send(op.DomainsDocument, { first: 30, after: first.pageInfo.endCursor });
  expect([...first.nodes, ...second.nodes].map(({ host }) => host)).toEqual(hosts.slice(0, maxDomains));
});

test('a purge frees a name', async () => {
  const name = await newTenant();
  await addDomain(server, name, `${name}.example`);
  await server.admin.retire(name, 'PURGE');
  await addDomain(server, await newTenant(), `${name}.example`);
});

test("the tenant's audit log has each change, and nothing else of a pasted URL", async () => {
  const name = await newTenant();
  const host = `${name}.example`;
  await refusalsOf(name, `https://ann:hunter2@${host}`);
  await addDomain(server, name, `https://${host}/`);
  await server.admin.change(op.RemoveDomainDocument, { host });
  const tenant = await server.admin.withNewToken(name);
  const { nodes } = await tenant.send(
    '{ auditLog { nodes { action target outcome changes { field value } } } }',
  );
  expect(nodes.filter(({ action }) => action.endsWith('Domain'))).toMatchObject([
    { action: 'removeDomain', target: host, outcome: 'OK' },
    { action: 'addDomain', target: host, outcome: 'OK' },
    { action: 'addDomain', target: null, outcome: 'INVALID' },
  ]);
  expect(JSON.stringify([nodes, server.logs])).not.toContain('hunter2');
});

test('the timeline says who changed a domain', async () => {
  const name = await newTenant();
  await addDomain(server, name, `${name}.example`);
  const { timeline } = await server.admin.send(
    `{ namespace(name: "${name}") { timeline { nodes { kind by } } } }`,
  );
  expect(timeline.nodes).toContainEqual({ kind: 'DOMAINS_CHANGED', by: 'admin' });
});

test("an admin's import brings the domains that are free, and a tenant's claims none", async () => {
  const [name, file, cli] = [await newTenant(), newPath(), cliOf(server.admin)];
  const [shop, taken] = [`shop.${name}.example`, `taken.${name}.example`];
  await server.admin.deploy({ namespace: name, name: 'shop', code: answering('"moved"') });
  await addDomain(server, name, shop, 'shop');
  await addDomain(server, name, taken);
  await cli.ok('export', name, file);
  await server.admin.change(op.RemoveDomainDocument, { host: shop });

  const copy = await newTenant();
  const asTenant = cliOf(await server.admin.withNewToken(copy));
  expect(await asTenant.run('import', file, '--as', copy)).toEqual(failure(4, 'Only an admin'));
  expect(await cli.run('import', file, '--as', copy)).toEqual(failure(1, 'give --allow-partial'));
  expect(await ownerOf(server, shop)).toBeUndefined();

  expect(await cli.json('import', file, '--as', copy, '--allow-partial')).toMatchObject({
    domains: [shop],
    leftOut: [expect.stringContaining(taken)],
  });
  expect([await ownerOf(server, shop), await ownerOf(server, taken)]).toEqual([copy, name]);
  await expect.poll(async () => (await visit(server, shop)).body).toBe('moved');
});

test('the command line adds, lists and removes domains', async () => {
  const [name, cli] = [await newTenant(), cliOf(server.admin)];
  const host = `${name}.example`;
  await server.admin.deploy({ namespace: name, name: 'shop', code: answering('1'), public: false });
  expect(await cli.run('domain', 'add', host, '--function', 'shop', '--tenant', name)).toEqual({
    code: 0,
    stdout: `https://${host} leads to the function shop of ${name}.\n`,
    stderr: expect.stringContaining('is private'),
  });
  const asTenant = cliOf(await server.admin.withNewToken(name));
  const row = new RegExp(`^${host} +${name} +function shop .*is private`, 'm');
  for (const lister of [cli, asTenant]) expect(await lister.ok('domain', 'list')).toMatch(row);
  expect(await cli.json('domain', 'list', '--tenant', name)).toMatchObject([{ host }]);
  expect(await asTenant.run('domain', 'remove', host)).toEqual(failure(4, 'Only an admin'));
  expect(await cli.ok('domain', 'remove', host.toUpperCase())).toBe(`Removed the domain ${host}.\n`);
  expect(await cli.run('domain', 'remove', host)).toEqual(failure(3, 'There is no domain'));
});
