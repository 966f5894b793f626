import { sleep, systemClock } from '../lib/clock.ts';
import type { Basics, Module } from '../lib/index.ts';
import { Refusal } from '../lib/refusal.ts';
import type { History } from './index.ts';
import { firstKeyAt } from './keys.ts';
import type { Sql } from './tables.ts';

/** The most rows that one transaction prunes, so that a mutation never waits long behind it. */
export const rowsPerStep = 500;
export const dayMs = 86_400_000;

/** A start or a handover has better things to do first. */
const firstRoundMs = 30_000;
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

/** Has the leader do each chore soon after its term begins, and every ten minutes after that. */
export function pruner({ clock, log }: Basics, history: History, chores: readonly Chore[]): Module {
  const forgetWriters: Chore = async (now) => {
    await history.transaction((sql) =>
      sql
        .deleteFrom('writers')
        .where('at', '<', now - writerKeptMs)
        .execute(),
    );
  };
  return {
    async lead(term) {
      for (await sleep(clock, firstRoundMs, term); !term.aborted; await sleep(clock, roundMs, term)) {
        for (const chore of [...chores, forgetWriters]) {
          await chore(clock.now(), term).catch((err: unknown) => {
            // A store that is away has been reported, and the next round finds the work still there.
            if (!(err instanceof Refusal)) log.error({ err }, 'pruning the history failed');
          });
        }
      }
    },
  };
}
