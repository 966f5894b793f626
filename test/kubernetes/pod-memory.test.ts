import { beforeAll, describe, expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import { answering, call } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { environment, identifying, RawTenant, strategy } from '../support/fission.ts';
import { startGate } from '../support/gate.ts';
import { dying, killContainer, takeKillsForLackOfMemory } from '../support/memory-kills.ts';
import { sharedServer } from '../support/server.ts';

const server = sharedServer();
const tenant = new RawTenant(server, uniqueName('sized'));
beforeAll(async () => {
  await server.admin.onboard(tenant.name);
  await tenant.create(environment(tenant.name, 'node', { terminationGracePeriod: 2 }));
});

const memory = (limit: string) => ({ resources: { limits: { memory: limit } } });
const limitsOf = ({ spec }) => spec.containers.map(({ resources }) => resources.limits);
async function servingPod(name: string, where = tenant) {
  const [instance] = await where.instances(name);
  return where.get(kinds.pod, instance.name);
}

test('a pooled function has the default limits, then its own, and is told if they pass the quota', async () => {
  const url = await tenant.deploy('sized', identifying());
  const first = await call(url);
  const fetcher = { cpu: '1', memory: '128Mi' };
  expect(limitsOf(await servingPod('sized'))).toEqual([{ cpu: '1', memory: '512Mi' }, fetcher]);

  // More than the whole quota of requests, which Kubernetes would make it ask for.
  await tenant.patch(kinds.function, 'sized', { spec: memory('3Gi') });
  const second = await call(url);
  expect([second.status, second.body === first.body]).toEqual([200, false]);
  expect(limitsOf(await servingPod('sized'))).toEqual([{ cpu: '1', memory: '3Gi' }, fetcher]);

  await tenant.patch(kinds.function, 'sized', { spec: memory('100Gi') });
  expect((await call(url)).status).toBe(503);
  await expect.poll(() => tenant.lastError(kinds.function, 'sized')).toMatch(/limits.memory.*quota is 20Gi/);
  await expect.poll(() => tenant.pods({ functionName: 'sized' })).toEqual([]);
  await tenant.delete(kinds.function, 'sized');
});

test('pods start within the LimitRange of a namespace that has no quota of ours', async () => {
  const other = await new RawTenant(server).start(false);
  const limits = [{ type: 'Container', max: { cpu: '500m', memory: '300Mi' }, min: { memory: '64Mi' } }];
  await other.create({
    kind: 'LimitRange',
    metadata: { namespace: other.name, name: 'own' },
    spec: { limits },
  });
  await other.create(environment(other.name));
  await expect
    .poll(async () => (await other.pods()).map(limitsOf))
    .toEqual([
      [
        { cpu: '500m', memory: '300Mi' },
        { cpu: '500m', memory: '128Mi' },
      ],
    ]);
  await server.admin.retire(other.name);
});

describe('a lack of memory is named on the function', () => {
  const killedAt = (limit: string) =>
    `An instance ran out of memory and was killed, at its limit of ${limit}. Raise the function's memory (spec.resources.limits.memory).`;

  test.each([
    ['poolmgr', '512Mi', {}],
    ['newdeploy', '200Mi', memory('200Mi')],
  ])('as its code loads, with %s', async (executor, limit, resources) => {
    await takeKillsForLackOfMemory(tenant.name);
    const url = await tenant.deploy(executor, dying, { ...strategy(executor), ...resources });
    expect((await call(url)).status).toBe(502);
    expect(await server.admin.fn(tenant.name, executor)).toMatchObject({
      status: 'FAILED',
      statusMessage: killedAt(limit),
    });
    await tenant.delete(kinds.function, executor);
  });

  test("as the fetcher's, if that is what was killed", async () => {
    await takeKillsForLackOfMemory(tenant.name);
    const gate = await startGate();
    const answer = call(
      await tenant.deploy('fetched', `await fetch('${gate.url}'); export default () => 1;`),
    );
    await gate.holding(1);
    await killContainer((await tenant.pods({ functionName: 'fetched' }))[0], 'fetcher');
    expect((await answer).status).toBe(502);
    await expect
      .poll(() => tenant.lastError(kinds.function, 'fetched'))
      .toMatch(/fetcher ran out of memory.*128Mi.*FETCHER_MAXMEM/);
  });

  test('as it serves, until its memory is changed', async () => {
    await takeKillsForLackOfMemory(tenant.name);
    const url = await tenant.deploy('hungry', answering(dying), memory('100Mi'));
    expect((await call(url)).status).toBe(502);
    await expect.poll(() => tenant.lastError(kinds.function, 'hungry')).toBe(killedAt('100Mi'));
    await expect.poll(() => tenant.pods({ functionName: 'hungry' })).toEqual([]);
    expect(await server.admin.fn(tenant.name, 'hungry')).toMatchObject({
      status: 'READY',
      statusMessage: killedAt('100Mi'),
    });
    await tenant.patch(kinds.function, 'hungry', { spec: memory('1Gi') });
    await expect.poll(() => tenant.lastError(kinds.function, 'hungry')).toBeUndefined();
  });
});
