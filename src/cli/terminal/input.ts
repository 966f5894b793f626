import { createReadStream } from 'node:fs';
import { resolve } from 'node:path';
import { addAbortSignal, Writable } from 'node:stream';
import { printable } from '../../client/printable.ts';
import { messageOf } from '../../lib/errors.ts';
import { Failure } from '../failure.ts';
import { unreadable } from '../file-failures.ts';
import type { Shell } from '../shell.ts';

export const nameOfInput = (path: string): string => (path === '-' ? 'standard input' : path);

/** The content of a file, or of standard input for `-`. */
export async function readBytes(shell: Shell, path: string, maxMiB = 2048): Promise<Buffer> {
  const input =
    path === '-' ? addAbortSignal(shell.signal, shell.stdin) : createReadStream(resolve(shell.cwd, path));
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of input) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > maxMiB * 2 ** 20) throw new Error(`it is over ${maxMiB} MiB`);
    }
    return Buffer.concat(chunks);
  } catch (error) {
    throw unreadable(nameOfInput(path), error);
  }
}

export async function readText(
  shell: Shell,
  path: string,
  adviceIfNoText = '',
  maxMiB?: number,
): Promise<string> {
  const bytes = await readBytes(shell, path, maxMiB);
  // Its tables take a while to load, and most commands read no text.
  const { decodeText } = await import('../../lib/text.ts');
  try {
    return decodeText(bytes, nameOfInput(path));
  } catch (error) {
    throw new Failure('failed', messageOf(error) + adviceIfNoText);
  }
}

/** Asks on the terminal a question to which anything but yes means no. */
export async function agrees(shell: Shell, question: string): Promise<boolean> {
  return /^y(es)?$/i.test((await ask(shell, `${question} [y/N] `)).trim());
}

/** Asks on the terminal for one line. */
export async function ask(
  { stdin, stderr, signal }: Shell,
  question: string,
  { hidden = false } = {},
): Promise<string> {
  const { createInterface } = await import('node:readline');
  const output = hidden ? new Writable({ write: (_chunk, _encoding, done) => done() }) : stderr;
  // Echo is off from here on, before the question invites any typing.
  const lines = createInterface({ input: stdin, output, terminal: true, signal });
  if (hidden) stderr.write(printable(question));
  return new Promise((resolve, reject) => {
    let answer: string | undefined;
    lines.once('close', () => {
      if (hidden || answer === undefined) stderr.write('\n');
      if (answer === undefined) reject(new Failure('failed', 'Cancelled.'));
      else resolve(answer);
    });
    lines.question(printable(question), (line) => {
      answer = line;
      lines.close();
    });
  });
}
