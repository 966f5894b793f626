// A sandbox has process ids of its own, so tests know a process by a mark in its command line.
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';

/** An expression for a Node.js function: marks its host, once, and gives the mark. */
export const hostMark = `(globalThis.mark ??= process.title = 'mark-' + require('node:crypto').randomUUID())`;

export function newMark(): string {
  return `mark-${randomUUID()}`;
}

export function isRunning(mark: string): boolean {
  if (!/^mark-[\w-]{36}$/.test(mark)) throw new Error(`Not a mark: ${mark}`);
  return execFileSync('ps', ['-A', '-ww', '-o', 'args='], { encoding: 'utf8', maxBuffer: 2 ** 26 }).includes(
    mark,
  );
}
