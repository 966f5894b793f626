import { type ChildProcess, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import type { Basics } from '../../lib/basics.ts';
import { finishesWithin } from '../../lib/clock.ts';
import { messageOf } from '../../lib/errors.ts';
import type { Language } from '../languages.ts';

/**
 * Runs the host beside a watchdog that reads a pipe from the server. However the server ends, the pipe
 * closes and the watchdog kills the whole process group, even a host that is stuck in a loop.
 */
const withWatchdog = '(trap "" TERM; read -r _ <&4; kill -9 0) >/dev/null 2>&1 3>&- & exec "$@" 4<&-';
const outputKept = 2000;

/** One language host as a child process, with a folder and a unix socket of its own. */
export class HostProcess {
  readonly name: string;
  readonly directory: string;
  readonly socketPath: string;
  /** Resolves when the host listens. Rejects if it ends first. */
  readonly ready: Promise<void>;
  /** Resolves, to how it ended, as soon as the host has. */
  readonly exited: Promise<string>;
  /** Resolves when its children and files are gone too. */
  readonly gone: Promise<void>;
  readonly #basics: Basics;
  readonly #child: ChildProcess;
  #running = true;
  #lastOutput = '';

  constructor(basics: Basics, language: Language, command: readonly string[], scratch: string) {
    this.#basics = basics;
    this.name = `${language}-${randomBytes(4).toString('hex')}`;
    this.directory = join(scratch, this.name);
    this.socketPath = join(this.directory, 'sock');
    mkdirSync(this.directory, { recursive: true, mode: 0o700 });

    this.#child = spawn('/bin/sh', ['-c', withWatchdog, 'sh', ...command], {
      cwd: this.directory,
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe', 'pipe', 'pipe'],
      // Nothing of the server's own environment, which may hold its tokens.
      env: {
        PATH: `${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`,
        HOME: this.directory,
        TMPDIR: this.directory,
        LANG: 'C.UTF-8',
        TZ: 'UTC',
        TENANTRY_HOST_SOCKET: this.socketPath,
      },
    });
    this.exited = this.#watchExit();
    this.gone = this.exited.then(() => this.#cleanUp());
    this.ready = new Promise((resolve, reject) => {
      this.#child.stdio?.[3]?.on('error', reject).once('data', () => resolve());
      void this.exited.then((how) =>
        reject(new Error(`The ${language} host ${how} at start. ${this.lastOutput}`)),
      );
    });
    // A warm host may fail before anyone waits for it.
    this.ready.catch(() => {});
    for (const stream of [this.#child.stdout, this.#child.stderr]) if (stream) this.#capture(stream);
  }

  get lastOutput(): string {
    return this.#lastOutput.trim();
  }

  /** Asks the host to finish its calls and end, and kills it if the grace time passes. */
  async stop(graceMs: number): Promise<void> {
    if (this.#running && graceMs > 0) {
      this.#child.kill('SIGTERM');
      await finishesWithin(this.#basics.clock, graceMs, this.exited);
    }
    if (this.#running) this.#killGroup();
    await this.gone;
  }

  #watchExit(): Promise<string> {
    return new Promise((resolve) => {
      const ended = (how: string): void => {
        if (this.#running) this.#killGroup();
        this.#running = false;
        resolve(how);
      };
      this.#child.on('error', (error) => ended(`could not be run (${error.message})`));
      this.#child.on('exit', (code, signal) =>
        ended(signal ? `was ended by ${signal}` : `exited with code ${code}`),
      );
    });
  }

  #killGroup(): void {
    try {
      if (this.#child.pid) process.kill(-this.#child.pid, 'SIGKILL');
    } catch {
      // The group has already ended.
    }
  }

  async #cleanUp(): Promise<void> {
    await rm(this.directory, { recursive: true, force: true, maxRetries: 3 }).catch((error: unknown) => {
      this.#basics.log.warn({ instance: this.name, error: messageOf(error) }, 'could not remove its folder');
    });
    for (const stream of this.#child.stdio ?? []) stream?.destroy();
  }

  #capture(stream: Readable): void {
    stream.setEncoding('utf8').on('data', (output: string) => {
      this.#lastOutput = (this.#lastOutput + output).slice(-outputKept);
      this.#basics.log.debug({ instance: this.name, output }, 'function output');
    });
  }
}
