import { randomBytes } from 'node:crypto';
import { mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Logger } from 'pino';
import { lackOfRoomIn } from '../../lib/disk-trouble.ts';
import { messageOf } from '../../lib/errors.ts';
import type { Opening } from '../egress.ts';
import type { Interpreter } from './interpreters.ts';
import { removeTree } from './remove-tree.ts';
import { areas, type Enclosure } from './sandbox/enclosure.ts';
import type { Sandbox } from './sandbox/sandbox.ts';

/** A host is given its files after it has started, and a build before. */
type Use = 'host' | 'build';

/** Where hosts and builds run. */
export interface Site {
  readonly scratch: string;
  readonly sandbox: Sandbox | undefined;
  /** How much each may write. */
  readonly roomBytes: Readonly<Record<Use, number>>;
}

const homeInSandbox = '/sandbox';

/** The files of one host or build: a home that is its own, inside a folder that only the server reaches. */
export class Workspace {
  readonly name: string;
  readonly #site: Site;
  readonly #use: Use;
  readonly #shown: string[] = [];
  readonly #openings: Opening[] = [];
  readonly #writable: Record<string, string>;
  #enclosure: Enclosure | undefined;

  /** Makes its folders, with any more of its own that are named: all of them, or none. */
  constructor(site: Site, use: Use, stem: string, more: readonly string[] = []) {
    this.#site = site;
    this.#use = use;
    this.name = `${stem}-${randomBytes(4).toString('hex')}`;
    const inRoom = ['tmp', 'upper', 'work'].map((name) => this.reserved(join(areas.room, name)));
    try {
      for (const folder of [
        ...['own', ...more].map((name) => this.folder(name)),
        ...inRoom,
        this.reserved('run'),
      ])
        mkdirSync(folder, { recursive: true, mode: 0o700 });
    } catch (error) {
      rmSync(this.reserved(''), { recursive: true, force: true });
      throw error;
    }
    this.#writable = {
      [homeInSandbox]: this.outside(),
      '/tmp': this.#temporary,
      '/dev/shm': this.#temporary,
    };
  }

  /** Set once its process has been started in one. */
  get enclosure(): Enclosure | undefined {
    return this.#enclosure;
  }

  /** What of its files counts toward its memory limit. A build's do not, since they hold its whole result. */
  get countedBytes(): number {
    return this.#use === 'host' ? (this.#enclosure?.usedBytes ?? 0) : 0;
  }

  /** Where the server puts the files of one of its folders. */
  folder(name: string): string {
    return this.reserved(join(this.#use === 'host' ? areas.overlay : areas.room, name));
  }

  /** A path in the home, as the server sees it. Once a tenant's code has run, it may be a link to anywhere. */
  outside(name = ''): string {
    return join(this.folder('own'), name);
  }

  /** The same path, as the process sees it. */
  inside(name = ''): string {
    return this.#site.sandbox ? join(homeInSandbox, name) : this.outside(name);
  }

  /** Where the server finds what a build has written to its home. */
  written(name: string): string {
    return join(this.#enclosure?.roomPath ?? this.reserved(areas.room), 'own', name);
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

  /** Lets the process connect to more than the operator has opened for all. */
  open(openings: readonly Opening[]): void {
    this.#openings.push(...openings);
  }

  /** The start of the command line that runs its one process, if there is a sandbox. */
  prepareSandbox({ paths }: Pick<Interpreter, 'paths'>): string[] | undefined {
    const { sandbox, scratch, roomBytes } = this.#site;
    const prepared = sandbox?.prepare({
      root: this.reserved(''),
      roomBytes: roomBytes[this.#use],
      hasOverlay: this.#use === 'host',
      openings: this.#openings,
      keepsLocalhost: this.#use === 'host',
      shown: [...paths, ...this.#shown],
      hidden: [scratch],
      writable: this.#writable,
    });
    this.#enclosure = prepared?.enclosure;
    return prepared?.command;
  }

  /** Nothing of the server's own environment, which may hold its tokens. */
  variables({ searchPath }: Pick<Interpreter, 'searchPath'>): Record<string, string> {
    const folders = [...searchPath, dirname(process.execPath), '/usr/local/bin', '/usr/bin', '/bin'];
    return {
      PATH: [...new Set(folders)].join(':'),
      HOME: this.inside(),
      TMPDIR: this.#site.sandbox ? '/tmp' : this.#temporary,
      LANG: 'C.UTF-8',
      TZ: 'UTC',
    };
  }

  /** A process that fails gives no error code. If its disk is full, this is the cause to report in its place. */
  lackOfRoom(): Error | undefined {
    return lackOfRoomIn([this.#site.scratch, ...Object.values(this.#writable)]);
  }

  async remove(log: Logger): Promise<void> {
    this.#enclosure?.close();
    await removeTree(this.reserved('')).catch((error: unknown) => {
      log.warn({ instance: this.name, error: messageOf(error) }, 'could not remove its folder');
    });
  }

  get #temporary(): string {
    return this.reserved(join(areas.room, 'tmp'));
  }
}
