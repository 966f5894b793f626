// Runs the tests on the embedded backend, then on two real clusters side by side, if this machine can hold them.
// Arguments go to vitest.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { constants, homedir, tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';

const harness = 'test/support/cluster';
const vitest = 'node_modules/vitest/vitest.mjs';
const filters = process.argv.slice(2);

function vitestArguments(project: string): string[] {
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

function filtersExclude(project: string): boolean {
  if (filters.length === 0) return false;
  return (
    outputLines(process.execPath, [vitest, 'list', '--project', project, ...filters, '--filesOnly'])
      .length === 0
  );
}

/** The same code serves these on both backends, so a cluster's time goes to them only if a filter names them. */
const onlyWhenAskedFor = ['router.test.ts', 'tokens.test.ts', 'tracing.test.ts'];

/** Each cluster holds one server at a time, and mostly waits for pods. These two take about equally long. */
function kubernetesHalves(): string[][] {
  const both = readdirSync('test/both')
    .filter((name) => !onlyWhenAskedFor.includes(name))
    .map((name) => `test/both/${name}`);
  const moved = 'test/both/builds.test.ts';
  return [['test/kubernetes/', moved], both.filter((file) => file !== moved)];
}

async function kubernetesSuitePasses(): Promise<boolean> {
  if (filtersExclude('kubernetes')) {
    console.error('No file of the kubernetes suite matches, so no cluster is started.');
    return true;
  }
  const lacking = process.platform === 'linux' ? outputLines(`${harness}/lacking.sh`, []) : ['Linux'];
  if (lacking.length === 0) {
    const shards = filters.length > 0 ? [[]] : kubernetesHalves();
    const run = (shard: string[]) =>
      passes(`${harness}/run.sh`, [process.execPath, ...vitestArguments('kubernetes'), ...shard]);
    return (await Promise.all(shards.map(run))).every(Boolean);
  }

  const maySkip = process.env.TENANTRY_TEST_NO_SKIP !== '1';
  console.error(
    maySkip
      ? 'Skipped the kubernetes suite, for lack of:'
      : 'TENANTRY_TEST_NO_SKIP=1 forbids skipping the kubernetes suite, which cannot run for lack of:',
  );
  for (const need of lacking) console.error(`  - ${need}`);
  return maySkip;
}

// `.ci/run` installs programs here. They come last, so that the machine's own interpreters are the ones tested.
const tools = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'tenantry/tools/bin');
process.env.PATH += `${delimiter}${tools}`;
const skipLog = join(mkdtempSync(join(tmpdir(), 'tenantry-skips-')), 'log');
process.env.TENANTRY_TEST_SKIP_LOG = skipLog;

const embeddedPassed = await passes(process.execPath, vitestArguments('embedded'));
const kubernetesPassed = await kubernetesSuitePasses();
if (existsSync(skipLog)) process.stderr.write(readFileSync(skipLog));
rmSync(dirname(skipLog), { recursive: true });
if (!embeddedPassed) console.error('The embedded suite failed: see above.');
process.exitCode = embeddedPassed && kubernetesPassed ? 0 : 1;
