// Kills a server in the middle of operations, and compares what becomes of each with an undisturbed run.
import { setTimeout as pause } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { expect } from 'vitest';
import { uniqueName } from '../../support/backend.ts';
import type { BuiltServer } from '../../support/built-server.ts';
import type { Operation } from './operations.ts';
import { seededRandom } from './plan.ts';
import { objectsOf, storedOf } from './remains.ts';
import { restingStateOf, stateOf, type TenantState } from './tenant-state.ts';

/** What an operation does when nothing disturbs it, and where the kills have found it. */
export interface Profile {
  operation: Operation;
  before: TenantState;
  after: TenantState;
  /** The time after its sending within which the next kill for it falls. */
  windowMs: number;
  found: Record<Progress, number>;
}

type Progress = 'not begun' | 'under way' | 'finished';

interface Attempt {
  profile: Profile;
  tenant: string;
  acknowledged?: true;
  finished?: true;
}

/** For whatever may wait for a build. */
const patiently = { timeout: 120_000, interval: 50 };
export const random = seededRandom();

/** Every item once in a random order, and then again. */
export function* dealt<T>(items: T[]): Generator<T, never> {
  for (;;) {
    const deck = [...items];
    while (deck.length > 0) yield deck.splice(Math.floor(random() * deck.length), 1)[0];
  }
}

async function perform(
  { admin, child }: BuiltServer,
  operation: Operation,
  attempt: Omit<Attempt, 'profile'>,
) {
  expect(await operation.send(admin, attempt.tenant), operation.name).toEqual([]);
  attempt.acknowledged = true;
  const isBuilding = async () => (await admin.fn(attempt.tenant, 'f')).status === 'BUILDING';
  if (operation.builds) await expect.poll(() => !child.killed && isBuilding(), patiently).toBe(false);
  if (!child.killed) attempt.finished = true;
}

export async function rehearse(server: BuiltServer, operation: Operation): Promise<Profile> {
  const tenant = uniqueName('rehearsal');
  await operation.prepare(server.admin, tenant);
  const before = await restingStateOf(server, tenant);
  const sentAt = performance.now();
  await perform(server, operation, { tenant });
  const windowMs = performance.now() - sentAt;
  const after = await restingStateOf(server, tenant);
  expect(after).not.toEqual(before);
  await purge(server, tenant);
  return { operation, before, after, windowMs, found: { 'not begun': 0, 'under way': 0, finished: 0 } };
}

export async function purge({ admin }: BuiltServer, tenant: string): Promise<void> {
  if (await admin.tenant(tenant)) await admin.retire(tenant, 'PURGE');
}

export async function prepare(server: BuiltServer, profile: Profile): Promise<Attempt> {
  const tenant = uniqueName('t');
  await profile.operation.prepare(server.admin, tenant);
  await expect.poll(() => storedOf(server, tenant), patiently).toEqual(profile.before.stored);
  return { profile, tenant };
}

export async function killDuring(
  server: BuiltServer,
  attempts: Attempt[],
  kill: () => Promise<void>,
): Promise<void> {
  const objectsOfEach = () => Promise.all(attempts.map(({ tenant }) => objectsOf(server, tenant)));
  const earlier = await objectsOfEach();
  const { child } = server;
  const performed = attempts.map((attempt) =>
    perform(server, attempt.profile.operation, attempt).catch((error) => {
      // Once the server is killed a request may fail, but an answer that does arrive must be right.
      if (!child.killed || (!attempt.acknowledged && error.name === 'AssertionError')) throw error;
    }),
  );
  await pause(random() * attempts[0].profile.windowMs);
  await Promise.all([kill(), ...performed]);

  const later = await objectsOfEach();
  for (const [index, { profile, tenant, finished }] of attempts.entries()) {
    const hasWritten =
      !isDeepStrictEqual(later[index], earlier[index]) ||
      !isDeepStrictEqual(await storedOf(server, tenant), profile.before.stored);
    const progress = finished ? 'finished' : hasWritten ? 'under way' : 'not begun';
    profile.found[progress]++;
    // The window follows the machine's speed, so that kills keep landing inside the operation.
    if (index === 0) profile.windowMs *= { 'not begun': 1.3, 'under way': 1, finished: 0.6 }[progress];
  }
}

export async function expectWholeAndRepeatable(
  server: BuiltServer,
  { profile, tenant, acknowledged }: Attempt,
) {
  const { operation, before, after } = profile;
  const message = `${operation.name}, ${acknowledged ? 'acknowledged' : 'unanswered'}`;
  let undone = false;
  await expect
    .poll(
      async () => {
        const state = await stateOf(server, tenant);
        undone = !acknowledged && isDeepStrictEqual(state, before);
        return undone ? after : state;
      },
      { message, ...patiently },
    )
    .toEqual(after);
  if (acknowledged) return;

  const refusals = (await operation.send(server.admin, tenant)).map(({ code }) => code);
  expect(refusals, message).toBeOneOf(undone ? [[]] : [[], [operation.whenRepeated]]);
  if (undone) await expect.poll(() => stateOf(server, tenant), { message, ...patiently }).toEqual(after);
}
