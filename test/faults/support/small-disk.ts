// A server whose data, temporary files and log share a tmpfs, in a mount namespace that only it is in.
import { execFileSync, spawn } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { baseSettings, temporaryDirectory } from '../../support/backend.ts';
import { type BuiltServer, type Run, watched, whenReady } from '../../support/built-server.ts';
import type { Needs } from '../../support/needs.ts';

const unshare = ['--map-root-user', '--mount'];
const diskBytes = 32 * 2 ** 20;
const diskFiles = 1000;

export const smallDiskNeeds: Needs = {
  'permission to mount a tmpfs in a private namespace': [
    'unshare',
    ...unshare,
    'mount',
    '-t',
    'tmpfs',
    'none',
    '/tmp',
  ],
  'the program nsenter': ['nsenter', '--version'],
  'the program setpriv': ['setpriv', '--version'],
};

export class SmallDisk {
  readonly root = temporaryDirectory();
  readonly dataDir = join(this.root, 'data');
  /** Holds the namespace open, until its input closes. */
  #holder: Run;
  #moreSettings: Record<string, string>;

  static async mount(settings: Record<string, string> = {}): Promise<SmallDisk> {
    const disk = new SmallDisk();
    disk.#moreSettings = settings;
    const script = `mount -t tmpfs -o size=${diskBytes},nr_inodes=${diskFiles} none "$0" && echo mounted && cat`;
    const holder = watched(spawn('unshare', [...unshare, 'sh', '-c', script, disk.root]));
    disk.#holder = holder;
    onTestFinished(async () => {
      holder.child.stdin.end();
      await holder.ended;
    });
    await expect.poll(() => holder.stdout + holder.stderr).toBe('mounted\n');
    return disk;
  }

  /** The path by which the test reaches a file on the disk. */
  outside(path: string): string {
    return `/proc/${this.#holder.child.pid}/root${path}`;
  }

  run(...command: string[]): void {
    execFileSync('nsenter', [...this.#entering(), ...command]);
  }

  /** Without capabilities, so that permissions hold for it as for any user. Its log goes to the disk too. */
  launch(): Run {
    const serve = [process.execPath, join(process.cwd(), 'dist/main.js'), 'serve'];
    const logged = ['sh', '-c', 'exec "$@" 2>>"$0"', join(this.root, 'log'), ...serve];
    const command = [...this.#entering(), 'setpriv', '--bounding-set', '-all', ...logged];
    const run = watched(spawn('nsenter', command, { env: { PATH: process.env.PATH, ...this.#settings() } }));
    onTestFinished(async () => {
      run.child.kill('SIGKILL');
      await run.ended;
    });
    const log = this.outside(join(this.root, 'log'));
    writeFileSync(log, '');
    return Object.defineProperty(run, 'stderr', { get: () => readFileSync(log, 'utf8'), set() {} });
  }

  start(): Promise<BuiltServer> {
    return whenReady(this.launch(), this.#settings());
  }

  /** Takes all the room that is left, for bytes and for new files. Returns what frees it. */
  fill(): () => void {
    const file = this.outside(join(this.root, 'bytes'));
    writeFileSync(file, '');
    const freeFiles = this.useUpFiles();
    expect(() => writeFileSync(file, Buffer.alloc(diskBytes))).toThrow('ENOSPC');
    return () => {
      rmSync(file);
      freeFiles();
    };
  }

  /** Leaves room for bytes, but not for one more file. Returns what frees some of the files, or all. */
  useUpFiles(): (count?: number) => void {
    const files: string[] = [];
    expect(() => {
      while (files.length < diskFiles) {
        const file = this.outside(join(this.root, `filler-${files.length}`));
        writeFileSync(file, '');
        files.push(file);
      }
    }).toThrow('ENOSPC');
    return (count = diskFiles) => {
      for (const file of files.splice(0, count)) rmSync(file);
    };
  }

  /** The folders of the hosts and builds that the server has now. */
  workspaces(): string[] {
    const [scratch] = readdirSync(this.outside(this.root)).filter((name) => name.startsWith('tenantry-'));
    return readdirSync(this.outside(join(this.root, scratch))).filter((name) => name !== 'package.json');
  }

  #settings(): Record<string, string> {
    // A sandbox cannot be made without capabilities in here.
    const own = { TENANTRY_DATA_DIR: this.dataDir, TMPDIR: this.root, TENANTRY_SANDBOX: 'off' };
    return { ...baseSettings(), ...own, ...this.#moreSettings };
  }

  #entering(): string[] {
    return ['--target', String(this.#holder.child.pid), '--user', '--mount', '--preserve-credentials'];
  }
}
