// One connection to the history's SQLite file. It runs in a thread, so that no call waits for the disk.
import { parentPort, workerData } from 'node:worker_threads';
import { type Bindable, Database } from '../../lib/database.ts';
import { codeOf, messageOf } from '../../lib/errors.ts';

export type Request = readonly [text: string, values: readonly Bindable[]] | 'close';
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

function answerTo(text: string, values: readonly Bindable[]): Answer {
  try {
    database ??= connect();
    if (/^\s*select | returning /.test(text)) return { rows: database.rows(text, ...values) };
    database.run(text, ...values);
    return { rows: [] };
  } catch (error) {
    return { code: codeOf(error) ?? '', message: messageOf(error) };
  }
}

parentPort?.on('message', (request: Request) => {
  if (request !== 'close') return parentPort?.postMessage(answerTo(...request));
  database?.close();
  parentPort?.close();
});
