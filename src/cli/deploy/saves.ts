import { lstat, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../failure.ts';
import { listFolder } from './folder.ts';

const leastPauseMs = 150;

/**
 * Yields at once, and then whenever what would be deployed has changed and come to rest. A save made while
 * the consumer is busy is not lost.
 *
 * It polls, because `fs.watch` loses track of a file that an editor saves by renaming.
 */
export async function* saves(path: string, signal: AbortSignal): AsyncGenerator<void, never> {
  let deployed = await fingerprint(path);
  let previous = deployed;
  yield;
  for (;;) {
    const startedAt = performance.now();
    const current = await fingerprint(path);
    const scanMs = performance.now() - startedAt;
    if (current !== undefined && current === previous && current !== deployed) {
      deployed = current;
      yield;
    }
    previous = current;
    // A large folder is looked at less often.
    await sleep(Math.max(leastPauseMs, scanMs * 5), undefined, { signal });
  }
}

/** Undefined if something went missing, as happens in the middle of a save. */
async function fingerprint(path: string): Promise<string | undefined> {
  try {
    const top = await stat(path);
    if (!top.isDirectory()) return `${top.ctimeMs} ${top.size}`;
    const { entries, ignoreFiles } = await listFolder(path);
    const lines = [...entries.map(({ name }) => join(path, name)), ...ignoreFiles].map(async (location) => {
      const { ctimeMs, size } = await lstat(location);
      return `${ctimeMs} ${size} ${location}`;
    });
    return (await Promise.all(lines)).join('\n');
  } catch (error) {
    // An ignore file that cannot be read is a change too, so that a deploy is tried and says what is wrong.
    return error instanceof Failure ? error.message : undefined;
  }
}
