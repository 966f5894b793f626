import { sleep, systemClock } from '../lib/clock.ts';
import type { Basics, Module } from '../lib/index.ts';
import { KeyedQueue } from '../lib/keyed-queue.ts';
import type { History } from './index.ts';
import { firstKeyAt } from './keys.ts';
import type { Sql } from './tables.ts';

/** The most rows that one transaction prunes, so that a mutation never waits long behind it. */
export const rowsPerStep = 500;
export const dayMs = 86_400_000;

const roundMs = 600_000;
const pauseMs = 10;
/** A server whose last batch is older than this is not going to send it again. */
const writerKeptMs = 30 * dayMs;

/** Brings one kind of history within its bounds. */
export type Chore = (now: number, term: AbortSignal) => Promise<void>;

/** Repeats a step, each in a transaction of its own, for as long as it tells that there may be more to do. */
export async function inSteps(
  history: History,
  until: AbortSignal,
  step: (sql: Sql) => Promise<boolean>,
): Promise<void> {
  while (!until.aborted && (await history.transaction(step))) await sleep(systemClock, pauseMs, until);
}

export function pruneByKey(history: History, table: 'audit' | 'timeline', days: number): Chore {
  return (now, term) =>
    inSteps(history, term, async (sql) => {
      const expired = sql
        .selectFrom(table)
        .select('key')
        .where('key', '<', firstKeyAt(now - days * dayMs))
        .orderBy('key')
        .limit(rowsPerStep);
      const gone = await sql.deleteFrom(table).where('key', 'in', expired).returning('key').execute();
      return gone.length === rowsPerStep;
    });
}

/** Has the leader do each chore when its term begins, and every ten minutes after that. */
export function pruner(basics: Basics, history: History, given: Readonly<Record<string, Chore>>): Module {
  const forgetWriters: Chore = async (now) => {
    await history.transaction((sql) =>
      sql
        .deleteFrom('writers')
        .where('at', '<', now - writerKeptMs)
        .execute(),
    );
  };
  const chores = new Map(Object.entries({ ...given, writers: forgetWriters }));
  return {
    lead(term) {
      const queue = new KeyedQueue(basics, {
        name: 'pruning the history',
        concurrency: 1,
        until: term,
        backoff: { firstMs: 30_000, maxMs: roundMs },
        async work(name) {
          await chores.get(name)?.(basics.clock.now(), term);
          return { recheckAfterMs: roundMs };
        },
      });
      for (const name of chores.keys()) queue.add(name);
    },
  };
}
