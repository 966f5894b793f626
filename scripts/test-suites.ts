// Runs a vitest project here and another beside real clusters, and ends by naming what was skipped or failed.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { constants, homedir, tmpdir } from 'node:os';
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

/** Whether the program succeeded. If we are told to stop, it stops first and nothing runs after it. */
async function passes(program: string, args: string[]): Promise<boolean> {
  const child = spawn(program, args, { stdio: 'inherit' });
  let stoppedBy: NodeJS.Signals | undefined;
  const stop = (signal: NodeJS.Signals) => {
    stoppedBy = signal;
    child.kill(signal);
  };
  process.on('SIGINT', stop).on('SIGTERM', stop);
  const [status] = await once(child, 'exit');
  process.off('SIGINT', stop).off('SIGTERM', stop);
  if (stoppedBy) process.exit(128 + constants.signals[stoppedBy]);
  return status === 0;
}

function outputLines(program: string, args: string[]): string[] {
  return execFileSync(program, args, { encoding: 'utf8' }).split('\n').filter(Boolean);
}

/** For each cluster, the files that it runs. Whatever no shard names goes to the last, so none is left out. */
function filesByCluster({ kubernetes: project, shards }: Suites, filters: string[]): string[][] {
  const listing = [vitest, 'list', '--project', project, ...filters, '--filesOnly'];
  const files = outputLines(process.execPath, listing).map((line) => line.replace(`[${project}] `, ''));
  const named = (filters.length > 0 ? [] : shards).map((names) =>
    files.filter((file) => names.includes(basename(file, '.test.ts'))),
  );
  return [...named, files.filter((file) => !named.flat().includes(file))].filter(({ length }) => length > 0);
}

async function kubernetesSuitePasses(suites: Suites, filters: string[]): Promise<boolean> {
  const project = suites.kubernetes;
  const clusters = filesByCluster(suites, filters);
  if (filters.length > 0 && clusters.length === 0) {
    console.error(`No file of the ${project} suite matches, so no cluster is started.`);
    return true;
  }
  const lacking = process.platform === 'linux' ? outputLines(`${harness}/lacking.sh`, []) : ['Linux'];
  if (lacking.length === 0) {
    await passes(process.execPath, ['--import', 'tsx', `${harness}/fetch-packages.ts`]);
    const run = (files: string[]) =>
      passes(`${harness}/run.sh`, [process.execPath, ...vitestArguments(project, filters), ...files]);
    return clusters.length > 0 && (await Promise.all(clusters.map(run))).every(Boolean);
  }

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

  const embeddedPassed = await passes(process.execPath, vitestArguments(suites.embedded, filters));
  const kubernetesPassed = await kubernetesSuitePasses(suites, filters);
  if (existsSync(closingLog)) process.stderr.write(readFileSync(closingLog));
  rmSync(dirname(closingLog), { recursive: true });
  if (!embeddedPassed) console.error(`The ${suites.embedded} suite failed: see above.`);
  process.exitCode = embeddedPassed && kubernetesPassed ? 0 : 1;
}
