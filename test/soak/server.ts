import { once } from 'node:events';
import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { createInterface } from 'node:readline';
import { Program, scratchFolder } from '../bench/kit/programs.ts';
import { Caller, serverSettings } from '../bench/kit/server.ts';

/** By measure, how much it may grow and still count as level. */
export const allowances = {
  // Compiled code goes on growing after the logs of events are full.
  'Heap, MB': 2,
  'Memory outside the heap, MB': 15,
  // Pools of connections come and go.
  'File descriptors': 10,
  'Child processes': 2,
  'Metric series': 0,
  'Disk, MB': 1,
  Files: 5,
};

export type Sample = Record<keyof typeof allowances, number>;

/** Bounds that the load would take too long to reach at their defaults. */
const lowered = { TENANTRY_LOG_BYTES_PER_TENANT: '65536' };

export async function startMeasuredServer() {
  const settings = { ...serverSettings(), ...lowered, TENANTRY_METRICS_PORT: '0', TMPDIR: scratchFolder() };
  const probe = ['--expose-gc', '--import', './test/bench/peers/heap-probe.mjs'];
  const program = new Program([process.execPath, ...probe, 'dist/main.js', 'serve'], settings);
  const urls = JSON.parse(await program.logged('"msg":"ready"'));
  const [api, router, metrics] = [urls.api, urls.router, urls.metrics].map((url) => new Caller(url));
  const complaints: string[] = [];
  createInterface(program.child.stderr).on('line', (line) => {
    if (/"level":("(warn|error|fatal)"|[456]0)|Warning: /.test(line)) complaints.push(line);
  });

  async function sample(): Promise<Sample> {
    const { child } = program;
    const series = (await metrics.text('/metrics')).match(/^\w/gm).length;
    child.send('measure');
    const [{ heapUsed, heapTotal, rss }] = await once(child, 'message');
    const sizes = [settings.TENANTRY_DATA_DIR, settings.TMPDIR].flatMap(sizesBelow);
    return {
      'Heap, MB': heapUsed / 1e6,
      // Not all resident memory: the room that V8 keeps for its heap rises and falls by tens of megabytes.
      'Memory outside the heap, MB': (rss - heapTotal) / 1e6,
      'File descriptors': readdirSync(`/proc/${child.pid}/fd`).length,
      'Child processes': descendantsOf(child.pid),
      'Metric series': series,
      'Disk, MB': sizes.reduce((sum, size) => sum + size) / 1e6,
      Files: sizes.length,
    };
  }

  return { api, router, complaints, sample };
}

/** Files and processes may go while they are being counted. */
function unlessGone<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch (error) {
    if (error.code === 'ENOENT' || error.code === 'ESRCH') return [];
    throw error;
  }
}

function sizesBelow(path: string): number[] {
  return unlessGone(() => {
    // It is meant to grow, for as long as its rows are kept.
    if (basename(path).startsWith('history.db')) return [];
    const stats = lstatSync(path);
    return stats.isDirectory()
      ? [0, ...readdirSync(path).flatMap((name) => sizesBelow(join(path, name)))]
      : [stats.size];
  });
}

function descendantsOf(ancestor: number): number {
  const parents = readdirSync('/proc')
    .filter(Number)
    .flatMap((pid) =>
      unlessGone(() => [
        [Number(pid), Number(/^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1])],
      ]),
    );
  const family = [ancestor];
  for (const member of family) for (const [pid, parent] of parents) if (parent === member) family.push(pid);
  return family.length - 1;
}
