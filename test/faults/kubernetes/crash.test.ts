// `kill -9` in the middle of changes to functions. Each must then be just as it is before or after an undisturbed run.
import { beforeAll, expect, test } from 'vitest';
import { startBuiltServer } from '../../support/built-server.ts';
import { languageImageSettings, loadLanguageImage } from '../../support/language-images.ts';
import { suiteNeeding } from '../../support/needs.ts';
import {
  dealt,
  expectWholeAndRepeatable,
  killDuring,
  type Profile,
  prepare,
  purge,
  rehearse,
} from '../support/kills.ts';
import { type Operation, operations } from '../support/operations.ts';
import { seed, sized } from '../support/plan.ts';

const kills = sized(16, 1);
const atOnce = 3;

suiteNeeding('kill -9', { npm: ['npm', '--version'] }, () => {
  beforeAll(() => loadLanguageImage('nodejs'));

  test(`at ${kills} moments leaves no function half changed (seed ${seed})`, {
    timeout: kills * 150_000 + 200_000,
  }, async () => {
    // What a killed change leaves is kept for six times as long as a request may take.
    let server = await startBuiltServer({ ...languageImageSettings, TENANTRY_REQUEST_TIMEOUT_SECONDS: '4' });
    const deck = dealt(operations.filter(({ name }) => /^(create|update|delete)/.test(name)));
    const profiles = new Map<Operation, Promise<Profile>>();
    const profileOf = (operation: Operation) =>
      profiles.get(operation) ?? profiles.set(operation, rehearse(server, operation)).get(operation);

    for (let round = 0; round < kills; round++) {
      const chosen = await Promise.all(Array.from({ length: atOnce }, () => profileOf(deck.next().value)));
      const attempts = await Promise.all(chosen.map((profile) => prepare(server, profile)));
      await killDuring(server, attempts, async () => {
        server.child.kill('SIGKILL');
        await server.ended;
        expect(server.stderr).not.toContain('"level":"error"');
      });
      server = await startBuiltServer(server.settings);
      await Promise.all(attempts.map((attempt) => expectWholeAndRepeatable(server, attempt)));
      await Promise.all(attempts.map(({ tenant }) => purge(server, tenant)));
    }

    const found = (await Promise.all(profiles.values())).map(({ operation, found }) => [
      operation.name,
      found,
    ]);
    console.table(Object.fromEntries(found));
    expect(found.filter(([, progress]) => progress['under way'] > 0).length).toBeGreaterThanOrEqual(
      sized(5, 0),
    );
  });
});
