import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { temporaryDirectory } from '../../../test/support/backend.ts';
import { systemClock } from '../../lib/clock.ts';
import { Database } from '../../lib/database.ts';
import { kinds } from '../kinds.ts';
import { EmbeddedCluster } from './embedded-cluster.ts';

function open(path = join(temporaryDirectory(), 'tenantry.db')) {
  const cluster = new EmbeddedCluster(systemClock, path);
  onTestFinished(() => cluster.close());
  const create = (name: string, namespace?: string) =>
    cluster.create(namespace ? kinds.configMap : kinds.namespace, { metadata: { name, namespace } });
  const names = async (kind) => (await cluster.list(kind, {})).items.map(({ metadata }) => metadata.name);
  return { path, cluster, create, names };
}

const outcomes = async (writes: Promise<unknown>[]) =>
  (await Promise.allSettled(writes)).map((result) => result.reason?.reason ?? 'done');

test("writes that wait together each see their namespace's earlier ones, and fail alone", async () => {
  const { cluster, create, names } = open();
  const writes = ['a', 'b', 'c'].flatMap((namespace) => [
    create(namespace),
    create('settings', namespace),
    create('settings', namespace),
  ]);
  writes.push(cluster.delete(kinds.namespace, { name: 'b' }), create('late', 'b'));

  const each = ['done', 'done', 'AlreadyExists'];
  expect(await outcomes(writes)).toEqual([...each, ...each, ...each, 'done', 'NotFound']);
  expect([await names(kinds.namespace), await names(kinds.configMap)]).toEqual([
    ['a', 'c'],
    ['settings', 'settings'],
  ]);
});

test('a commit that fails is heard of by no watch, and the next one succeeds', async () => {
  const { path, cluster, create, names } = open();
  const other = new Database(path);
  other.script("CREATE TRIGGER fault BEFORE UPDATE ON revision BEGIN SELECT raise(FAIL, 'no room'); END");
  const watch = await cluster.watch(kinds.namespace, {}, '0', new AbortController().signal);
  expect(await outcomes([create('a'), create('b'), create('c')])).toEqual(Array(3).fill('Unavailable'));

  other.script('DROP TRIGGER fault');
  other.close();
  await create('d');
  const { value } = await watch[Symbol.asyncIterator]().next();
  expect([value.object.metadata.name, await names(kinds.namespace)]).toEqual(['d', ['d']]);
});

test('closing waits for the writes that were accepted, and refuses later ones', async () => {
  const { path, cluster, create } = open();
  const accepted = [create('a'), create('b')];
  const closed = cluster.close();
  expect(await outcomes([...accepted, create('c')])).toEqual(['done', 'done', 'Unavailable']);
  await closed;
  // The file alone holds them, without its log.
  copyFileSync(path, `${path}.copy`);
  expect(await open(`${path}.copy`).names(kinds.namespace)).toEqual(['a', 'b']);
});
