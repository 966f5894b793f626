import { type ChildProcess, spawn } from 'node:child_process';
import { constants } from 'node:os';
import type { Duplex, Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { finishesWithin, sleep, systemClock } from '../../lib/clock.ts';
import { messageOf } from '../../lib/errors.ts';
import { inSmallPieces, outputThrottle } from '../output-throttle.ts';
import type { Interpreter } from './interpreters.ts';
import type { Enclosure } from './sandbox/enclosure.ts';
import { endStrays, sendSignal } from './strays.ts';
import type { Workspace } from './workspace.ts';

export interface Launch {
  readonly workspace: Workspace;
  readonly interpreter: Pick<Interpreter, 'paths' | 'searchPath'>;
  readonly command: readonly string[];
  /** The folder to start in, within the workspace's home. */
  readonly folder?: string;
  readonly variables: Readonly<Record<string, string>>;
  output(text: string, stream: 'stdout' | 'stderr'): void;
}

export interface Ending {
  /** Such as "exited with code 3". */
  readonly how: string;
  readonly succeeded: boolean;
  /** Whether it did no more than the server asked of it. */
  readonly asked: boolean;
}

/**
 * Runs the command, at a low priority, beside a shell that reads a pipe from the server. However the server
 * ends, the pipe closes and that shell kills the whole process group, even one that is stuck in a loop.
 */
const tethered = `(trap "" TERM; read -r _ <&4; kill -9 0) >/dev/null 2>&1 3>&- 5>&- 6>&- 7>&- &
  command -v nice >/dev/null && set -- nice -n 5 "$@"; exec "$@"`;

/**
 * A sandbox's first process. Unlike bubblewrap's own it passes SIGTERM on, and bubblewrap waits for it, so
 * bubblewrap's exit means that nothing in the sandbox still runs. SIGUSR1 kills all the others, so it refuses
 * to run anywhere but at the head of a process namespace of its own. It reads the server's pipe too, since a
 * bubblewrap that is killed while it starts leaves its sandbox running.
 */
const init = `[ $$ = 1 ] || exit 126; trap 'again=1; kill $main' TERM; trap 'again=1; kill -9 -1' USR1
  "$@" 4<&- & main=$!; exec 3>&- 2>/dev/null
  (read -r _ <&4; kill -9 -1) >/dev/null &
  while again=; wait $main; status=$?; [ "$again" ]; do :; done; exit $status`;

/** For waits on the kernel, which does not go by the server's clock. */
const kernelPatienceMs = 250;

/** A process that runs tenants' code, with all that it starts: in a sandbox, if there is one. */
export class TenantProcess {
  /** Resolves as soon as it has ended. */
  readonly exited: Promise<Ending>;
  /** Resolves when its strays are ended, and the last of its output has been passed on too. */
  readonly closed: Promise<Ending>;
  /** Where there is no sandbox, the home by which its strays are known. */
  readonly home: string | undefined;
  readonly workspace: Workspace;
  readonly #child: ChildProcess;
  readonly #initPid: Promise<number | undefined> | undefined;
  /** While its enclosure is being prepared, it has no sandbox and so no first process to signal. */
  #isHeld = false;
  #running = true;
  #askedToEnd = false;
  #killed = false;
  #reason: string | undefined;

  constructor({ workspace, interpreter, command, folder, variables, output }: Launch) {
    const sandbox = workspace.prepareSandbox(interpreter);
    const { enclosure } = workspace;
    this.workspace = workspace;
    const entry = [
      '--chdir',
      workspace.inside(folder),
      '--info-fd',
      '5',
      '--as-pid-1',
      '/bin/sh',
      '-c',
      init,
    ];
    const line = sandbox ? [...sandbox, ...entry, 'sh', ...command] : command;
    this.#child = spawn('/bin/sh', ['-c', sandbox ? tethered : `${tethered} 4<&-`, 'sh', ...line], {
      cwd: sandbox ? workspace.reserved('') : workspace.outside(folder),
      detached: true,
      stdio: [
        'ignore',
        'pipe',
        'pipe',
        'pipe',
        'pipe',
        ...[sandbox, enclosure, enclosure?.hasNetwork].map((isUsed) => (isUsed ? 'pipe' : 'ignore')),
      ],
      env: { ...workspace.variables(interpreter), ...variables },
    });
    // A write to a process that has ended fails, and its exit says more.
    for (const descriptor of [6, 7]) this.#pipe(descriptor)?.on('error', () => {});
    this.home = sandbox ? undefined : workspace.outside();
    this.#initPid = sandbox && initPidFrom(this.#pipe(5));
    if (enclosure) void this.#enter(enclosure);
    const [throttle, ending] = [outputThrottle(), new AbortController()];
    const read = async (name: 'stdout' | 'stderr'): Promise<void> => {
      const stream = this.#child[name];
      if (!stream) return;
      for await (const text of inSmallPieces(stream.setEncoding('utf8'))) {
        output(text, name);
        const waitMs = throttle(text);
        if (waitMs > 0) await sleep(systemClock, waitMs, ending.signal);
      }
    };
    const drained = Promise.allSettled([read('stdout'), read('stderr')]);
    this.exited = this.#watchExit();
    this.closed = this.exited.then(async (how) => {
      ending.abort();
      if (!sandbox) await endStrays(workspace.reserved(''));
      // Without a sandbox, a process that could not be found may hold the pipes open.
      await (sandbox ? drained : finishesWithin(systemClock, kernelPatienceMs, drained));
      for (const stream of this.#child.stdio ?? []) stream?.destroy();
      return how;
    });
  }

  /** The ancestor of all its processes, and the leader of their session. */
  get pid(): number | undefined {
    return this.#child.pid;
  }

  /** Its file descriptor 3. */
  get readiness(): Readable | undefined {
    return this.#pipe(3);
  }

  /** Sends SIGTERM to the command itself, and to none of its children. Only once, as a second often means "at once". */
  terminate(): void {
    if (this.#askedToEnd) return;
    this.#askedToEnd = true;
    if (this.#initPid) void this.#signalInit('SIGTERM');
    else this.#child.kill('SIGTERM');
  }

  /** A reason completes "was ended because", and becomes how it ended. */
  kill(reason?: string): void {
    if (!this.#running || this.#killed) return;
    this.#killed = true;
    this.#reason = reason;
    if (!this.#initPid || this.#isHeld) return void sendSignal(this.pid && -this.pid, 'SIGKILL');
    // Killing init outright would lose the exit code of a command that has just crashed.
    void this.#signalInit('SIGUSR1');
    void finishesWithin(systemClock, kernelPatienceMs, this.exited).then(() => this.#signalInit('SIGKILL'));
  }

  async #enter(enclosure: Enclosure): Promise<void> {
    const preparation = this.#pipe(6);
    this.#isHeld = true;
    try {
      if (!preparation || !(await enclosure.open(preparation, this.#pipe(7))) || this.#killed) return;
      this.#isHeld = false;
      preparation.write('\n');
    } catch (error) {
      this.kill(messageOf(error));
    }
  }

  async #signalInit(signal: NodeJS.Signals): Promise<void> {
    const pid = await this.#initPid;
    if (this.#running) sendSignal(pid ?? this.pid, signal);
  }

  #pipe(descriptor: number): Duplex | undefined {
    return (this.#child.stdio?.at(descriptor) ?? undefined) as Duplex | undefined;
  }

  #watchExit(): Promise<Ending> {
    return new Promise((resolve) => {
      const ended = (ending: Ending): void => {
        if (this.#running) sendSignal(this.pid && -this.pid, 'SIGKILL');
        this.#running = false;
        resolve(ending);
      };
      this.#child.on('error', ({ message }) =>
        ended({ how: `could not be run (${message})`, succeeded: false, asked: false }),
      );
      this.#child.on('exit', (code, signal) =>
        ended(this.#endingOf(code, signal ?? (this.#initPid && signalBehind(code)))),
      );
    });
  }

  #endingOf(code: number | null, signal: string | undefined): Ending {
    if (this.#reason) return { how: `was ended because ${this.#reason}`, succeeded: false, asked: false };
    return {
      how: signal ? `was ended by ${signal}` : `exited with code ${code}`,
      succeeded: code === 0,
      asked: signal === 'SIGKILL' ? this.#killed : this.#askedToEnd && (code === 0 || signal === 'SIGTERM'),
    };
  }
}

async function initPidFrom(info: Readable | undefined): Promise<number | undefined> {
  const answer = info && (await json(info).catch(() => undefined));
  return (answer as { 'child-pid'?: number } | undefined)?.['child-pid'];
}

/** A shell reports a signal as 128 plus its number. */
function signalBehind(code: number | null): string | undefined {
  return Object.entries(constants.signals).find(([, number]) => number + 128 === code)?.[0];
}
