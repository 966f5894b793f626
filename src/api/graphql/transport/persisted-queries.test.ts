import { expect, test } from 'vitest';
import type { Caller } from '../../auth/caller.ts';
import { QueryStore, queryRoom } from './persisted-queries.ts';

const tenant = (uid: string) => ({ subject: 'ci', scope: 'READ', namespace: { name: uid, uid } }) as Caller;

test('a full store forgets the tenants that have not used it for longest', () => {
  const store = new QueryStore();
  const query = '.'.repeat(queryRoom.one);
  const others = Array.from({ length: queryRoom.all / queryRoom.one }, (_, index) => tenant(`t${index}`));
  for (const name of ['idle', 'busy']) store.keep(tenant(name), 'hash', query);
  for (const other of others) {
    store.keep(other, 'hash', query);
    store.get(tenant('busy'), 'hash');
  }
  const isKept = (caller: Caller) => store.get(caller, 'hash') === query;
  expect([tenant('idle'), tenant('busy'), ...others.slice(-1)].map(isKept)).toEqual([false, true, true]);
  expect(others.filter(isKept).length).toBeLessThan(others.length);
});
