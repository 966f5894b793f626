import { setImmediate as turn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { FairSlots } from './fair-slots.ts';

function jobs(total: number, perTenant: number) {
  const slots = new FairSlots({ total, perTenant });
  const running = new Map<string, () => void>();
  return {
    running: () => turn().then(() => [...running.keys()]),
    add: (name: string, signal = new AbortController().signal) =>
      slots.run(name[0], signal, () => new Promise<void>((resolve) => running.set(name, resolve))),
    finish(name: string) {
      running.get(name)();
      running.delete(name);
    },
  };
}

test('a tenant holds no more than its share, and all no more than the total', async () => {
  const { add, running } = jobs(3, 2);
  for (const name of ['a1', 'a2', 'a3', 'b1', 'c1']) void add(name);
  expect(await running()).toEqual(['a1', 'a2', 'b1']);
});

test('tenants take turns, however long the queue of one is', async () => {
  const { add, running, finish } = jobs(1, 1);
  for (const name of ['a1', 'a2', 'a3', 'b1', 'b2', 'c1']) void add(name);
  const order = [];
  while (order.length < 6) {
    order.push(...(await running()));
    finish(order.at(-1));
  }
  expect(order).toEqual(['a1', 'b1', 'c1', 'a2', 'b2', 'a3']);
});

test('one that withdraws never runs, and takes no slot', async () => {
  const { add, running, finish } = jobs(1, 1);
  const leaving = new AbortController();
  const [, withdrawn] = [add('a1'), add('a2', leaving.signal), add('a3')];
  leaving.abort(new Error('withdrawn'));
  await expect(withdrawn).rejects.toThrow('withdrawn');
  await running();
  finish('a1');
  expect(await running()).toEqual(['a3']);
});

test('a tenant that asks for many waits, and does not keep one that asks for few waiting', async () => {
  const slots = new FairSlots({ total: 10, perTenant: (left) => left / 2 });
  const order: string[] = [];
  const release = await slots.acquire('a', undefined, 4);
  const many = slots.acquire('b', undefined, 4).then(() => order.push('many'));
  (await slots.acquire('b', undefined, 1))();
  expect([order, slots.tryAcquire('a', 2)]).toEqual([[], undefined]);
  release();
  await many;
});
