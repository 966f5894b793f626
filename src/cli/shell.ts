import { constants } from 'node:os';
import type { Readable, Writable } from 'node:stream';
import { codeOf } from '../lib/errors.ts';

export type OutputStream = Writable & { readonly isTTY?: boolean; readonly columns?: number };

/** What a command gets from whoever runs it. Only `serve` and a pod's commands use `process` itself. */
export interface Shell {
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly cwd: string;
  readonly stdin: Readable & { readonly isTTY?: boolean };
  readonly stdout: OutputStream;
  readonly stderr: OutputStream;
  /** Interrupts the command. The process may end as soon as the listeners have returned. */
  readonly signal: AbortSignal;
  /** For a command whose work and exit code matter even if nobody reads its output to the end. */
  outliveReader?(): void;
}

/** Its parts are made on first use, so that `serve`, which uses none, decides for itself when to end. */
export function processShell(): Shell {
  let stdout: OutputStream | undefined;
  let signal: AbortSignal | undefined;
  let outlivesReader = false;
  /** A reader such as `head` may leave early, which is no fault. */
  function endIfReaderLeft(error: Error): void {
    if (codeOf(error) !== 'EPIPE') throw error;
    if (!outlivesReader) process.exit(0);
  }
  return {
    outliveReader() {
      outlivesReader = true;
      process.stderr.on('error', endIfReaderLeft);
    },
    env: process.env,
    get cwd() {
      return process.cwd();
    },
    get stdin() {
      return process.stdin;
    },
    get stdout() {
      stdout ??= process.stdout.on('error', endIfReaderLeft);
      return stdout;
    },
    stderr: process.stderr,
    get signal() {
      signal ??= abortBeforeEnding();
      return signal;
    },
  };
}

function abortBeforeEnding(): AbortSignal {
  const interruption = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.once(name, () => {
      interruption.abort();
      // A shell leaves its loop only if the command dies of the signal. A container's first process cannot.
      process.kill(process.pid, name);
      process.exit(128 + constants.signals[name]);
    });
  }
  return interruption.signal;
}
