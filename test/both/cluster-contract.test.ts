import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { EmbeddedCluster } from '../../src/cluster/embedded/embedded-cluster.ts';
import type { Cluster, Scope } from '../../src/cluster/index.ts';
import { kinds } from '../../src/cluster/kinds.ts';
import type { StringMap } from '../../src/cluster/objects.ts';
import { systemClock } from '../../src/lib/clock.ts';
import { onKubernetes, openKubernetes, temporaryDirectory } from '../support/backend.ts';
import { makeNamespace } from '../support/tenants.ts';

const { secret } = kinds;
let cluster: Cluster;

beforeAll(async () => {
  if (onKubernetes) {
    cluster = await openKubernetes();
    return undefined;
  }
  const embedded = new EmbeddedCluster(systemClock, join(temporaryDirectory(), 'test.db'));
  cluster = embedded;
  return () => embedded.close();
});

async function setUp() {
  const namespace = await makeNamespace(cluster, 'contract');
  const create = (name: string, labels?: StringMap) =>
    cluster.create(secret, { metadata: { namespace, name, labels }, data: { a: 'YQ==', b: 'Yg==' } });
  const names = async (scope: Scope = {}) =>
    (await cluster.list(secret, { namespace, ...scope })).items.map(({ metadata }) => metadata.name);
  return { namespace, create, names };
}

const reasonOf = (attempt: Promise<unknown>) =>
  attempt.then(
    () => 'no failure',
    (error) => error.reason,
  );

describe('an object', () => {
  test('is created, read, replaced and deleted', async () => {
    const { namespace, create } = await setUp();
    const created = await create('x');
    expect(created).toMatchObject({ apiVersion: 'v1', kind: 'Secret', metadata: { namespace, name: 'x' } });
    expect(await cluster.get(secret, { namespace, name: 'x' })).toEqual(created);

    const updated = await cluster.update(secret, { ...created, data: { c: 'Yw==' } });
    expect([updated.data, updated.metadata.uid]).toEqual([{ c: 'Yw==' }, created.metadata.uid]);
    expect(Number(updated.metadata.resourceVersion)).toBeGreaterThan(
      Number(created.metadata.resourceVersion),
    );

    expect(await cluster.delete(secret, created.metadata)).toBeUndefined();
    expect(await cluster.get(secret, created.metadata)).toBeUndefined();
    expect(await cluster.delete(secret, created.metadata)).toBeUndefined();
  });

  test('is refused with a reason', async () => {
    const { namespace, create } = await setUp();
    await create('x');
    const attempts = [
      create('x'),
      create('Bad_Name'),
      create('y', { key: 'bad value' }),
      cluster.create(secret, { metadata: { namespace: 'nowhere', name: 'x' } }),
      cluster.patch(secret, { namespace, name: 'missing' }, { data: {} }),
    ];
    expect(await Promise.all(attempts.map(reasonOf))).toEqual([
      'AlreadyExists',
      'Invalid',
      'Invalid',
      'NotFound',
      'NotFound',
    ]);
  });

  test('is patched by merging, where null removes', async () => {
    const { metadata } = await (await setUp()).create('x', { kept: 'yes' });
    const patch = { metadata: { labels: { added: 'yes' } }, data: { a: null, c: 'Yw==' } };
    const patched = await cluster.patch(secret, metadata, patch);
    expect(patched.data).toEqual({ b: 'Yg==', c: 'Yw==' });
    expect(patched.metadata.labels).toEqual({ kept: 'yes', added: 'yes' });
  });

  test('keeps its version through writes that change nothing', async () => {
    const created = await (await setUp()).create('x');
    const written = [
      await cluster.update(secret, created),
      await cluster.patch(secret, created.metadata, { data: { a: 'YQ==', absent: null } }),
      await cluster.patch(secret, created.metadata, {
        metadata: { labels: {}, annotations: { absent: null } },
      }),
    ];
    expect(written).toEqual([created, created, created]);
  });

  test('cannot be written from a stale version', async () => {
    const stale = await (await setUp()).create('x');
    const { resourceVersion } = stale.metadata;
    await cluster.patch(secret, stale.metadata, { data: { a: null } });
    expect(await reasonOf(cluster.update(secret, stale))).toBe('Conflict');
    expect(await reasonOf(cluster.patch(secret, stale.metadata, { metadata: { resourceVersion } }))).toBe(
      'Conflict',
    );
  });

  test('is safe from writes meant for an earlier one of its name', async () => {
    const { create } = await setUp();
    const first = await create('x');
    await cluster.delete(secret, first.metadata);
    const second = await create('x');
    expect(await reasonOf(cluster.update(secret, first))).toBe('Conflict');
    expect(await reasonOf(cluster.patch(secret, first.metadata, { data: { a: null } }))).toBe('Conflict');
    await cluster.delete(secret, first.metadata);
    expect(await cluster.get(secret, second.metadata)).toEqual(second);
  });
});

