import { describe, expect, test } from 'vitest';
import { fn, trigger } from '../../test/support/fission.ts';
import { startUnitBackend } from '../../test/support/unit-backend.ts';
import { parseTarget } from '../calls/paths.ts';
import { httpTriggerMarks } from '../cluster/annotations.ts';
import { kinds } from '../cluster/kinds.ts';
import type { Tenant } from '../tenants/record.ts';
import { Router } from './index.ts';
import { hostNameOf, TenantHosts } from './tenant-hosts.ts';

async function startRouter({ allowUnprefixed = true } = {}) {
  const { basics, clock, cluster, caches, newTenant, lead } = await startUnitBackend();
  const hosts = new TenantHosts('apps.test', ['api.apps.test']);
  const router = new Router(basics, { cluster, caches, allowUnprefixed, hosts });
  const triggerOf = (tenant: Tenant, name: string) => caches.httpTriggers.get(tenant.name, name);
  return {
    router,
    clock,
    cluster,
    lead: () => lead(router),
    async serve(name: string): Promise<Tenant> {
      const tenant = await newTenant(name);
      await router.add(tenant);
      return tenant;
    },
    /** A function and a trigger of one name. */
    async route(tenant: Tenant, name: string, spec: object): Promise<void> {
      await cluster.create(kinds.function, fn(tenant.name, name));
      await cluster.create(kinds.httpTrigger, trigger(tenant.name, name, spec));
    },
    /** Who gets the request, as `tenant/function`, or else the methods that its path allows. */
    ask(
      path: string,
      { method = 'GET', host = 'localhost', mayUse = (_route) => true } = {},
    ): string | string[] {
      const found = router.match({
        method,
        host,
        hostOwner: hosts.ownerOf(host),
        target: parseTarget(path),
        mayUse,
      });
      return 'allowed' in found ? found.allowed : `${found.tenant.name}/${found.functionName}`;
    },
    problemOf: (tenant: Tenant, name: string) => router.problemOf(triggerOf(tenant, name)),
    markOf: (tenant: Tenant, name: string) => httpTriggerMarks.read(triggerOf(tenant, name), 'lastError'),
  };
}

describe('of two triggers for one path', () => {
  test('the older wins whatever their names, and only for the methods that they share', async () => {
    const { clock, serve, route, ask, problemOf } = await startRouter();
    const acme = await serve('acme');
    await route(acme, 'z-old', { relativeurl: '/acme/x', methods: ['GET'] });
    await clock.advance(1000);
    await route(acme, 'a-new', { relativeurl: '/acme/x', methods: ['GET', 'POST'] });

    expect(['GET', 'POST', 'PUT'].map((method) => ask('/acme/x', { method }))).toEqual([
      'acme/z-old',
      'acme/a-new',
      ['GET', 'HEAD', 'POST'],
    ]);
    expect([problemOf(acme, 'z-old'), problemOf(acme, 'a-new')]).toEqual([
      undefined,
      'The older trigger z-old has the same route for GET, and takes precedence.',
    ]);
  });

  test('names decide if they are of the same age, and the loser is not told which tenant won', async () => {
    const { serve, route, ask, problemOf } = await startRouter();
    const [zeta, acme] = [await serve('zeta'), await serve('acme')];
    for (const tenant of [zeta, acme]) await route(tenant, 'f', { relativeurl: '/shared' });
    expect([ask('/shared'), problemOf(zeta, 'f')]).toEqual([
      'acme/f',
      'Another tenant has the same route for GET, POST, and takes precedence.',
    ]);
  });

  test('one whose function is gone gives way', async () => {
    const { cluster, serve, route, ask, problemOf } = await startRouter();
    const acme = await serve('acme');
    for (const name of ['a', 'b']) await route(acme, name, { relativeurl: '/acme/x' });
    const { metadata } = await cluster.get(kinds.function, { namespace: 'acme', name: 'a' });
    await cluster.delete(kinds.function, metadata);
    expect([ask('/acme/x'), problemOf(acme, 'a'), problemOf(acme, 'b')]).toEqual([
      'acme/b',
      'Its function "a" does not exist.',
      undefined,
    ]);
  });
});

describe("a route below another tenant's prefix", () => {
  test.each([
    ['stays if it is older than that tenant', 1000, 'acme/f'],
    ['goes if the tenant came within the same second', 999, []],
  ])('%s', async (_title, laterMs, answer) => {
    const { clock, serve, route, ask } = await startRouter();
    await route(await serve('acme'), 'f', { relativeurl: '/rival/login' });
    await clock.advance(laterMs);
    await serve('rival');
    expect(ask('/rival/login')).toEqual(answer);
  });

  test("never beats that tenant's own, and serves again once the tenant has left", async () => {
    const { router, clock, serve, route, ask } = await startRouter();
    await route(await serve('acme'), 'f', { relativeurl: '/rival/login' });
    expect(['rival', 'acme', 'healthz'].map((name) => router.nameConflict(name) !== undefined)).toEqual([
      true,
      false,
      true,
    ]);
    await clock.advance(1000);
    const rival = await serve('rival');
    await route(rival, 'own', { prefix: '/rival' });
    expect(ask('/rival/login')).toBe('rival/own');
    await router.remove(rival);
    expect(ask('/rival/login')).toBe('acme/f');
  });
});

