import { Worker } from 'node:worker_threads';
import type { Cancel } from '../lib/clock.ts';
import { codeOf } from '../lib/errors.ts';
import type { Basics } from '../lib/index.ts';
import { KeyedLock } from '../lib/keyed-lock.ts';
import { packageFile } from '../lib/package-root.ts';
import { refusal } from '../lib/refusal.ts';
import type { Parsed, ParseRequest, ParserReply } from './parsers/protocol.ts';

export const parseLimitMs = 10_000;
export const idleMs = 30_000;
const maxKeptBytes = 64 * 2 ** 20;
const resourceLimits = { maxOldGenerationSizeMb: 256, maxYoungGenerationSizeMb: 16 };

/** A file's parse, or why there is none. */
export type ParseOutcome = Parsed | { readonly failure: string };

/** Parses one file at a time, in a thread that exists only while there is work. */
export class ParserThread {
  readonly #basics: Basics;
  readonly #turns = new KeyedLock();
  #worker: Worker | undefined;
  #cancelIdle: Cancel | undefined;
  /** Ends the parse that is under way. */
  #settle: ((outcome: ParseOutcome) => void) | undefined;

  constructor(basics: Basics) {
    this.#basics = basics;
    basics.signal.addEventListener('abort', () => this.#end('the server is stopping'), { once: true });
  }

  parse(request: ParseRequest): Promise<ParseOutcome> {
    const { clock, signal } = this.#basics;
    return this.#turns.run('', async () => {
      const outcome = signal.aborted ? undefined : await this.#send(request);
      if (!outcome || signal.aborted) throw refusal('UNAVAILABLE', 'The server is stopping.');
      if (this.#worker) this.#cancelIdle = clock.after(idleMs, () => this.#end('the parser was idle'));
      return outcome;
    });
  }

  #send(request: ParseRequest): Promise<ParseOutcome> {
    this.#cancelIdle?.();
    this.#worker ??= this.#start();
    this.#worker.postMessage(request);
    const cancel = this.#basics.clock.after(parseLimitMs, () =>
      this.#end(`parsing took more than ${parseLimitMs / 1000} seconds`),
    );
    return new Promise((resolve) => {
      this.#settle = (outcome) => {
        cancel();
        this.#settle = undefined;
        resolve(outcome);
      };
    });
  }

  #start(): Worker {
    // The server's own flags and variables are not for it, and the Ruby parser's use of WASI prints a warning.
    const options = { execArgv: ['--no-warnings'], env: {}, resourceLimits };
    const worker = new Worker(packageFile('dist/parsers/worker.mjs'), options);
    const isCurrent = (): boolean => this.#worker === worker;
    worker.on('message', ({ parsed, externalBytes }: ParserReply) => {
      if (!isCurrent()) return;
      this.#settle?.(parsed);
      if (externalBytes > maxKeptBytes) this.#end('the parser had grown');
    });
    worker.on('error', (error) => {
      if (!isCurrent()) return;
      this.#basics.log.warn({ err: error }, 'A parser failed');
      const isOutOfMemory = codeOf(error) === 'ERR_WORKER_OUT_OF_MEMORY';
      this.#end(isOutOfMemory ? 'parsing took too much memory' : 'the parser failed on it');
    });
    worker.on('exit', () => isCurrent() && this.#end('the parser failed on it'));
    return worker;
  }

  #end(failure: string): void {
    this.#cancelIdle?.();
    void this.#worker?.terminate();
    this.#worker = undefined;
    this.#settle?.({ failure });
  }
}
