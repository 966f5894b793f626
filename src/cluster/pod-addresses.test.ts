import { pino } from 'pino';
import { expect, test } from 'vitest';
import { Cache } from './cache.ts';
import { kinds } from './kinds.ts';
import { podAddressesIn } from './pod-addresses.ts';

test('an address is held until the last pod that shows it has ended or gone', () => {
  const cache = new Cache(kinds.pod, pino({ level: 'silent' }));
  const isHeld = podAddressesIn([cache]);
  const held = (): string[] => ['10.0.0.1', 'fd00::1'].filter(isHeld);
  let version = 0;
  const show = (name: string, phase: string, ...addresses: string[]): void =>
    cache.applyWrite({
      metadata: { namespace: 'a', name, uid: name, resourceVersion: `${++version}`, creationTimestamp: '' },
      status: { phase, podIPs: addresses.map((ip) => ({ ip })) },
    });
  show('old', 'Running', '10.0.0.1', 'fd00::1');
  show('new', 'Pending', '10.0.0.1');
  expect(held()).toEqual(['10.0.0.1', 'fd00::1']);
  show('old', 'Failed', '10.0.0.1', 'fd00::1');
  expect(held()).toEqual(['10.0.0.1']);
  cache.applyDeletion({ namespace: 'a', name: 'new', uid: 'new' });
  expect(held()).toEqual([]);
});
