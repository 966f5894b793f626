import { pino } from 'pino';
import { describe, expect, test } from 'vitest';
import { Cache } from './cache.ts';
import type { Listing, Scope } from './index.ts';
import { kinds } from './kinds.ts';
import type { Secret, StringMap } from './objects.ts';

/** `at('a/x#1', 5)` is x in namespace a, with UID `a/x#1`, at version 5. */
function at(uid: string, version: number | bigint, labels?: StringMap): Secret {
  const [namespace = '', name = ''] = uid.split(/[/#]/);
  return { metadata: { namespace, name, uid, labels, resourceVersion: `${version}`, creationTimestamp: '' } };
}
const brief = ({ metadata }: Secret): string => `${metadata.uid}@${metadata.resourceVersion}`;
const listing = (version: number | bigint, ...items: Secret[]) => ({ items, resourceVersion: `${version}` });

function slowList() {
  let answer: (listing: Listing<Secret>) => void = () => {};
  const promise = new Promise<Listing<Secret>>((resolve) => {
    answer = resolve;
  });
  return { list: () => promise, answer };
}

function setUp(scope?: Scope) {
  const cache = new Cache(kinds.secret, pino({ level: 'silent' }), { scope });
  const changes: string[] = [];
  cache.onChange(({ object, current, previous }) => {
    const sign = previous ? '~' : '+';
    changes.push((current ? sign : '-') + brief(object));
  });
  const hear = (type: 'ADDED' | 'MODIFIED' | 'DELETED', object: Secret) => cache.applyEvent({ type, object });
  return { cache, changes, hear, held: () => cache.all().map(brief).sort() };
}

describe('our own writes', () => {
  test('are not undone or repeated by a late watch', () => {
    const { cache, changes, hear } = setUp();
    cache.applyWrite(at('a/x#1', 1));
    cache.applyWrite(at('a/x#1', 2));
    hear('ADDED', at('a/x#1', 1));
    hear('MODIFIED', at('a/x#1', 2));
    expect(changes).toEqual(['+a/x#1@1', '~a/x#1@2']);
  });

  test('do not revive what the watch has seen deleted since', () => {
    const { cache, hear, held } = setUp();
    hear('ADDED', at('a/x#1', 1));
    hear('DELETED', at('a/x#1', 2));
    cache.applyWrite(at('a/x#1', 1));
    expect(held()).toEqual([]);
  });

  test('keep a deleted object deleted, and its successor alive, while the watch catches up', () => {
    const { cache, changes, hear } = setUp();
    cache.applyWrite(at('a/x#1', 1));
    cache.applyDeletion(at('a/x#1', 1).metadata);
    hear('ADDED', at('a/x#1', 1));
    cache.applyWrite(at('a/x#2', 3));
    hear('DELETED', at('a/x#1', 2));
    expect(changes).toEqual(['+a/x#1@1', '-a/x#1@1', '+a/x#2@3']);
  });

  test('take an object out of scope, unless it has come back since', () => {
    const inside = { ours: 'yes' };
    const { cache, hear, held } = setUp({ labels: inside });
    hear('ADDED', at('a/x#1', 1, inside));
    cache.applyWrite(at('a/x#1', 2));
    expect(held()).toEqual([]);
    hear('DELETED', at('a/x#1', 2));
    hear('ADDED', at('a/x#1', 3, inside));
    cache.applyWrite(at('a/x#1', 2));
    expect(held()).toEqual(['a/x#1@3']);
  });
});

describe('a relist', () => {
  test('reports missed deletions, changes and successors, and nothing else', async () => {
    const { cache, changes } = setUp();
    const same = at('a/same#1', 1);
    await cache.reload(async () => listing(4, same, at('a/gone#1', 2), at('a/edit#1', 3), at('a/x#1', 4)));
    changes.length = 0;
    await cache.reload(async () => listing(9, same, at('a/edit#1', 7), at('a/x#2', 8)));
    expect(changes).toEqual(['-a/gone#1@2', '-a/x#1@4', '~a/edit#1@7', '+a/x#2@8']);
  });

  test('keeps the writes and deletions that raced it', async () => {
    const { cache, hear, held } = setUp();
    hear('ADDED', at('a/gone#1', 1));
    const { list, answer } = slowList();
    const reload = cache.reload(list);
    cache.applyWrite(at('a/new#1', 6));
    cache.applyWrite(at('a/edit#1', 7));
    cache.applyDeletion(at('a/gone#1', 1).metadata);
    answer(listing(5, at('a/gone#1', 1), at('a/edit#1', 2)));
    await reload;
    expect(held()).toEqual(['a/edit#1@7', 'a/new#1@6']);
  });

  test('follows a cluster that was restored to lower versions', async () => {
    const { cache, hear, held } = setUp();
    hear('ADDED', at('a/x#1', 90));
    await cache.reloadNamespace('a', async () => listing(95, at('a/x#1', 90)));
    await cache.reload(async () => listing(5, at('a/x#1', 3)));
    hear('ADDED', at('a/y#1', 6));
    expect(held()).toEqual(['a/x#1@3', 'a/y#1@6']);
  });
});

describe('reloading one namespace', () => {
  test("drops a former owner's objects for good, and leaves other namespaces to the watch", async () => {
    const { cache, hear, held } = setUp();
    hear('ADDED', at('a/old#1', 1));
    await cache.reloadNamespace('a', async () => listing(9, at('a/new#1', 8)));
    hear('MODIFIED', at('a/old#1', 2));
    hear('ADDED', at('b/x#1', 3));
    expect(held()).toEqual(['a/new#1@8', 'b/x#1@3']);
    hear('MODIFIED', at('a/new#1', 10));
    expect(held()).toEqual(['a/new#1@10', 'b/x#1@3']);
  });

  test('yields to a watch that has overtaken it', async () => {
    const { cache, hear, held } = setUp();
    hear('ADDED', at('a/x#1', 10));
    await cache.reloadNamespace('a', async () => listing(9));
    expect(held()).toEqual(['a/x#1@10']);
  });

  test('yields to a later one that has overtaken it', async () => {
    const { cache, held } = setUp();
    await cache.reloadNamespace('a', async () => listing(10, at('a/x#1', 10)));
    await cache.reloadNamespace('a', async () => listing(9));
    expect(held()).toEqual(['a/x#1@10']);
  });

  test('is not undone by an older relist that answers later', async () => {
    const { cache, hear, held } = setUp();
    const { list, answer } = slowList();
    const reload = cache.reload(list);
    await cache.reloadNamespace('a', async () => listing(9, at('a/new#1', 8)));
    answer(listing(5, at('a/old#1', 1), at('b/x#1', 2)));
    await reload;
    expect(held()).toEqual(['a/new#1@8', 'b/x#1@2']);
    hear('DELETED', at('a/old#1', 6));
    hear('ADDED', at('a/new#1', 8));
    expect(held()).toEqual(['a/new#1@8', 'b/x#1@2']);
  });
});

test('a listener that throws disturbs neither the cache nor later listeners', () => {
  const { cache, hear, held } = setUp();
  const heard: string[] = [];
  cache.onChange(() => {
    throw new Error('broken');
  });
  cache.onChange(({ object }) => heard.push(brief(object)));
  hear('ADDED', at('a/x#1', 1));
  expect([held(), heard]).toEqual([['a/x#1@1'], ['a/x#1@1']]);
});

test('an index follows every change, at a cost that does not grow with the other objects', () => {
  const { cache, hear } = setUp();
  let asked = 0;
  const byTeam = ({ metadata }: Secret) => {
    asked++;
    return metadata.labels?.teams.split('.') ?? [];
  };
  const of = (team: string) => cache.find('a', byTeam, team).map(brief).sort();
  for (let count = 1; count <= 100; count++) hear('ADDED', at(`a/idle${count}#1`, count));
  hear('ADDED', at('a/x#1', 101, { teams: 'red.blue' }));
  hear('ADDED', at('b/x#1', 102, { teams: 'red' }));
  expect(of('red')).toEqual(['a/x#1@101']);

  asked = 0;
  hear('ADDED', at('a/y#1', 103, { teams: 'red' }));
  hear('MODIFIED', at('a/x#1', 104, { teams: 'red.green' }));
  expect(['red', 'blue', 'green'].map(of)).toEqual([['a/x#1@104', 'a/y#1@103'], [], ['a/x#1@104']]);
  hear('ADDED', at('a/x#2', 105));
  hear('DELETED', at('a/y#1', 106));
  expect([of('red'), cache.has('a', byTeam, 'green')]).toEqual([[], false]);
  expect(asked).toBeLessThan(10);
});

test.each([2n ** 53n, 10n ** 40n - 2n])(
  'versions from %s on are told apart and kept in order',
  async (base) => {
    const { cache, changes, hear } = setUp();
    await cache.reload(async () => listing(base, at('a/x#1', base)));
    hear('MODIFIED', at('a/x#1', base + 1n));
    cache.applyWrite(at('a/x#1', base + 3n));
    hear('MODIFIED', at('a/x#1', base + 2n));
    await cache.reloadNamespace('a', async () => listing(base + 4n, at('a/x#1', base + 4n)));
    await cache.catchUp(async () => listing(base + 5n, at('a/x#1', base + 5n)));
    expect(changes.map((change) => BigInt(change.split('@')[1] ?? '') - base)).toEqual([0n, 1n, 3n, 4n, 5n]);
  },
);
