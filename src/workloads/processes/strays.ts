// Without a sandbox, a process can leave its group, its session and its parent. It keeps its environment,
// so on Linux that tells whose it is. This catches a daemon, but not code that means to hide.
import { readFileSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { Pacer } from '../../lib/pacer.ts';

/** A process may start another between being found and being killed. */
const mostRounds = 10;

export async function listProcesses(): Promise<number[]> {
  return (await readdir('/proc').catch(() => [])).map(Number).filter(Number.isInteger);
}

/** The home that a process was started with. Each workspace has one of its own. */
export function homeOf(pid: number): string | undefined {
  try {
    return /(?:^|\0)HOME=([^\0]*)/.exec(readFileSync(`/proc/${pid}/environ`, 'utf8'))?.[1];
  } catch {
    return undefined;
  }
}

/** Kills every process whose home is below this folder, which must be one that the server made. */
export async function endStrays(folder: string): Promise<void> {
  const pacer = new Pacer();
  for (let round = 0, found = true; found && round < mostRounds; round++) {
    found = false;
    for (const pid of await listProcesses()) {
      await pacer.pause();
      if (!homeOf(pid)?.startsWith(`${folder}/`)) continue;
      found = true;
      sendSignal(pid, 'SIGKILL');
    }
  }
}

export function sendSignal(pid: number | undefined, signal: NodeJS.Signals): void {
  try {
    if (pid) process.kill(pid, signal);
  } catch {
    // It has already ended.
  }
}
