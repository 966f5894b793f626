// The processes that are measured, and what Linux tells of them.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

const cleanUps: Array<() => unknown> = [];

export function afterCase(cleanUp: () => unknown): void {
  cleanUps.push(cleanUp);
}

export async function cleanUp(): Promise<void> {
  for (const step of cleanUps.splice(0).reverse()) await step();
}

export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'tenantry-bench-'));
  afterCase(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** For a program that cannot say which port it has chosen. */
export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  probe.close();
  return port;
}

function bytesIn(status: string, measure: 'VmRSS' | 'VmHWM'): number {
  return 1024 * Number(new RegExp(`${measure}:\\s*(\\d+)`).exec(status)?.[1] ?? 0);
}

export class Program {
  readonly child: ChildProcess;
  readonly #closed: Promise<unknown>;

  constructor([command, ...args]: string[], variables: Record<string, string> = {}) {
    const { PATH, TMPDIR } = process.env;
    const stdio = ['ignore', 'ignore', 'pipe', command === process.execPath ? 'ipc' : 'ignore'] as const;
    this.child = spawn(command, args, { env: { PATH, TMPDIR, ...variables }, stdio: [...stdio] });
    this.#closed = once(this.child, 'close');
    afterCase(() => this.stop());
  }

  /** Resolves to the first line of its log that has this text. */
  logged(text: string): Promise<string> {
    const lines: string[] = [];
    return new Promise((resolve, reject) => {
      const reader = createInterface(this.child.stderr).on('line', (line) => {
        if (!line.includes(text)) return void lines.push(line);
        reader.close();
        this.child.stderr.resume();
        resolve(line);
      });
      void this.#closed.then(() => reject(new Error(`It ended first:\n${lines.join('\n')}`)));
    });
  }

  /** What the work costs this process, in microseconds of CPU on all its threads and in none of its children. */
  async cpuOf(work: () => Promise<unknown>): Promise<number> {
    const before = this.#cpuMicros();
    await work();
    return this.#cpuMicros() - before;
  }

  get residentBytes(): number {
    return bytesIn(this.#status, 'VmRSS');
  }

  /** The most that has ever been resident. */
  get peakBytes(): number {
    return bytesIn(this.#status, 'VmHWM');
  }

  /** Its own, and that of its children whose command lines have this text. */
  async residentBytesWith(text: string): Promise<number> {
    const { pid } = this.child;
    // Reading about a busy process can block, which must not delay the calls that are timed here.
    const read = (of: unknown, name: string) => readFile(`/proc/${of}/${name}`, 'utf8').catch(() => '');
    let bytes = this.residentBytes;
    for (const child of (await read(pid, `task/${pid}/children`)).match(/\d+/g) ?? [])
      if ((await read(child, 'cmdline')).includes(text))
        bytes += bytesIn(await read(child, 'status'), 'VmRSS');
    return bytes;
  }

  async stop(): Promise<void> {
    this.child.kill('SIGTERM');
    await this.#closed;
  }

  get #status(): string {
    return readFileSync(`/proc/${this.child.pid}/status`, 'utf8');
  }

  #cpuMicros(): number {
    const tasks = `/proc/${this.child.pid}/task`;
    const nanos = readdirSync(tasks).map((task) =>
      Number.parseInt(readFileSync(`${tasks}/${task}/schedstat`, 'utf8'), 10),
    );
    return nanos.reduce((sum, each) => sum + each) / 1000;
  }
}

/** A script from `test/bench/peers`, which logs its port. */
export async function startPeer(script: string, variables: Record<string, string> = {}) {
  const program = new Program([process.execPath, `test/bench/peers/${script}`], variables);
  const port = (await program.logged('listening on')).split(' ').at(-1);
  return { program, url: `http://127.0.0.1:${port}` };
}
