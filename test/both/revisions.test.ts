import { beforeAll, expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { RawTenant } from '../support/fission.ts';
import { sharedServer } from '../support/server.ts';

const server = sharedServer();
const namespace = uniqueName('revisions');
const version = (number: number) => answering(`'v${number}'`);
const history = (name: string, where = namespace) =>
  server.admin.send(op.RevisionsDocument, { namespace: where, name });
const numbers = async (name: string, where = namespace) =>
  (await history(name, where)).revisions.map(({ number }) => number);
const update = (name: string, changes: object) =>
  server.admin.change(op.UpdateFunctionDocument, { namespace, name, ...changes });
const rollback = (name: string, more: object = {}) =>
  server.admin.change(op.RollbackFunctionDocument, { namespace, name, ...more });

beforeAll(() => server.admin.onboard(namespace));

test('the last five revisions are kept with their authors, and go with the function', async () => {
  await server.admin.deploy({ namespace, name: 'many', code: version(1) });
  for (let number = 2; number <= 7; number++) await update('many', { code: version(number) });
  await update('many', { timeoutSeconds: 5 });
  await server.restart();

  const { revision, revisions } = await history('many');
  expect(revision).toBe(7);
  expect(revisions).toMatchObject(
    [7, 6, 5, 4, 3].map((number) => ({
      number,
      active: number === 7,
      author: 'admin',
      code: version(number),
    })),
  );
  const packages = async () => (await server.cluster.list(kinds.package, { namespace })).items;
  expect(await packages()).toHaveLength(5);
  await server.admin.change(op.DeleteFunctionDocument, { namespace, name: 'many' });
  expect(await packages()).toEqual([]);
});

test('a rollback brings back the code and its entrypoint at the next call, and numbers are not reused', async () => {
  const exporting = (name: string) =>
    `exports.${name} = () => ({ status: 200, body: '${name}' }); exports.decoy = () => {};`;
  const { url } = await server.admin.deploy({
    namespace,
    name: 'back',
    code: exporting('one'),
    entrypoint: 'index.one',
  });
  await update('back', { code: exporting('two'), entrypoint: 'index.two' });
  expect((await call(url)).body).toBe('two');

  expect((await rollback('back')).function.revision).toBe(1);
  expect((await call(url)).body).toBe('one');
  expect(await server.admin.refusals(op.RollbackFunctionDocument, { namespace, name: 'back' })).toMatchObject(
    [
      {
        code: 'NOT_FOUND',
        message: 'There is no earlier revision to roll back to. Those that can run: 1, 2.',
      },
    ],
  );
  await rollback('back', { revision: 2 });
  expect((await call(url)).body).toBe('two');
  await rollback('back');
  await update('back', { code: `${exporting('one')};` });
  expect(await numbers('back')).toEqual([3, 2, 1]);
});

test('of two updates that expect the same revision, one gets CONFLICT and leaves nothing', async () => {
  const { url } = await server.admin.deploy({ namespace, name: 'raced', code: version(1) });
  const outcomes = await Promise.all(
    [2, 3].map((number) =>
      server.admin.refusals(op.UpdateFunctionDocument, {
        namespace,
        name: 'raced',
        code: version(number),
        expectedRevision: 1,
      }),
    ),
  );
  expect(outcomes.flat()).toMatchObject([{ code: 'CONFLICT', field: ['input', 'expectedRevision'] }]);
  expect((await call(url)).body).toBe(outcomes[0].length === 0 ? 'v2' : 'v3');
  expect(await numbers('raced')).toEqual([2, 1]);
});

test('history gives way where the package quota needs the room, for an update or another function', async () => {
  const tight = uniqueName('tight');
  await server.admin.onboard(tight, { quota: [{ resource: 'count/packages.fission.io', limit: '3' }] });
  await server.admin.deploy({ namespace: tight, name: 'a', code: version(1) });
  for (const number of [2, 3, 4]) await update('a', { namespace: tight, code: version(number) });
  expect(await numbers('a', tight)).toEqual([4, 3, 2]);
  await server.admin.deploy({ namespace: tight, name: 'b', code: version(1) });
  expect(await numbers('a', tight)).toEqual([4, 3]);
});

test('a function can be updated at a full package quota, and the tenant ends within it', async () => {
  const full = uniqueName('full');
  const resource = 'count/packages.fission.io';
  await server.admin.onboard(full, { quota: [{ resource, limit: '1' }] });
  const { url } = await server.admin.deploy({ namespace: full, name: 'a', code: version(1) });
  const refusals = (operation, input) => server.admin.refusals(operation, { namespace: full, ...input });

  expect(await refusals(op.UpdateFunctionDocument, { name: 'a', code: 'throw 1' })).toMatchObject([
    { code: 'LOAD_FAILED' },
  ]);
  expect([(await call(url)).body, await numbers('a', full)]).toEqual(['v1', [1]]);
  await update('a', { namespace: full, code: version(3) });
  expect([(await call(url)).body, await numbers('a', full)]).toEqual(['v3', [3]]);
  const another = { name: 'b', language: 'NODEJS', code: version(1) };
  expect(await refusals(op.CreateFunctionDocument, another)).toMatchObject([{ code: 'QUOTA_EXCEEDED' }]);
  const [{ spec }] = (await server.cluster.list(kinds.resourceQuota, { namespace: full })).items;
  expect(spec.hard[resource]).toBe('1');
});

test('code that came by kubectl is a revision too, and can be gone back to', async () => {
  const tenant = await new RawTenant(server).start();
  const url = await tenant.deploy('raw', version(1));
  expect((await history('raw', tenant.name)).revisions).toMatchObject([
    { number: 1, active: true, author: null },
  ]);
  await update('raw', { namespace: tenant.name, code: version(2) });
  expect((await call(url)).body).toBe('v2');
  await rollback('raw', { namespace: tenant.name });
  expect((await call(url)).body).toBe('v1');
});
