// One connection to the history's SQLite file. It runs in a thread, so that no call waits for the disk.
import { parentPort, workerData } from 'node:worker_threads';
import { type Bindable, Database } from '../../lib/database.ts';
import { codeOf, messageOf } from '../../lib/errors.ts';

export type Statement = readonly [text: string, values: readonly Bindable[], givesRows: boolean];
/** Statements run until one fails. The answer has the rows of the last. */
export type Request = readonly Statement[] | 'close';
export type Answer = { readonly rows: unknown[] } | { readonly code: string; readonly message: string };

let database: Database | undefined;

function connect(): Database {
  const opened = new Database(workerData as string);
  try {
    opened.script(`
      PRAGMA busy_timeout = 2000;
      PRAGMA journal_mode = WAL;
      PRAGMA synchronous = FULL;
      PRAGMA journal_size_limit = ${8 * 2 ** 20}`);
    return opened;
  } catch (error) {
    opened.close();
    throw error;
  }
}

function answerTo(statements: readonly Statement[]): Answer {
  try {
    database ??= connect();
    let rows: unknown[] = [];
    for (const [text, values, givesRows] of statements) {
      if (givesRows) rows = database.rows(text, ...values);
      else database.run(text, ...values);
    }
    return { rows };
  } catch (error) {
    return { code: codeOf(error) ?? '', message: messageOf(error) };
  }
}

parentPort?.on('message', (request: Request) => {
  if (request !== 'close') return parentPort?.postMessage(answerTo(request));
  database?.close();
  parentPort?.close();
});
