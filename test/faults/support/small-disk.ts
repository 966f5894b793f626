// A server whose data, temporary files and log share a tmpfs, in a mount namespace that only it is in.
import { execFileSync, spawn } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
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

  static async mount(): Promise<SmallDisk> {
    const disk = new SmallDisk();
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
    const folder = join(this.root, 'filler');
    this.run('mkdir', folder);
    const write = (name: string, bytes: number) =>
      writeFileSync(this.outside(join(folder, name)), Buffer.alloc(bytes));
    expect(() => write('bytes', diskBytes)).toThrow('ENOSPC');
    expect(() => {
      for (let file = 0; file < diskFiles; file++) write(String(file), 0);
    }).toThrow('ENOSPC');
    return () => rmSync(this.outside(folder), { recursive: true });
  }

  #settings(): Record<string, string> {
    // A sandbox cannot be made without capabilities in here.
    return { ...baseSettings(), TENANTRY_DATA_DIR: this.dataDir, TMPDIR: this.root, TENANTRY_SANDBOX: 'off' };
  }

  #entering(): string[] {
    return ['--target', String(this.#holder.child.pid), '--user', '--mount', '--preserve-credentials'];
  }
}
