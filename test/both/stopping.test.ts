// An instance that is stopped gets to clean up. Each language's own way is tested with its host.
import { expect, test } from 'vitest';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { onKubernetes, uniqueName } from '../support/backend.ts';
import { startGate } from '../support/gate.ts';
import { startServer } from '../support/server.ts';

/** It takes longer than a broken instance is given, and then waits for the gate. */
const cleaningUp = (gateUrl: string) => `setInterval(() => {}, 1000);
  process.on('SIGTERM', async () => {
    await require('node:timers/promises').setTimeout(2500);
    await fetch('${gateUrl}');
    console.log('cleaned up');
  });
  ${answering('1')}`;

async function deployed(settings = {}) {
  const [server, gate] = await Promise.all([startServer({ settings }), startGate()]);
  const fn = { namespace: (await server.admin.onboard(uniqueName('stop'))).name, name: 'f' };
  const { url } = await server.admin.deploy({ ...fn, code: cleaningUp(gate.url) });
  expect((await call(url)).body).toBe('1');
  const log = async () => (await server.admin.send(op.LogsDocument, fn)).logs.map(({ text }) => text);
  return { server, gate, fn, log };
}

test('an instance cleans up when it is replaced, and when its tenant is retired', async () => {
  const { server, gate, fn, log } = await deployed();
  const laterGate = await startGate();
  await server.admin.change(op.UpdateFunctionDocument, { ...fn, code: cleaningUp(laterGate.url) });
  await gate.holding(1);
  gate.open();
  await expect.poll(log).toEqual(['cleaned up']);

  const retired = server.admin.retire(fn.namespace);
  await laterGate.holding(1);
  laterGate.open();
  await retired;
});

if (!onKubernetes) {
  test('what an instance prints while the server stops is in its log afterwards', async () => {
    const { server, gate, log } = await deployed();
    gate.open();
    await server.restart();
    expect(await log()).toEqual(['cleaned up']);
  });

  test("a clean-up is cut off when the server's drain time is over", async () => {
    const { server, log } = await deployed({ TENANTRY_DRAIN_SECONDS: '1' });
    await server.restart();
    expect(await log()).toEqual(['The instance was ended because the server could wait for it no longer.']);
  });
}
