// The SQLite history as a file in a backup. It can be gigabytes, so it is worked on in the engine's thread,
// which leaves the command free to hear Ctrl-C.
import type { Run } from '../../history/engines/engine.ts';
import { sqliteEngine } from '../../history/engines/sqlite.ts';
import { problemOf } from '../../history/migrations.ts';
import type { Tables } from '../../history/tables.ts';
import { messageOf } from '../../lib/errors.ts';
import { refusal } from '../../lib/refusal.ts';
import type { Snapshot } from './snapshot.ts';

/**
 * It reads in one transaction, beside which a running server goes on writing. Resolves to false, with no
 * copy made, if the first server was killed before it had made the tables.
 */
export function copyHistory(path: string, copy: string): Promise<boolean> {
  return withHistory(path, `Cannot copy the history ${path}`, async (run) => {
    if ((await run('select 1 from sqlite_master limit 1')).length === 0) return false;
    await run('vacuum into ?', [copy]);
    return true;
  });
}

/** Fails unless a server would open it beside that snapshot. `title` is what a failure calls it. */
export function requireUsableHistory(path: string, title: string, snapshot: Snapshot): Promise<void> {
  return withHistory(path, `Cannot use ${title}`, async (run) => {
    const [header] = (await run('select * from history')) as Array<Tables['history']>;
    const problem = header
      ? problemOf(header, snapshot.installation.id)
      : 'it is damaged (it names no format).';
    if (problem) throw new Error(problem);
    const checking = 'select integrity_check as finding from pragma_integrity_check(1)';
    const [{ finding = '' } = {}] = (await run(checking)) as Array<{ finding: string }>;
    if (finding !== 'ok') throw new Error(`it is damaged (${finding.split('\n').at(-1)}).`);
  });
}

async function withHistory<T>(path: string, problem: string, use: (run: Run) => Promise<T>): Promise<T> {
  const engine = sqliteEngine(path);
  try {
    return await use(engine.read);
  } catch (error) {
    throw refusal('INVALID', `${problem}: ${messageOf(error).replace(/\.?$/, '.')}`);
  } finally {
    await engine.close();
  }
}
