import { expect, test } from 'vitest';
import { settle } from '../../test/support/fake-clock.ts';
import { facts, startManager } from '../../test/support/manager.ts';
import { fromStored, type StoredRecord, toStored } from './stored-record.ts';
import { blankSettings } from './tenant-settings.ts';

const labelled = (labels: Record<string, string>) => facts('uid', { settings: { ...blankSettings, labels } });

/** A new server, whose namespace has a label, goes on from the record of one that had none. */
async function takeOver(asStored: (record: StoredRecord) => StoredRecord) {
  const first = startManager();
  first.manager.observe('acme', facts('uid'));
  await settle();
  first.stop();
  const next = startManager();
  next.manager.hold();
  next.manager.observe('acme', labelled({ team: 'blue' }));
  next.manager.resume([fromStored(asStored(toStored(first.records.get('acme'))))]);
  await settle();
  expect(next.records.get('acme')).toMatchObject({ phase: 'ACTIVE', labels: { team: 'blue' } });
  return next;
}

test('a label that was added while no server ran is a change', async () => {
  expect((await takeOver((record) => record)).changes).toMatchObject([{ kind: 'UPDATED' }]);
});

test('labels are no change to a record that was stored before records had any, and later ones are', async () => {
  const { changes, manager } = await takeOver(({ labels: _, ...record }) => record);
  expect(changes).toEqual([]);
  manager.observe('acme', labelled({ team: 'red' }));
  expect(changes).toMatchObject([{ kind: 'UPDATED', record: { labels: { team: 'red' } } }]);
});
