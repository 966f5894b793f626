// Routes that several functions share, and functions that have several routes.
import { beforeAll, expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { steadyCalls } from '../support/gate.ts';
import { sharedServer } from '../support/server.ts';

const server = sharedServer();
const namespace = uniqueName('shared');
const deploy = (name: string, more = {}) =>
  server.admin.deploy({ namespace, name, code: answering(`'${name}'`), ...more });
const weighted = (weights: Record<string, number>) =>
  Object.entries(weights).map(([name, weight]) => ({ name, weight }));
const point = (name: string, weights: Record<string, number>) =>
  server.admin.change(op.UpdateHttpTriggerDocument, { namespace, name, functions: weighted(weights) });
const remove = (name: string) => server.admin.change(op.DeleteFunctionDocument, { namespace, name });
const targetOf = async (name: string) =>
  (await server.cluster.get(kinds.httpTrigger, { namespace, name }))?.spec.functionref;

beforeAll(async () => {
  await server.admin.onboard(namespace);
  await deploy('stays');
});

test('deleting one side of a split gives the other all the calls, and fails none', async () => {
  await deploy('goes');
  const input = { namespace, name: 'split', public: true, functions: weighted({ stays: 90, goes: 10 }) };
  await server.admin.change(op.CreateHttpTriggerDocument, input);
  const url = `${server.routerUrl}/${namespace}/split`;
  const load = steadyCalls(url, 2, 2);
  await expect.poll(() => new Set(load.answers.map(({ body }) => body)).size).toBe(2);
  await remove('goes');
  expect(await targetOf('split')).toEqual({ type: 'name', name: 'stays' });
  expect(await call(url)).toEqual({ status: 200, body: 'stays' });
  expect((await load.stop()).filter(({ status }) => status !== 200)).toEqual([]);
  await server.admin.change(op.DeleteHttpTriggerDocument, { namespace, name: 'split' });
});

test("the others' weights add up to 100 again, even if they were 0, and a route with no function goes", async () => {
  for (const name of ['w', 'x', 'y', 'z']) await deploy(name);
  await point('w-route', { w: 97, x: 1, y: 1, z: 1 });
  await point('z-route', { w: 100, x: 0, y: 0 });
  await remove('w');
  expect(await targetOf('w-route')).toMatchObject({ functionweights: { x: 33, y: 34, z: 33 } });
  expect(await targetOf('z-route')).toMatchObject({ functionweights: { x: 50, y: 50 } });
  for (const name of ['x', 'y', 'z']) await remove(name);
  expect([await targetOf('w-route'), await targetOf('z-route')]).toEqual([undefined, undefined]);
});

test("a function's own route outlasts it if it leads elsewhere, and is not in the way of a successor", async () => {
  const { url } = await deploy('c');
  await point('c-route', { stays: 100 });
  await remove('c');
  await server.restart();
  expect(await call(url)).toEqual({ status: 200, body: 'stays' });
  expect(await deploy('c', { route: '/again' })).toMatchObject({ route: `/${namespace}/again` });
  await remove('c');
  expect(await call(url)).toEqual({ status: 200, body: 'stays' });
});

test('a function is public while any public route leads to it, and cannot be called private', async () => {
  const fn = { namespace, name: 'hidden' };
  await deploy(fn.name, { public: false });
  const alias = { namespace, name: 'alias', public: true, functions: [{ name: fn.name }] };
  await server.admin.change(op.CreateHttpTriggerDocument, alias);
  expect(await server.admin.fn(namespace, fn.name)).toMatchObject({ public: true });
  expect(
    await server.admin.refusals(op.UpdateFunctionDocument, { ...fn, code: answering('2'), public: false }),
  ).toEqual([{ code: 'CONFLICT', field: ['input', 'public'], message: expect.stringContaining('"alias"') }]);
  await server.admin.change(op.UpdateHttpTriggerDocument, { namespace, name: 'alias', public: false });
  expect(await server.admin.fn(namespace, fn.name)).toMatchObject({
    public: false,
    code: answering("'hidden'"),
  });
});

test('a function whose own route is weighted can be deployed, and the weights stay', async () => {
  await deploy('a', { public: false });
  await point('a-route', { a: 70, stays: 30 });
  const input = { namespace, name: 'a', code: answering('2'), public: true };
  expect((await server.admin.change(op.UpdateFunctionDocument, input)).function).toMatchObject({
    public: true,
  });
  expect(await targetOf('a-route')).toMatchObject({ functionweights: { a: 70, stays: 30 } });
});
