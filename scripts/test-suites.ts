// Runs a vitest project here and, at the same time, another beside real clusters.
// It ends by naming what was skipped or failed.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism, constants, homedir, tmpdir } from 'node:os';
import { basename, delimiter, dirname, join } from 'node:path';

const harness = 'test/support/cluster';
const vitest = 'node_modules/vitest/vitest.mjs';

export interface Suites {
  /** The names of the two vitest projects. */
  readonly embedded: string;
  readonly kubernetes: string;
  /** Groups of files, by name without `.test.ts`, that each get a cluster of their own if there are no filters. */
  readonly shards: string[][];
}

function vitestArguments(project: string, filters: string[]): string[] {
  // A filter may well match files of one project only.
  const leniency = filters.length > 0 ? ['--passWithNoTests'] : [];
  return [vitest, 'run', '--project', project, ...leniency, ...filters];
}

/** Whether the program succeeded. If we are told to stop, so is it, and we end once it has. */
async function passes(program: string, args: string[]): Promise<boolean> {
  const child = spawn(program, args, { stdio: 'inherit' });
  const stop = (signal: NodeJS.Signals) => {
    process.exitCode = 128 + constants.signals[signal];
    child.kill(signal);
  };
  process.on('SIGINT', stop).on('SIGTERM', stop);
  const [status] = await once(child, 'exit');
  process.off('SIGINT', stop).off('SIGTERM', stop);
  return status === 0;
}

function outputLines(program: string, args: string[]): string[] {
  return execFileSync(program, args, { encoding: 'utf8' }).split('\n').filter(Boolean);
}

/** For each cluster, the files that it runs. Whatever no shard names goes to the last, so none is left out. */
function filesByCluster({ kubernetes: project, shards }: Suites, filters: string[]): string[][] {
  const listing = [vitest, 'list', '--project', project, ...filters, '--filesOnly'];
  const files = outputLines(process.execPath, listing).map((line) => line.replace(`[${project}] `, ''));
  if (files.length === 0 && filters.length === 0) throw new Error(`The ${project} suite has no files.`);
  const named = (filters.length > 0 ? [] : shards).map((names) =>
    files.filter((file) => names.includes(basename(file, '.test.ts'))),
  );
  return [...named, files.filter((file) => !named.flat().includes(file))].filter(({ length }) => length > 0);
}

function lackingForCluster(): string[] {
  return process.platform === 'linux' ? outputLines(`${harness}/lacking.sh`, []) : ['Linux'];
}

/** Says what was skipped, and returns whether that is allowed. */
function reportSkip(project: string, lacking: string[]): boolean {
  const maySkip = process.env.TENANTRY_TEST_NO_SKIP !== '1';
  console.error(
    maySkip
      ? `Skipped the ${project} suite, for lack of:`
      : `TENANTRY_TEST_NO_SKIP=1 forbids skipping the ${project} suite, which cannot run for lack of:`,
  );
  for (const need of lacking) console.error(`  - ${need}`);
  return maySkip;
}

/** Sets the exit code. `filters` go to vitest. */
export async function runSuites(suites: Suites, filters: string[]): Promise<void> {
  // `.ci/run` installs programs here. They come last, so that the machine's own interpreters are the ones tested.
  const tools = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'tenantry/tools/bin');
  process.env.PATH += `${delimiter}${tools}`;
  const closingLog = join(mkdtempSync(join(tmpdir(), 'tenantry-closing-')), 'log');
  process.env.TENANTRY_TEST_CLOSING_LOG = closingLog;

  const wanted = filesByCluster(suites, filters);
  const lacking = wanted.length === 0 ? [] : lackingForCluster();
  const clusters = lacking.length === 0 ? wanted : [];
  // A cluster waits for its pods about half of the time. More work than fills that would slow every test down.
  const workers = Math.min(2, Math.max(1, availableParallelism() - clusters.length));
  const outcomes = await Promise.all([
    passes(process.execPath, [...vitestArguments(suites.embedded, filters), `--maxWorkers=${workers}`]),
    ...clusters.map((files) =>
      passes(`${harness}/run.sh`, [
        process.execPath,
        ...vitestArguments(suites.kubernetes, filters),
        ...files,
      ]),
    ),
  ]);

  if (lacking.length > 0) outcomes.push(reportSkip(suites.kubernetes, lacking));
  if (existsSync(closingLog)) process.stderr.write(readFileSync(closingLog));
  rmSync(dirname(closingLog), { recursive: true });
  if (outcomes.every(Boolean)) return;
  console.error('The tests failed: see above.');
  process.exitCode ??= 1;
}
