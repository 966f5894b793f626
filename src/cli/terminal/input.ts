import { readFile } from 'node:fs/promises';
import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { Failure } from '../failure.ts';
import { unreadable } from '../file-failures.ts';
import { printable } from './text.ts';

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
