import { spawnSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { describe, test } from 'vitest';

/** What a suite needs, each with a command that succeeds only where it is present. */
export type Needs = Record<string, string[]>;

/** Many suites have the same needs, and asking pip or npm takes a second. */
const succeeded = new Set<string>();

function succeeds(command: string[]): boolean {
  const [[program, ...args], key] = [command, JSON.stringify(command)];
  if (!succeeded.has(key) && spawnSync(program, args, { stdio: 'ignore' }).status === 0) succeeded.add(key);
  return succeeded.has(key);
}

/** A suite that is skipped, by name and with the reason, where something is lacking. In CI it then fails. */
export function suiteNeeding(title: string, needs: Needs, tests: () => void): void {
  const lacking = Object.keys(needs).filter((need) => !succeeds(needs[need]));
  const notice = `Skipped the suite "${title}", for lack of: ${lacking.join(', ')}`;
  if (lacking.length === 0) {
    describe(title, tests);
  } else if (process.env.TENANTRY_TEST_NO_SKIP === '1') {
    test(title, () => Promise.reject(new Error(notice)));
  } else {
    // `npm test` prints these at its very end, where they are seen.
    if (process.env.TENANTRY_TEST_CLOSING_LOG)
      appendFileSync(process.env.TENANTRY_TEST_CLOSING_LOG, `${notice}\n`);
    test.skip(notice);
  }
}
