// Webhooks on one server, which is killed while tenants are onboarded, or loses its PostgreSQL.
import { setTimeout as pause } from 'node:timers/promises';
import { expect, test } from 'vitest';
import * as op from '../generated/operations.ts';
import type { Api } from '../support/api.ts';
import { startBuiltServer } from '../support/built-server.ts';
import { listenTo } from '../support/endpoint.ts';
import { onEachStore } from '../support/history.ts';
import { seed, seededRandom, sized } from './support/plan.ts';

const [tenantsPerKill, kills] = [sized(25, 8), sized(20, 2)];

async function statusesOf(admin: Api) {
  const countOf = async (status?: string[]) =>
    (await admin.raw(op.WebhookDeliveriesDocument, { name: 'shop', status })).data?.webhook?.deliveries
      .totalCount;
  return { all: await countOf(), succeeded: await countOf(['SUCCEEDED']) };
}

onEachStore((newDatabase, postgresql) => {
  const start = async () =>
    startBuiltServer({ TENANTRY_DATABASE_URL: (await newDatabase()) ?? '', TENANTRY_WARM_HOSTS: '0' });

  test(`each onboarding is told under one id across ${kills} kills (seed ${seed})`, async () => {
    const random = seededRandom();
    let server = await start();
    const { admin } = server;
    const { endpoint, told } = await listenTo(admin, 'shop');
    const names: string[] = [];

    for (let round = 0; round < kills; round++) {
      const batch = Array.from({ length: tenantsPerKill }, (_, index) => `tenant-${round}-${index}`);
      names.push(...batch);
      // Every other kill is sure to find a request unanswered. The rest fall anywhere in the onboardings.
      const findsRequest = round % 2 === 1;
      const arrived = endpoint.requests.length;
      endpoint.status = findsRequest ? undefined : 204;
      const asked = batch.map((name) => admin.raw(op.OnboardTenantDocument, { input: { name } }));
      const answered = Promise.allSettled(asked);
      if (findsRequest)
        await expect.poll(() => endpoint.requests.length, { interval: 1 }).toBeGreaterThan(arrived);
      else await Promise.race(asked).then(() => pause(random() * 200));
      server.child.kill('SIGKILL');
      await answered;
      expect([await server.ended, /"level":"error"/.test(server.stderr)]).toEqual([null, false]);

      endpoint.status = 204;
      server = await startBuiltServer(server.settings);
      await Promise.all(batch.map((name) => admin.onboard(name)));
      await expect.poll(() => statusesOf(admin)).toEqual({ all: names.length, succeeded: names.length });
    }
    expect(told().sort()).toEqual(names.map((name) => `tenant.active ${name}`).sort());
    expect(endpoint.requests.length).toBeGreaterThan(names.length);
  });

  if (!postgresql) return;

  test('what happens while the store is away is told when it is back', async () => {
    const { admin } = await start();
    await admin.onboard('acme');
    const { endpoint, told } = await listenTo(admin, 'shop');
    endpoint.status = undefined;
    await admin.onboard('globex');
    const request = await endpoint.next();

    await postgresql.stop();
    request.answer(204);
    endpoint.status = 204;
    await expect.poll(async () => (await fetch(`${admin.url}/readyz`)).text()).toContain('history store');
    await admin.change(op.SuspendTenantDocument, { name: 'acme' });
    await postgresql.start();

    await expect.poll(() => statusesOf(admin)).toEqual({ all: 2, succeeded: 2 });
    expect([told(), endpoint.requests.length]).toEqual([
      ['tenant.active globex', 'tenant.suspended acme'],
      2,
    ]);
  });
});
