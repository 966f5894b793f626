import { randomBytes } from 'node:crypto';
import { mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Logger } from 'pino';
import { lackOfRoomIn } from '../../lib/disk-trouble.ts';
import { messageOf } from '../../lib/errors.ts';
import type { Interpreter } from './interpreters.ts';
import { removeTree } from './remove-tree.ts';
import type { Sandbox } from './sandbox.ts';

/** Where hosts and builds run. */
export interface Site {
  readonly scratch: string;
  readonly sandbox: Sandbox | undefined;
}

const homeInSandbox = '/sandbox';

/** The files of one host or build: a home that is its own, inside a folder that only the server reaches. */
export class Workspace {
  readonly name: string;
  readonly #site: Site;
  readonly #shown: string[] = [];
  readonly #writable: Record<string, string>;

  /** Makes its folders, with any more reserved ones that are named: all of them, or none. */
  constructor(site: Site, stem: string, more: readonly string[] = []) {
    this.#site = site;
    this.name = `${stem}-${randomBytes(4).toString('hex')}`;
    const temporary = this.reserved('tmp');
    try {
      for (const folder of [this.outside(), temporary]) mkdirSync(folder, { recursive: true, mode: 0o700 });
      for (const name of more) mkdirSync(this.reserved(name));
    } catch (error) {
      rmSync(this.reserved(''), { recursive: true, force: true });
      throw error;
    }
    this.#writable = { [homeInSandbox]: this.outside(), '/tmp': temporary, '/dev/shm': temporary };
  }

  /** A path in the home, as the server sees it. Once a tenant's code has run, it may be a link to anywhere. */
  outside(name = ''): string {
    return this.reserved(join('own', name));
  }

  /** The same path, as the process sees it. */
  inside(name = ''): string {
    return this.#site.sandbox ? join(homeInSandbox, name) : this.outside(name);
  }

  /** A path out of the sandbox's reach. */
  reserved(name: string): string {
    return join(this.#site.scratch, this.name, name);
  }

  /** Lets the process read one more of the machine's paths. */
  show(path: string): void {
    this.#shown.push(path);
  }

  /** Lets the process write to one more folder, and tells where it finds it. */
  lend(folder: string, pathInSandbox: string): string {
    this.#writable[pathInSandbox] = folder;
    return this.#site.sandbox ? pathInSandbox : folder;
  }

  /** The start of a command line that runs something in here, if there is a sandbox. */
  sandboxCommand({ paths }: Interpreter): string[] | undefined {
    const { sandbox, scratch } = this.#site;
    return sandbox?.command({
      shown: [...paths, ...this.#shown],
      hidden: [scratch],
      writable: this.#writable,
    });
  }

  /** Nothing of the server's own environment, which may hold its tokens. */
  variables({ searchPath }: Interpreter): Record<string, string> {
    const folders = [...searchPath, dirname(process.execPath), '/usr/local/bin', '/usr/bin', '/bin'];
    return {
      PATH: [...new Set(folders)].join(':'),
      HOME: this.inside(),
      TMPDIR: this.#site.sandbox ? '/tmp' : this.reserved('tmp'),
      LANG: 'C.UTF-8',
      TZ: 'UTC',
    };
  }

  /** A process that fails gives no error code. If its disk is full, this is the cause to report in its place. */
  lackOfRoom(): Error | undefined {
    return lackOfRoomIn([this.#site.scratch, ...Object.values(this.#writable)]);
  }

  async remove(log: Logger): Promise<void> {
    await removeTree(this.reserved('')).catch((error: unknown) => {
      log.warn({ instance: this.name, error: messageOf(error) }, 'could not remove its folder');
    });
  }
}
