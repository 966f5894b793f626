import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { Pacer } from '../../lib/pacer.ts';
import { MemoryFiles } from './memory-files.ts';
import { homeOf, listProcesses } from './strays.ts';

export interface Usage {
  memoryBytes: number;
  processes: number;
  threads: number;
}

interface Entry {
  readonly parent: number;
  readonly session: number;
  readonly memoryBytes: number;
  readonly threads: number;
}

/** Not the pages of files, such as the interpreter's own, which all hosts share. */
const memoryFields = ['RssAnon', 'RssShmem', 'VmSwap', 'VmPTE'];

export const canMeasureProcesses = (): boolean => existsSync('/proc/self/status');

/** Measures families of processes from Linux's /proc. Elsewhere it finds nothing. */
export class ProcessTable {
  /** Processes that were seen to be none of ours, and need not be read again. */
  #strangers = new Set<number>();
  /** A stray shows no environment while it starts a new program, so one look proves nothing. */
  #seenOnce = new Set<number>();
  readonly #memoryFiles = new MemoryFiles();

  /**
   * By leader, what it uses together with its session, all their descendants and its strays. Leaders are our
   * children, each given with the home of its strays if it can have any.
   */
  async measure(leaders: ReadonlyMap<number, string | undefined>): Promise<Map<number, Usage>> {
    const pids = await listProcesses();
    const byHome = new Map([...leaders].flatMap(([leader, home]) => (home ? [[home, leader] as const] : [])));
    const strangers = new Set(pids.filter((pid) => this.#strangers.has(pid)));
    const entries = new Map<number, Entry>();
    // Reading /proc costs least when done synchronously, so it is done a little at a time.
    const pacer = new Pacer();
    for (const pid of pids.filter((each) => !strangers.has(each))) {
      await pacer.pause();
      const entry = readEntry(pid);
      if (entry) entries.set(pid, entry);
    }

    const seenOnce = new Set<number>();
    const usages = new Map<number, Usage>();
    const families = new Map<number, number[]>();
    for (const [pid, { memoryBytes, threads }] of entries) {
      const line = ancestry(pid, entries);
      const leader =
        line.find(({ session }) => leaders.has(session))?.session ??
        (byHome.size > 0 ? byHome.get(homeOf(pid) ?? '') : undefined);
      if (leader !== undefined) {
        const usage = usages.get(leader) ?? { memoryBytes: 0, processes: 0, threads: 0 };
        usage.memoryBytes += memoryBytes;
        usage.processes++;
        usage.threads += threads;
        usages.set(leader, usage);
        if (!families.get(leader)?.push(pid)) families.set(leader, [pid]);
      } else if (isStranger(line, entries, strangers))
        (this.#seenOnce.has(pid) ? strangers : seenOnce).add(pid);
    }
    this.#strangers = strangers;
    this.#seenOnce = seenOnce;
    const inFiles = await this.#memoryFiles.measure(families, pacer);
    for (const [leader, usage] of usages) usage.memoryBytes += inFiles.get(leader) ?? 0;
    return usages;
  }
}

/** The process, its parent and so on, as far as they were read. The server itself is left out. */
function ancestry(pid: number, entries: ReadonlyMap<number, Entry>): Entry[] {
  const line = new Set<Entry>();
  for (let entry = entries.get(pid); entry && !line.has(entry); entry = entries.get(entry.parent)) {
    line.add(entry);
    if (entry.parent === process.pid) break;
  }
  return [...line];
}

/** Not if it is ours but unclaimed, nor if its parent ended while we read. */
function isStranger(line: Entry[], entries: ReadonlyMap<number, Entry>, strangers: Set<number>): boolean {
  const top = line.at(-1)?.parent ?? 0;
  return top !== process.pid && (top === 0 || strangers.has(top) || entries.has(top));
}

function readEntry(pid: number): Entry | undefined {
  try {
    const status = readFileSync(`/proc/${pid}/status`, 'latin1');
    const threads = fieldOf(status, 'Threads');
    // A process whose first thread has ended shows its memory only through the others.
    const living = threads > 1 && !status.includes('\nRssAnon:') ? statusOfLastThread(pid) : status;
    const kibibytes = memoryFields.reduce((sum, name) => sum + fieldOf(living, name), 0);
    const [parent, session] = [fieldOf(status, 'PPid'), fieldOf(status, 'NSsid')];
    return { parent, session, memoryBytes: kibibytes * 1024, threads };
  } catch {
    return undefined;
  }
}

function statusOfLastThread(pid: number): string {
  const thread = readdirSync(`/proc/${pid}/task`).findLast((id) => id !== String(pid));
  return readFileSync(`/proc/${pid}/task/${thread}/status`, 'latin1');
}

function fieldOf(status: string, name: string): number {
  const at = status.indexOf(`\n${name}:`);
  return at < 0 ? 0 : Number.parseInt(status.slice(at + name.length + 2), 10);
}