describe('a list', () => {
  test('selects by namespace, name and labels', async () => {
    const { create, names } = await setUp();
    await (await setUp()).create('elsewhere', { team: 'red' });
    await Promise.all([create('c'), create('b', { team: 'blue' }), create('a', { team: 'red', tier: '1' })]);
    expect(await names()).toEqual(['a', 'b', 'c']);
    expect(await names({ name: 'b' })).toEqual(['b']);
    expect(await names({ labels: { team: true } })).toEqual(['a', 'b']);
    expect(await names({ labels: { team: 'red' } })).toEqual(['a']);
    expect(await names({ labels: { team: 'blue', tier: true } })).toEqual([]);
  });

  if (onKubernetes) {
    test('is whole although it takes several pages', async () => {
      const { create, names } = await setUp();
      const wanted = Array.from({ length: 510 }, (_, index) => `s${1000 + index}`);
      for (let at = 0; at < wanted.length; at += 30)
        await Promise.all(wanted.slice(at, at + 30).map((name) => create(name)));
      expect(await names()).toEqual(wanted);
    });
  }
});

describe('a watch', () => {
  async function watch(scope: Scope, resourceVersion: string) {
    const reader = new AbortController();
    onTestFinished(() => reader.abort());
    const stream = await cluster.watch(secret, scope, resourceVersion, reader.signal);
    const seen: string[] = [];
    const versions: string[] = [];
    const ended = (async () => {
      for await (const event of stream) {
        if (event.type === 'BOOKMARK') continue;
        seen.push(`${event.type} ${event.object.metadata.name}`);
        versions.push(event.object.metadata.resourceVersion);
      }
    })();
    return { seen, versions, ended, reader };
  }

  test('goes on from a list, ends quietly on abort, and resumes from any event', async () => {
    const { namespace, create } = await setUp();
    await create('before');
    const { resourceVersion } = await cluster.list(secret, { namespace });
    const { metadata } = await create('x');
    const first = await watch({ namespace }, resourceVersion);
    await cluster.patch(secret, metadata, { data: { a: null } });
    await cluster.delete(secret, metadata);
    await expect.poll(() => first.seen).toEqual(['ADDED x', 'MODIFIED x', 'DELETED x']);
    first.reader.abort();
    await first.ended;

    await create('y');
    const second = await watch({ namespace }, first.versions[1]);
    await expect.poll(() => second.seen).toEqual(['DELETED x', 'ADDED y']);
  });

  test('sees an object that enters or leaves its scope as added or deleted', async () => {
    const { namespace, create } = await setUp();
    const { metadata } = await create('x');
    const { seen } = await watch({ namespace, labels: { team: 'red' } }, metadata.resourceVersion);
    for (const team of ['blue', 'red', 'blue', null])
      await cluster.patch(secret, metadata, { metadata: { labels: { team } } });
    await create('last', { team: 'red' });
    await expect.poll(() => seen).toEqual(['ADDED x', 'DELETED x', 'ADDED last']);
  });

  test("sees a namespace's contents go with it", async () => {
    const { namespace, create, names } = await setUp();
    const { seen } = await watch({ namespace }, (await create('x')).metadata.resourceVersion);
    const lingering = await cluster.delete(kinds.namespace, { name: namespace });
    expect(lingering?.metadata.name).toBe(onKubernetes ? namespace : undefined);
    await expect.poll(() => cluster.get(kinds.namespace, { name: namespace })).toBeUndefined();
    await expect.poll(() => seen).toEqual(['DELETED x']);
    expect(await names()).toEqual([]);
  });
});

test('a count quota refuses one too many, until there is room again', async () => {
  const { namespace, create } = await setUp();
  const quota = { metadata: { namespace, name: 'quota' }, spec: { hard: { 'count/secrets': '1' } } };
  await create('first');
  await cluster.create(kinds.resourceQuota, quota);
  // On Kubernetes a quota takes a moment to apply.
  const attempt = () => reasonOf(create('second').then(({ metadata }) => cluster.delete(secret, metadata)));
  await expect.poll(attempt).toBe('QuotaExceeded');
  await cluster.delete(secret, { namespace, name: 'first' });
  await expect.poll(() => reasonOf(create('second'))).toBe('no failure');
});
