import { expect, test } from 'vitest';
import { fakeBasics, settle } from '../../../test/support/fake-clock.ts';
import { labels } from '../../cluster/markers.ts';
import { PlanSpreader } from './spreader.ts';

test('slow parts pace a change, except for a new leader, whose API waits for it', async () => {
  const namespaces = Array.from({ length: 100 }, (_, index) => ({
    metadata: { name: `tenant-${index}`, labels: { [labels.plan]: 'pro' } },
  }));
  const reported: string[] = [];
  let endFirstTurn: () => void;
  const firstTurn = new Promise<void>((resolve) => {
    endFirstTurn = resolve;
  });
  const spreader = new PlanSpreader(fakeBasics(), {
    namespaces: { all: () => namespaces },
    manager: { caughtUp: () => (reported.length <= 32 ? firstTurn : new Promise(() => {})) },
    policy: { plans: new Map() },
    reportAgain: (name) => reported.push(name),
  });
  spreader.changed('pro');
  await expect.poll(() => reported).toHaveLength(32);
  await settle();
  expect(reported).toHaveLength(32);

  const finished = spreader.finishAtOnce();
  endFirstTurn();
  await finished;
  expect([reported.length, spreader.isSpreading('pro')]).toEqual([100, false]);
});
