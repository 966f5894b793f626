// The history on each of its stores, with no server around it.
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { describe, onTestFinished } from 'vitest';
import type { Engine } from '../../src/history/engines/engine.ts';
import { CursorCodec } from '../../src/history/events/cursor-codec.ts';
import { EventLog } from '../../src/history/events/event-log.ts';
import { engineFor, History } from '../../src/history/index.ts';
import { temporaryDirectory } from './backend.ts';
import { fakeBasics } from './fake-clock.ts';
import { suiteNeeding } from './needs.ts';
import { type Postgresql, postgresqlNeeds, sharedPostgresql } from './postgresql.ts';

/** Gives the URL of a new, empty database, or nothing for SQLite. */
export type NewDatabase = () => Promise<string | undefined>;

export function onEachStore(tests: (newDatabase: NewDatabase, postgresql?: Postgresql) => void): void {
  describe('on SQLite', () => tests(async () => undefined));
  suiteNeeding('on PostgreSQL', postgresqlNeeds, () => {
    const server = sharedPostgresql();
    tests(() => server.newDatabase(), server);
  });
}

/** What a test can make go wrong between a server and its store. */
export interface Faults {
  /** Every transaction fails with this before it begins. */
  refusal?: Error;
  /** The next transaction is committed, and then fails with this. */
  lostAnswer?: Error;
}

/** One empty store, on which any number of servers can open the history. */
export async function newStore(newDatabase: NewDatabase) {
  const [url, path] = [await newDatabase(), join(temporaryDirectory(), 'history.db')];
  const connect = () => engineFor(url, path);
  async function open(installation = 'ours') {
    const [basics, faults, real] = [fakeBasics(), {} as Faults, await connect()];
    const transaction: Engine['transaction'] = async (work) => {
      if (faults.refusal) throw faults.refusal;
      const result = await real.transaction(work);
      const { lostAnswer } = faults;
      faults.lostAnswer = undefined;
      if (lostAnswer) throw lostAnswer;
      return result;
    };
    const history = new History(basics);
    onTestFinished(() => {
      faults.refusal = undefined;
      return history.close();
    });
    await history.open({ ...real, transaction }, installation);
    return { basics, clock: basics.clock, signal: basics.signal, history, faults };
  }
  return { connect, open };
}

export type Opened = Awaited<ReturnType<Awaited<ReturnType<typeof newStore>>['open']>>;

export function rowsIn(history: History, table: string): Promise<object[]> {
  return history.read((sql) => sql.selectFrom(table).selectAll().execute());
}

/** A log with nothing before it and no store behind it, whose changes are released as they are appended. */
export function logInMemory<Change>(capacity: number): EventLog<Change> {
  const past = { holds: async () => false, after: async () => undefined };
  const [cursors, base] = [new CursorCodec(randomBytes(32)), { position: 0, mark: 0 }];
  return new (class extends EventLog<Change> {
    append(change: Change): void {
      super.append(change);
      this.release(this.head);
    }
  })({ capacity, cursors, base, mark: 1, past, onReset() {} });
}
