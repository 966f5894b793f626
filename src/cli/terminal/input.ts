import { access, constants, readFile, stat } from 'node:fs/promises';
import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { codeOf, messageOf } from '../../lib/errors.ts';
import { Failure } from '../failure.ts';
import { printable } from './text.ts';

const fileProblems: Record<string, string> = {
  ENOENT: 'it does not exist',
  EACCES: 'permission is denied',
  EISDIR: 'it is a folder',
  ENOSPC: 'the disk is full',
};

export function unreadable(path: string, error: unknown): Failure {
  return new Failure('failed', `Cannot read ${path}: ${causeOf(error)}.`);
}

export function unwritable(path: string, error: unknown): Failure {
  return new Failure('failed', `Cannot write to ${path}: ${causeOf(error)}.`);
}

function causeOf(error: unknown): string {
  return fileProblems[codeOf(error) ?? ''] ?? messageOf(error);
}

/** For a file that is read in pieces and out of order, as a pipe cannot be. */
export async function requireFile(path: string): Promise<void> {
  try {
    await access(path, constants.R_OK);
    if (!(await stat(path)).isFile()) throw new Error('it is not a plain file');
  } catch (error) {
    throw unreadable(path, error);
  }
}

/** The text of a file, or of standard input for `-`. The API carries no other bytes than UTF-8. */
export async function readText(path: string): Promise<string> {
  const name = path === '-' ? 'standard input' : path;
  const bytes = await (path === '-' ? buffer(process.stdin) : readFile(path)).catch((error: unknown) => {
    throw unreadable(name, error);
  });
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new Failure('failed', `Cannot use ${name}: it is not UTF-8 text.`);
  }
}

/** Asks on the terminal for one line. */
export function ask(question: string, { hidden = false } = {}): Promise<string> {
  const output = hidden ? new Writable({ write: (_chunk, _encoding, done) => done() }) : process.stderr;
  // Echo is off from here on, before the question invites any typing.
  const lines = createInterface({ input: process.stdin, output, terminal: true });
  if (hidden) process.stderr.write(printable(question));
  return new Promise((resolve, reject) => {
    let answer: string | undefined;
    lines.once('close', () => {
      if (hidden || answer === undefined) process.stderr.write('\n');
      if (answer === undefined) reject(new Failure('failed', 'Cancelled.'));
      else resolve(answer);
    });
    lines.question(printable(question), (line) => {
      answer = line;
      lines.close();
    });
  });
}
