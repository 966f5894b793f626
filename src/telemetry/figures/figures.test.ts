import { expect, test } from 'vitest';
import { fakeBasics } from '../../../test/support/fake-clock.ts';
import { Cache } from '../../cluster/cache.ts';
import { kinds } from '../../cluster/kinds.ts';
import { RecordStore } from '../../tenants/record-store.ts';
import { Figures } from './figures.ts';
import { minuteMs } from './recent-calls.ts';

test.each([
  ['ran', 7, 1],
  ['got no instance', undefined, 0],
])('the figures of a tenant whose call %s last as long as its record', async (_how, executionMs, billed) => {
  const basics = fakeBasics();
  const records = new RecordStore(basics);
  const caches = { functions: new Cache(kinds.function, basics.log) };
  const figures = new Figures(basics, { records, caches, invoker: { onCall() {} } });
  figures.lead(basics.signal);
  const tenant = { name: 'acme', uid: 'first' };
  const kept = () => [figures.recentCallsOf(tenant.uid).latest(10).length, figures.usageOf(tenant).calls];

  records.publish({ kind: 'PHASE_CHANGED', record: { ...tenant, phase: 'REMOVED' } });
  figures.count({ tenant, functionName: 'f', endedAt: basics.clock.now(), latencyMs: 9, executionMs });
  await basics.clock.advance(minuteMs);
  expect(kept()).toEqual([1, billed]);

  records.forget(tenant.name);
  await basics.clock.advance(minuteMs);
  expect(kept()).toEqual([0, 0]);
});
