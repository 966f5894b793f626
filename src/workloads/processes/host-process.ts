import { once } from 'node:events';
import { rename, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import { configurationFields, configurationFolders } from '../../fetcher/configuration-files.ts';
import { type Cancel, finishesWithin } from '../../lib/clock.ts';
import type { Basics } from '../../lib/index.ts';
import { type CallLines, LiveOutput } from '../call-tags.ts';
import type { Opening } from '../egress.ts';
import type { Language } from '../languages.ts';
import type { Interpreter } from './interpreters.ts';
import { refusedConnection } from './sandbox/hints.ts';
import { TenantProcess } from './tenant-process.ts';
import { type Site, Workspace } from './workspace.ts';

const outputKept = 2000;
const refusalLookMs = 1000;

/** One language host as a child process, with a folder and a unix socket of its own. */
export class HostProcess {
  readonly name: string;
  readonly workspace: Workspace;
  readonly process: TenantProcess;
  readonly socketPath: string;
  /** Resolves when the host listens. Rejects if it ends first. */
  readonly ready: Promise<void>;
  /** Resolves, to how it ended, as soon as the host has. */
  readonly exited: Promise<string>;
  /** Resolves when its children and files are gone too. */
  readonly gone: Promise<void>;
  /** Gets the lines that the host writes, and a notice if it ends unasked. */
  onOutput: ((written: CallLines, notice: boolean) => void) | undefined;
  readonly #outputs: Record<'stdout' | 'stderr', LiveOutput>;
  readonly #basics: Basics;
  #listening = false;
  #hasEnded = false;
  #lastOutput = '';
  #wasRefused = false;
  #nextLook: Cancel | undefined;

  constructor(
    basics: Basics,
    site: Site,
    language: Language,
    interpreter: Interpreter,
    openings: readonly Opening[],
  ) {
    const workspace = new Workspace(site, 'host', language, configurationFields);
    workspace.open(openings);
    this.#basics = basics;
    const output = (): LiveOutput =>
      new LiveOutput(basics.clock, 'pipe', (completed) => this.#pass(completed));
    this.#outputs = { stdout: output(), stderr: output() };
    this.name = workspace.name;
    this.workspace = workspace;
    this.socketPath = workspace.reserved('sock');
    const folders = Object.entries(configurationFolders).map(([field, { path, variable }]) => [
      variable,
      workspace.lend(workspace.folder(field), path),
    ]);
    const socketFolder = workspace.lend(workspace.reserved('run'), '/run/tenantry');
    this.process = new TenantProcess({
      workspace,
      interpreter,
      command: interpreter.hostCommand,
      variables: { TENANTRY_HOST_SOCKET: join(socketFolder, 'sock'), ...Object.fromEntries(folders) },
      output: (text, stream) => this.#outputs[stream].push(text),
    });
    this.exited = this.process.exited.then(({ how }) => how);
    this.gone = this.#cleanUp();
    const failed = this.process.closed.then(({ how }) => {
      throw new Error(`The ${language} host ${how} at start. ${this.lastOutput}`);
    });
    this.ready = Promise.race([this.#takeSocket().catch(() => this.stop(0).then(() => failed)), failed]);
    // A warm host may fail before anyone waits for it.
    this.ready.catch(() => {});
  }

  /** A line that has no end is sure to be in it only once the host has closed. */
  get lastOutput(): string {
    return this.#lastOutput.trim();
  }

  /** Why the sandbox may have kept the code from working, if anything points to that. */
  get hint(): string | undefined {
    this.#wasRefused ||= this.workspace.enclosure?.wasRefused === true;
    return this.#wasRefused ? refusedConnection : undefined;
  }

  /** From now on the first connection that fails gets a notice. It has to look, since code may hide the error. */
  watchNetwork(): void {
    if (this.#hasEnded || !this.workspace.enclosure?.hasNetwork) return;
    this.#nextLook = this.#basics.clock.after(refusalLookMs, () => {
      this.#nextLook = undefined;
      const { hint } = this;
      if (hint) this.notify(hint);
      else this.watchNetwork();
    });
  }

  /** Like `ready`, but a host that has yet to listen when the signal aborts is ended. */
  async listening(signal: AbortSignal): Promise<void> {
    const giveUp = (): void => this.process.kill();
    if (signal.aborted) giveUp();
    signal.addEventListener('abort', giveUp);
    await this.ready.finally(() => signal.removeEventListener('abort', giveUp));
  }

  /** Asks the host to finish its calls, clean up and end, and kills it if the grace time passes. */
  async stop(graceMs: number): Promise<void> {
    if (this.#listening && graceMs > 0) {
      this.process.terminate();
      if (!(await finishesWithin(this.#basics.clock, graceMs, this.exited)))
        this.process.kill(`it had not stopped ${graceMs / 1000} s after SIGTERM`);
    }
    this.process.kill();
    await this.gone;
  }

  /** Before any code is loaded, which could otherwise swap the socket for a link to another. */
  async #takeSocket(): Promise<void> {
    const { readiness } = this.process;
    if (readiness) await once(readiness, 'data');
    await rename(this.workspace.reserved('run/sock'), this.socketPath);
    // It is on the machine's disk, and nothing can be written to a folder that is gone.
    await rmdir(this.workspace.reserved('run'));
    this.#listening = true;
  }

  async #cleanUp(): Promise<void> {
    const { how, asked } = await this.process.closed;
    this.#hasEnded = true;
    for (const output of Object.values(this.#outputs)) output.end();
    // Read in any case, while it still can be: a load that has failed asks for it afterwards.
    const { hint } = this;
    if (hint && this.#nextLook) this.notify(hint);
    this.#nextLook?.();
    if (!asked) this.notify(`The instance ${how}.`);
    await this.workspace.remove(this.#basics.log);
  }

  notify(line: string): void {
    this.onOutput?.({ requestId: undefined, lines: [line] }, true);
  }

  #pass(completed: CallLines[]): void {
    for (const written of completed) {
      this.#lastOutput = `${this.#lastOutput}${written.lines.join('\n')}\n`.slice(-outputKept);
      this.onOutput?.(written, false);
    }
  }
}
