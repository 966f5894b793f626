import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { Worker } from 'node:worker_threads';
import { SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler } from 'kysely';
import { messageOf } from '../../lib/errors.ts';
import { packageFile } from '../../lib/package-root.ts';
import { type Engine, type Run, StoreError, type Value } from './engine.ts';
import type { Answer, Request, Statement } from './sqlite-thread.ts';

/** A larger statement is sent at once, so that calls are served between the chunks of a large batch. */
const valuesHeld = 150;

const statementOf = (text: string, values: readonly Value[] = []): Statement => [
  text,
  values,
  /^\s*select | returning /.test(text),
];

/** A file on this machine. Reads have a thread of their own, so that a long report holds up no mutation. */
export function sqliteEngine(path: string): Engine {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const [writer, reader] = [new Connection(path), new Connection(path)];
  return {
    title: path,
    grammar: {
      createAdapter: () => new SqliteAdapter(),
      createIntrospector: (sql) => new SqliteIntrospector(sql),
      createQueryCompiler: () => new SqliteQueryCompiler(),
    },
    spelling: { text: 'text', keyedTable: 'without rowid' },
    read: (text, values) => reader.send([statementOf(text, values)]),
    async transaction(work) {
      // Each exchange with the thread waits its turn among calls, so statements whose answer nobody needs
      // go along with the next one. An error of theirs comes with that, and still undoes the transaction.
      const held = [statementOf('begin immediate')];
      const run: Run = async (text, values) => {
        const statement = statementOf(text, values);
        const [, { length }, givesRows] = statement;
        held.push(statement);
        return givesRows || length > valuesHeld ? writer.send(held.splice(0)) : [];
      };
      try {
        const result = await work(run);
        await writer.send([...held, statementOf('commit')]);
        return result;
      } catch (error) {
        // This fails where SQLite has rolled back by itself, as it does on a full disk.
        await writer.send([statementOf('rollback')]).catch(() => {});
        throw error;
      }
    },
    async close() {
      await reader.close();
      await writer.close();
    },
  };
}

/** Its thread starts with the first statement, and answers in order. */
class Connection {
  readonly #path: string;
  readonly #waiting: Array<(answer: Answer) => void> = [];
  #thread: Worker | undefined;
  #closed = false;

  constructor(path: string) {
    this.#path = path;
  }

  async send(statements: readonly Statement[]): Promise<unknown[]> {
    if (this.#closed) throw new StoreError('away', 'The server is stopping.');
    this.#thread ??= this.#start();
    this.#thread.postMessage(statements satisfies Request);
    const answer = await new Promise<Answer>((resolve) => this.#waiting.push(resolve));
    if ('rows' in answer) return answer.rows;
    throw new StoreError(troubleOf(answer.code), answer.message);
  }

  async close(): Promise<void> {
    const thread = this.#thread;
    this.#closed = true;
    thread?.postMessage('close' satisfies Request);
    if (thread) await new Promise((resolve) => thread.once('exit', resolve));
  }

  #start(): Worker {
    const thread = new Worker(packageFile('dist/history/sqlite-thread.cjs'), {
      workerData: this.#path,
      // The server's own flags and variables are not for it.
      execArgv: [],
      env: {},
      resourceLimits: { maxYoungGenerationSizeMb: 2 },
    });
    let message = 'Its thread has ended.';
    return thread
      .on('message', (answer: Answer) => this.#waiting.shift()?.(answer))
      .on('error', (error) => {
        message = messageOf(error);
      })
      .on('exit', () => {
        this.#thread = undefined;
        for (const answer of this.#waiting.splice(0)) answer({ code: 'SQLITE_INTERRUPT', message });
      });
  }
}

function troubleOf(code: string): StoreError['trouble'] {
  if (/^SQLITE_(FULL|IOERR)/.test(code)) return 'full';
  if (/^SQLITE_(BUSY|LOCKED|PROTOCOL|INTERRUPT)/.test(code)) return 'away';
  return /^SQLITE_(CONSTRAINT|TOOBIG|MISMATCH|RANGE)/.test(code) ? 'data' : 'setUp';
}
