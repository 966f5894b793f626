import { expect, test } from 'vitest';
import { settle } from '../../test/support/fake-clock.ts';
import { whenAborted } from '../lib/signals.ts';
import { Modules } from './modules.ts';

function setUp() {
  const lifetime = new AbortController();
  const events: string[] = [];
  const traced = (name: string) => async (signal: AbortSignal) => {
    events.push(`${name} begins`);
    await whenAborted(signal);
    await settle();
    events.push(`${name} ends`);
  };
  return {
    lifetime,
    events,
    modules: new Modules(lifetime.signal),
    module: { run: traced('run'), lead: traced('lead') },
  };
}

test('a module runs once, and leads anew in each term', async () => {
  const { lifetime, events, modules, module } = setUp();
  modules.start([module]);
  expect(events.splice(0)).toEqual(['run begins']);

  const first = new AbortController();
  modules.lead(first.signal);
  first.abort();
  await expect.poll(() => events).toEqual(['lead begins', 'lead ends']);
  modules.lead(new AbortController().signal);
  lifetime.abort();
  await modules.ended();
  expect(events.slice(2).sort()).toEqual(['lead begins', 'lead ends', 'run ends']);
});

test('a module joins the term that is under way, and stepping down waits for its work', async () => {
  const { lifetime, events, modules, module } = setUp();
  modules.lead(lifetime.signal);
  modules.start([module]);
  await modules.stepDown();
  modules.start([{ lead: module.lead }]);
  expect(events).toEqual(['run begins', 'lead begins', 'lead ends']);
});

test('a module that fails keeps no other from starting, and is reported', async () => {
  const { events, modules, module } = setUp();
  modules.start([{ run: () => JSON.parse('{') }, module]);
  expect(events).toEqual(['run begins']);
  expect(await modules.failed).toMatchObject({ cause: expect.any(SyntaxError) });
});
