import { expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import { sha256 } from '../../src/lib/hash.ts';
import { call } from '../support/api.ts';
import { fn, pkg, RawTenant, trigger } from '../support/fission.ts';
import { sharedServer } from '../support/server.ts';
import { withoutWarmPods } from '../support/tenants.ts';
import { largeCode, postArchive } from '../support/uploads.ts';

const server = sharedServer({
  settings: { TENANTRY_OPERATOR_PORT: '0', TENANTRY_MAX_ARCHIVE_BYTES: '400000' },
});
const storage = (id?: string) => `${server.app.urls.operator}/v1/archive${id ? `?id=${id}` : ''}`;
const upload = async (content: string) =>
  (await (await postArchive(server.app.urls.operator, content)).json()).id;
const listed = async () => (await fetch(storage())).json();

test("code uploaded as Fission's CLI does it runs, from the Package that the CLI writes", async () => {
  const code = largeCode('from the CLI');
  const id = await upload(code);
  const { status, headers } = await fetch(storage(id), { method: 'HEAD' });
  expect([status, headers.get('x-fission-storagetype')]).toEqual([200, 'local']);

  const tenant = await new RawTenant(server).start();
  const written = pkg(tenant.name, 'big', '');
  const url = `http://storagesvc.tenantry/v1/archive?id=${id}`;
  const deployment = { type: 'url', url, checksum: { type: 'sha256', sum: sha256(code) } };
  const spec = { ...written.spec, deployment };
  await tenant.create({ ...written, spec }, fn(tenant.name, 'big'), trigger(tenant.name, 'big'));
  expect(await call(`${server.routerUrl}/${tenant.name}/big`)).toEqual({ status: 200, body: 'from the CLI' });
});

test('an upload can be listed, downloaded and deleted', async () => {
  const id = await upload('code');
  expect(await listed()).toContain(id);
  expect(await call(storage(id))).toEqual({ status: 200, body: 'code' });
  expect((await call(storage(id), { method: 'DELETE' })).status).toBe(200);
  for (const method of ['GET', 'HEAD']) expect((await call(storage(id), { method })).status).toBe(404);
  expect(await listed()).not.toContain(id);
});

test('what tenants stored through the API is out of its reach', async () => {
  const before = await listed();
  const { name: namespace } = await new RawTenant(server).start(false);
  await withoutWarmPods(server, namespace);
  await server.admin.deploy({ namespace, name: 'private', code: largeCode('private') });
  const { url } = (await server.cluster.list(kinds.package, { namespace })).items[0].spec.deployment;
  const [, , uid, id] = new URL(url).pathname.split('/');
  const signed = `${id}.${new URL(url).searchParams.get('signature')}`;

  expect(await listed()).toEqual(before);
  for (const guess of [id, signed, `${uid}/${id}`, `../${uid}/${id}`]) {
    for (const method of ['GET', 'HEAD', 'DELETE'])
      expect((await call(storage(guess), { method })).status).toBe(404);
  }
  expect((await call(url)).status).toBe(200);
});

test('other ports, web pages and oversized files store nothing', async () => {
  const before = await listed();
  const { api, router, operator } = server.app.urls;
  for (const url of [api, router]) expect((await postArchive(url, 'code')).status).toBe(404);
  expect(
    (await call(storage(), { method: 'POST', headers: { origin: 'https://page.example' } })).status,
  ).toBe(403);
  expect((await postArchive(operator, 'x'.repeat(400_001))).status).toBe(413);
  expect(await listed()).toEqual(before);
});
