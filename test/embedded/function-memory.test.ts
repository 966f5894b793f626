import { describe, expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { failure, writeFiles } from '../support/cli.ts';
import { startGate } from '../support/gate.ts';
import { sharedServer, startServer, type TestServer } from '../support/server.ts';
import { cliOf, newPath } from '../support/transfer.ts';

/** It fills `?take=` MiB, keeps them, and answers once any `?gate=` lets it. */
const taking = `const kept = [];
  module.exports = async ({ request: { query } }) => {
    kept.push(Buffer.alloc(Number(query.take ?? 0) * 2 ** 20, 1));
    if (query.gate) await fetch(query.gate);
    return { status: 200, body: 'taken' };
  };`;
const large = (body: string) => `globalThis.kept = Buffer.alloc(100 * 2 ** 20, 1); ${answering(`'${body}'`)}`;
const memoryQuota = (limit: string) => ({ quota: [{ resource: 'limits.memory', limit }] });

async function tenantOf(server: TestServer, more = {}) {
  const namespace = uniqueName('memory');
  await server.admin.onboard(namespace, more);
  const api = await server.admin.withNewToken(namespace);
  const fields = 'memory status statusMessage servingRevision canary { revision } instances { name }';
  const ref = { namespace, name: 'f' };
  return {
    namespace,
    api,
    ref,
    deploy: (input) => api.deploy({ ...ref, code: taking, ...input }),
    update: (changes) => api.change(op.UpdateFunctionDocument, { ...ref, ...changes }),
    refusals: (changes) => api.refusals(op.UpdateFunctionDocument, { ...ref, ...changes }),
    read: (name = 'f') => api.send(`{ function(namespace: "${namespace}", name: "${name}") { ${fields} } }`),
    call: (query = '', name = 'f') => call(`${server.routerUrl}/${namespace}/${name}${query}`),
  };
}

describe("a function's memory", () => {
  const server = sharedServer({ settings: { TENANTRY_MEMORY_BUDGET: '2Gi' } });

  test('it is killed under one limit, says so, and works once the limit is raised', async () => {
    const [tenant, gate] = [await tenantOf(server), await startGate()];
    await tenant.deploy({ memory: '64Mi' });
    expect((await tenant.call(`${gate.query}&take=100`)).status).toBe(502);
    expect(await tenant.read()).toMatchObject({
      memory: '64Mi',
      statusMessage: expect.stringContaining('ran out of memory and was killed, at its limit of 64Mi'),
    });
    const marks = async () => (await server.cluster.get(kinds.function, tenant.ref)).metadata.annotations;
    await expect.poll(marks).toHaveProperty(['tenantry.io/still-serves'], 'true');

    // An instance that runs under the old limit must not get the next call.
    expect((await tenant.call()).status).toBe(200);
    await tenant.update({ memory: '256Mi' });
    const holding = tenant.call(`${gate.query}&take=100`);
    await expect.poll(() => usedBy(server, tenant.namespace)).toBeGreaterThan(100);
    gate.open();
    expect((await holding).status).toBe(200);
    expect(await tenant.read()).toMatchObject({ memory: '256Mi', statusMessage: null, servingRevision: 1 });
    await expect.poll(marks).not.toHaveProperty(['tenantry.io/still-serves']);
  });

  test('a limit under which the code does not load is refused, unless the check is skipped', async () => {
    const tenant = await tenantOf(server);
    await tenant.deploy({ code: large('one'), check: true });
    const before = await tenant.read();
    expect(await tenant.refusals({ memory: '64Mi' })).toMatchObject([
      { code: 'LOAD_FAILED', message: expect.stringMatching(/memory limit of 64Mi.*stays as it was/s) },
    ]);
    expect(await tenant.call()).toEqual({ status: 200, body: 'one' });
    expect(await tenant.read()).toEqual({ ...before, memory: null, status: 'READY' });

    await tenant.update({ memory: '64Mi', check: false });
    expect(await tenant.read()).toMatchObject({ memory: '64Mi', instances: [] });
  });

  test('a limit that comes with code is for that code, and for no other', async () => {
    const tenant = await tenantOf(server);
    await tenant.deploy({ code: large('one'), memory: '256Mi' });
    expect(await tenant.refusals({ code: 'throw 1', memory: '64Mi' })).toMatchObject([
      { code: 'LOAD_FAILED' },
    ]);
    expect(await tenant.read()).toMatchObject({ memory: '256Mi' });

    await tenant.update({ code: answering('"two"'), memory: '64Mi', canary: { percent: 1 } });
    await tenant.update({ memory: '80Mi' });
    await tenant.update({ code: answering('"two"'), timeoutSeconds: 5 });
    expect(await tenant.read()).toMatchObject({ memory: '256Mi', canary: { revision: 3 } });
    await tenant.api.change(op.PromoteCanaryDocument, tenant.ref);
    expect(await tenant.read()).toMatchObject({ memory: '80Mi', servingRevision: 3 });

    await tenant.update({ code: large('four'), memory: '' });
    expect(await tenant.call()).toEqual({ status: 200, body: 'four' });
    expect(await tenant.read()).toMatchObject({ memory: null });
  });

  test('a function with no code that can run gets its limit at once', async () => {
    const tenant = await tenantOf(server);
    await tenant.deploy({});
    const pkg = { namespace: tenant.namespace, name: 'f-pkg' };
    await server.cluster.patch(kinds.package, pkg, { spec: { deployment: null } });
    await tenant.update({ memory: '1Gi' });
    expect(await tenant.read()).toMatchObject({ memory: '1Gi', status: 'FAILED' });
  });

  test('the rest of its resources stays, and its request is never above its limit', async () => {
    const tenant = await tenantOf(server);
    await tenant.deploy({ executor: 'NEWDEPLOY' });
    const resources = { limits: { cpu: '2', memory: 0 }, requests: { cpu: '1', memory: '200Mi' } };
    await server.cluster.patch(kinds.function, tenant.ref, { spec: { resources } });
    expect(await tenant.read()).toMatchObject({ memory: null });
    for (const [memory, request] of [
      ['1Gi', '200Mi'],
      ['128Mi', '128Mi'],
      [undefined, undefined],
    ]) {
      await tenant.update({ memory: memory ?? '' });
      expect((await server.cluster.get(kinds.function, tenant.ref)).spec.resources).toEqual({
        limits: { cpu: '2', memory },
        requests: { cpu: '1', memory: request },
      });
    }
  });

  test('what cannot work is refused in a create and in an update, with the reason', async () => {
    const [tenant, roomy] = [await tenantOf(server, memoryQuota('1Gi')), await tenantOf(server)];
    for (const each of [tenant, roomy]) await each.deploy({});
    for (const [{ api, namespace, refusals }, memory, code, reason] of [
      [tenant, 'lots', 'INVALID', '"lots" is not an amount of memory of 16Mi or more, such as 256Mi.'],
      [tenant, '512', 'INVALID', 'Did you mean 512Mi?'],
      [tenant, '512m', 'INVALID', 'Did you mean 512Mi?'],
      [tenant, '2 GB', 'INVALID', 'Did you mean 2Gi?'],
      [tenant, '15Mi', 'INVALID', '16Mi or more, such as'],
      [tenant, '0', 'INVALID', '16Mi or more, such as'],
      [tenant, '-1Gi', 'INVALID', '16Mi or more, such as'],
      [tenant, `${'0'.repeat(1000)}1Gi`, 'INVALID', '16Mi or more, such as'],
      [tenant, '1025Mi', 'QUOTA_EXCEEDED', 'whole memory quota of 1Gi (limits.memory)'],
      [roomy, '3Gi', 'QUOTA_EXCEEDED', 'whole memory budget of 2Gi (TENANTRY_MEMORY_BUDGET)'],
    ] as const) {
      const expected = [{ code, field: ['input', 'memory'], message: expect.stringContaining(reason) }];
      const input = { namespace, name: 'other', language: 'NODEJS', code: taking, memory };
      expect(await api.refusals(op.CreateFunctionDocument, input)).toEqual(expected);
      expect(await refusals({ memory, check: false })).toEqual(expected);
    }
    expect(await tenant.read()).toMatchObject({ memory: null });
  });

  test("functions that may each have the tenant's whole quota do not get more than that together", async () => {
    const [tenant, gate] = [await tenantOf(server, memoryQuota('200Mi')), await startGate()];
    for (const name of ['f', 'g']) await tenant.deploy({ name, memory: '200Mi' });
    const calls = ['f', 'g'].map((name) => tenant.call(`${gate.query}&take=110`, name));
    expect((await Promise.race(calls)).status).toBe(502);
    gate.open();
    expect((await Promise.all(calls)).map(({ status }) => status).sort()).toEqual([200, 502]);
  });

  test('the command line sets, keeps, shows and removes it', async () => {
    const { namespace, api } = await tenantOf(server);
    const [cli, file] = [cliOf(api), writeFiles({ 'f.js': large('one') })('f.js')];
    const deploy = (...flags: string[]) => cli.run('fn', 'deploy', file, '-t', namespace, ...flags);
    const details = () => cli.ok('fn', 'get', 'f', '-t', namespace);
    expect(await deploy('--memory', '512')).toEqual(failure(1, 'Did you mean 512Mi?'));
    expect(await deploy('--memory', '64Mi')).toEqual(failure(1, 'memory limit of 64Mi'));
    for (const flags of [['--memory', '256Mi'], []]) {
      expect(await deploy(...flags)).toMatchObject({ code: 0 });
      expect(await details()).toMatch(/Memory\W+256Mi/);
    }
    expect(await deploy('--memory', '')).toMatchObject({ code: 0 });
    expect(await details()).not.toContain('Memory');
  });

  test('it moves with an export, and an import that has no room for it says so before it writes', async () => {
    const [tenant, file, cli] = [await tenantOf(server), newPath(), cliOf(server.admin)];
    await tenant.deploy({ memory: '1Gi' });
    await cli.ok('export', tenant.namespace, file);
    const [roomy, tight] = [await tenantOf(server), await tenantOf(server, memoryQuota('512Mi'))];
    await cli.ok('import', file, '--as', roomy.namespace);
    expect(await roomy.read()).toMatchObject({ memory: '1Gi' });

    const importing = ['import', file, '--as', tight.namespace];
    expect(await cli.run(...importing)).toEqual(
      failure(1, 'Of the function "f", its memory limit. 1Gi is more'),
    );
    expect(await tight.read()).toBeNull();
    await cli.ok(...importing, '--allow-partial');
    expect(await tight.read()).toMatchObject({ memory: null });
  });
});

test("a function that may have the server's whole budget neither ends a neighbour's call nor keeps it out", async () => {
  const server = await startServer({ settings: { TENANTRY_MEMORY_BUDGET: '300Mi' } });
  const [greedy, neighbour] = [await tenantOf(server), await tenantOf(server)];
  const [gate, ownGate] = [await startGate(), await startGate()];
  await greedy.deploy({ memory: '300Mi' });
  await neighbour.deploy({});

  const held = neighbour.call(`${gate.query}&take=60`);
  await gate.holding(1);
  expect((await greedy.call(`${ownGate.query}&take=230`)).status).toBe(502);
  // It was within its own limit, so the budget has ended it.
  expect(await greedy.read()).toMatchObject({ statusMessage: null });
  gate.open();
  expect((await held).status).toBe(200);

  await neighbour.update({ variables: [{ name: 'RESTART', value: '1' }] });
  await expect.poll(() => usedBy(server, neighbour.namespace)).toBe(0);
  const filling = greedy.call(`${ownGate.query}&take=250`);
  await expect.poll(() => usedBy(server, greedy.namespace)).toBeGreaterThan(250);
  const lastGate = await startGate();
  const next = neighbour.call(`${lastGate.query}&take=60`);
  await expect.poll(() => usedBy(server, neighbour.namespace)).toBeGreaterThan(60);
  lastGate.open();
  expect((await next).status).toBe(200);
  ownGate.open();
  await filling;
});

/** In MiB, as last measured. */
async function usedBy(server: TestServer, namespace: string): Promise<number> {
  const { quota } = await server.admin.send(
    `{ namespace(name: "${namespace}") { quota { resource used } } }`,
  );
  return Number.parseInt(quota.find(({ resource }) => resource === 'limits.memory').used, 10);
}