describe("a tenant's own host", () => {
  test("serves its routes from the root, then by their whole paths, and never another tenant's", async () => {
    const { serve, route, ask } = await startRouter();
    const [acme, rival] = [await serve('acme'), await serve('rival')];
    await route(acme, 'f', {});
    await route(acme, 'nested', { relativeurl: '/acme/acme/g' });
    await route(acme, 'g', {});
    await route(acme, 'outside', { relativeurl: '/rival/login' });
    await route(rival, 'own', {});
    await route(rival, 'everything', { prefix: '/' });
    const paths = ['/f', '/acme/f', '/acme/g', '/rival/login', '/rival/own', '/../rival/own', '/other'];
    expect(paths.map((path) => ask(path, { host: 'acme.apps.test' }))).toEqual([
      'acme/f',
      'acme/f',
      'acme/nested',
      'acme/outside',
      [],
      [],
      [],
    ]);
    expect(ask('/f', { host: 'acme.apps.test', method: 'PUT' })).toEqual(['GET', 'POST', 'HEAD']);
  });

  test("is named after a login's tenant, not after its prefix, which another can have too", async () => {
    const { serve, route, ask } = await startRouter();
    const [prefix, login] = ['0123456789ab', 'fission-0123456789abcdef'];
    await route(await serve(prefix), 'f', {});
    await route(await serve(login), 'f', { relativeurl: `/${prefix}/f` });
    expect([prefix, login].map((name) => ask('/f', { host: `${name}.apps.test` }))).toEqual([
      `${prefix}/f`,
      `${login}/f`,
    ]);
  });

  test.each(['acme.apps.test', 'ACME.apps.test.', 'free.apps.test', 'www.acme.apps.test'])(
    'is not for a trigger of another tenant that names %s',
    async (host) => {
      const { serve, route, ask, problemOf } = await startRouter();
      await serve('acme');
      const rival = await serve('rival');
      await route(rival, 'claim', { prefix: '/', host });
      await route(rival, 'own', { host: 'rival.apps.test' });
      expect(ask('/rival/own', { host: hostNameOf(host) })).toEqual([]);
      expect(problemOf(rival, 'claim')).toContain('below the tenant domain');
      expect(ask('/own', { host: 'rival.apps.test' })).toBe('rival/own');
    },
  );
});

test('a server can keep every route below its own prefix', async () => {
  const { serve, route, ask, problemOf } = await startRouter({ allowUnprefixed: false });
  const acme = await serve('acme');
  await route(acme, 'inside', {});
  await route(acme, 'outside', { relativeurl: '/outside' });
  expect([ask('/acme/inside'), ask('/outside'), problemOf(acme, 'outside')]).toEqual([
    'acme/inside',
    [],
    "This server allows routes only below the tenant's prefix, /acme/.",
  ]);
});

test('a route that the caller may not use gives away not even its methods', async () => {
  const { serve, route, ask } = await startRouter();
  await route(await serve('acme'), 'f', {});
  const answers = [true, false].map((may) => ask('/acme/f', { method: 'PUT', mayUse: () => may }));
  expect(answers).toEqual([['GET', 'POST', 'HEAD'], []]);
});

test('removing an earlier namespace of the same name leaves the routes of the present one', async () => {
  const { router, serve, route, ask } = await startRouter();
  const acme = await serve('acme');
  await route(acme, 'f', {});
  await router.remove({ ...acme, uid: 'earlier' });
  expect(ask('/acme/f')).toBe('acme/f');
  await router.remove(acme);
  expect(ask('/acme/f')).toEqual([]);
});

test('problems are written only by a leader, which catches up in each term', async () => {
  const { clock, cluster, serve, route, markOf, lead } = await startRouter();
  const acme = await serve('acme');
  await route(acme, 'f', { methods: [] });
  await clock.advance(1000);
  expect(markOf(acme, 'f')).toBeUndefined();
  const stepDown = lead();
  await expect.poll(() => markOf(acme, 'f')).toBe('It allows no method.');

  stepDown();
  await cluster.patch(kinds.httpTrigger, { namespace: 'acme', name: 'f' }, { spec: { methods: ['GET'] } });
  await clock.advance(1000);
  expect(markOf(acme, 'f')).toBe('It allows no method.');
  lead();
  await expect.poll(() => markOf(acme, 'f')).toBeUndefined();
});
