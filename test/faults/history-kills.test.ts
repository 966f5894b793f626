// `kill -9` while tenants are onboarded and functions are called, on each store of the history.
import { setTimeout as pause } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { watchNamespaces } from '../../src/client/index.ts';
import * as op from '../generated/operations.ts';
import { answering, brief, call } from '../support/api.ts';
import { startBuiltServer } from '../support/built-server.ts';
import { onEachStore } from '../support/history.ts';
import { callsBilled } from '../support/usage.ts';
import { seed, seededRandom, sized } from './support/plan.ts';

const [tenants, kills] = [sized(1000, 60), sized(20, 2)];
const atOnce = 8;
const parts = ['provisioner', 'executor', 'router', 'buildermgr', 'timer'];
const oneOnboarding = [
  ...['DISCOVERED', 'REGISTERING', 'ACTIVE'],
  ...parts.flatMap((part) => [`${part} REGISTERING`, `${part} ACTIVE`]),
].sort();

onEachStore((newDatabase) => {
  test(`a client follows ${tenants} onboardings across ${kills} kills, and sees each change once (seed ${seed})`, async () => {
    const random = seededRandom();
    let server = await startBuiltServer({
      TENANTRY_DATABASE_URL: (await newDatabase()) ?? '',
      TENANTRY_WARM_HOSTS: '0',
    });
    const { admin } = server;
    const events = [];
    const watch = watchNamespaces(admin.socket({ retryAttempts: 0 }), {
      onEvent: (event) => events.push(event),
    });
    onTestFinished(watch.stop);
    const names = Array.from({ length: tenants }, (_, index) => `tenant-${index}`);
    const waiting = [...names];
    /** Onboards until the server is gone. What was not acknowledged is asked for again. */
    async function onboard(onAcknowledged: () => void): Promise<void> {
      for (let name = waiting.shift(); name; name = waiting.shift()) {
        const answer = await admin.raw(op.OnboardTenantDocument, { input: { name } }).catch(() => undefined);
        if (!answer) return void waiting.unshift(name);
        expect(answer.data.onboardTenant.userErrors).toEqual([]);
        onAcknowledged();
      }
    }

    for (let left = kills; left >= 0; left--) {
      // Every other kill finds the client live, and the rest find it still away or catching up.
      if (left % 2 === 0) await expect.poll(() => watch.status).toBe('live');
      let untilKill = left > 0 ? Math.ceil(((0.5 + random() / 2) * waiting.length) / (left + 1)) : -1;
      const { child, ended, settings } = server;
      const killSoon = () => --untilKill === 0 && pause(random() * 20).then(() => child.kill('SIGKILL'));
      await Promise.all(Array.from({ length: atOnce }, () => onboard(killSoon)));
      if (left === 0) break;
      expect([await ended, /"level":"error"/.test(server.stderr)]).toEqual([null, false]);
      server = await startBuiltServer(settings);
    }
    await expect
      .poll(() => [...watch.items.values()].filter(({ phase }) => phase === 'ACTIVE').length)
      .toBe(tenants);

    const changes = events.filter(({ kind }) => kind !== 'SYNCED');
    expect(changes.filter(({ kind }) => kind === 'RESET' || kind === 'SNAPSHOT')).toEqual([]);
    for (const name of names)
      expect(
        changes
          .filter(({ namespace }) => namespace.name === name)
          .map(brief)
          .sort(),
        name,
      ).toEqual(oneOnboarding);
    const fresh = watchNamespaces(admin.socket());
    onTestFinished(fresh.stop);
    await expect.poll(() => fresh.status).toBe('live');
    expect(watch.items).toEqual(fresh.items);
    const acknowledged = new Set<string>();
    for (let after: string, more = true; more; ) {
      const { nodes, pageInfo } = await admin.send(op.AuditLogDocument, { outcome: 'OK', first: 500, after });
      for (const { tenant } of nodes) acknowledged.add(tenant);
      [after, more] = [pageInfo.endCursor, pageInfo.hasNextPage];
    }
    expect(acknowledged).toEqual(new Set(names));
  });

  test('a clean stop under load loses no call, and a kill counts none twice and keeps what was stored unasked', async () => {
    let server = await startBuiltServer({
      TENANTRY_DATABASE_URL: (await newDatabase()) ?? '',
      TENANTRY_WARM_HOSTS: '0',
    });
    await server.admin.onboard('acme');
    const { url } = await server.admin.deploy({ namespace: 'acme', name: 'f', code: answering('1') });
    /** Calls until the server is gone, and resolves to when each call was answered, and when the signal was sent. */
    async function callUntil(signal: NodeJS.Signals, afterMs: number) {
      const answeredAt: number[] = [];
      let signalledAt: number | undefined;
      async function caller(): Promise<void> {
        while ((await call(url).catch(() => undefined))?.status === 200) {
          answeredAt.push(performance.now());
          if (signalledAt || answeredAt.at(-1) - answeredAt[0] < afterMs) continue;
          signalledAt = performance.now();
          server.child.kill(signal);
        }
      }
      await Promise.all([caller(), caller()]);
      await server.ended;
      server = await startBuiltServer(server.settings);
      return { answeredAt, signalledAt };
    }

    const made = (await callUntil('SIGTERM', 200)).answeredAt.length;
    expect(await callsBilled(server.admin)).toBe(made);
    const { answeredAt, signalledAt } = await callUntil('SIGKILL', 3000);
    const kept = (await callsBilled(server.admin)) - made;
    // Each caller may have had one call that was counted and never answered.
    expect(kept).toBeLessThanOrEqual(answeredAt.length + 2);
    // The short form runs beside other tests, which can hold a commit up for longer than a second.
    expect(kept).toBeGreaterThanOrEqual(sized(answeredAt.filter((at) => at < signalledAt - 1000).length, 1));
  });
});
