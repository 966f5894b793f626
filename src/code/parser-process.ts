import { type ChildProcess, fork } from 'node:child_process';
import type { Cancel } from '../lib/clock.ts';
import type { Basics } from '../lib/index.ts';
import { packageFile } from '../lib/package-root.ts';
import { refusal } from '../lib/refusal.ts';
import type { Failure, InferRequest, Inferred, ParseOutcome, ParseRequest } from './parsers/protocol.ts';

type Outcome = ParseOutcome | Inferred;

export const parseLimitMs = 10_000;
export const idleMs = 30_000;

/** Only a process can be given these, which is why the parsers have one. */
const nodeFlags = [
  // 96 MB.
  '--wasm-max-mem-pages=1536',
  // V8's own threads would keep the server's priority, and take every processor.
  '--single-threaded',
  // Optimising the Python parser takes 260 MB, and longer than it saves.
  '--liftoff-only',
  '--expose-gc',
];

/** Parses in a process that exists only while there is work. It must be given one request at a time. */
export class ParserProcess {
  readonly #basics: Basics;
  #child: ChildProcess | undefined;
  #cancelIdle: Cancel | undefined;
  /** Ends the parse that is under way. */
  #settle: ((outcome: Outcome) => void) | undefined;

  constructor(basics: Basics) {
    this.#basics = basics;
    basics.signal.addEventListener('abort', () => this.#end('the server is stopping'), { once: true });
  }

  parse(request: ParseRequest): Promise<ParseOutcome>;
  parse(request: InferRequest): Promise<Inferred | Failure>;
  async parse(request: ParseRequest | InferRequest): Promise<Outcome> {
    const { clock, signal } = this.#basics;
    const outcome = signal.aborted ? undefined : await this.#send(request);
    if (!outcome || signal.aborted) throw refusal('UNAVAILABLE', 'The server is stopping.');
    if (this.#child) this.#cancelIdle = clock.after(idleMs, () => this.#end('the parser was idle'));
    return outcome;
  }

  #send(request: ParseRequest | InferRequest): Promise<Outcome> {
    this.#cancelIdle?.();
    this.#child ??= this.#start();
    this.#child.send(request);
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

  #start(): ChildProcess {
    // The server's own flags and variables are not for it. It ends by itself when its channel closes.
    const child = fork(packageFile('dist/parsers/main.mjs'), {
      execArgv: nodeFlags,
      // These make the GNU C library give back what a thread that has ended had allocated.
      env: { MALLOC_ARENA_MAX: '1', MALLOC_MMAP_THRESHOLD_: '65536' },
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    const isCurrent = (): boolean => this.#child === child;
    child.on('message', (outcome: Outcome) => isCurrent() && this.#settle?.(outcome));
    const fail = (cause: object): void => {
      if (!isCurrent()) return;
      this.#basics.log.warn(cause, 'A parser failed');
      this.#end('the parser failed on it, or ran out of memory');
    };
    return child.on('error', (err) => fail({ err })).on('exit', (code, signal) => fail({ code, signal }));
  }

  #end(failure: string): void {
    this.#cancelIdle?.();
    this.#child?.kill('SIGKILL');
    this.#child = undefined;
    this.#settle?.({ failure });
  }
}
