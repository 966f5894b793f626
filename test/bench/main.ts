// Usage: npm run bench -- [--quick] [name of a case...]
import { spawnSync } from 'node:child_process';
import { cpus } from 'node:os';
import { fanOut, fanOutToTenants, listQuery } from './api.ts';
import { unchangedApply } from './apply.ts';
import { expressApp, fastApiApp } from './apps.ts';
import { callsUnderLoad, coldStart, coldStartBesideRelease, manyRoutes, warmCall } from './calls.ts';
import { commandStart } from './commands.ts';
import { findingTenants } from './finding.ts';
import { besideRelease, historyPages, warmCallBesideRelease } from './history.ts';
import { jobs } from './jobs.ts';
import { cleanUp } from './kit/programs.ts';
import { builtRelease } from './kit/release.ts';
import { tableHead } from './kit/report.ts';
import { labelBesideRelease, onboardingOnKubernetes, podColdStart } from './kubernetes.ts';
import { callsBesideAbuse } from './neighbours.ts';
import { planChange } from './plans.ts';
import { manyFunctions, manyTenants, memory } from './scale.ts';

const onOneMachine = {
  warmCall,
  manyRoutes,
  coldStart,
  expressApp,
  fastApiApp,
  callsUnderLoad,
  callsBesideAbuse,
  listQuery,
  fanOut,
  fanOutToTenants,
  manyTenants,
  findingTenants,
  manyFunctions,
  planChange,
  unchangedApply,
  memory,
  warmCallBesideRelease,
  coldStartBesideRelease,
  besideRelease,
  commandStart,
  historyPages,
  jobs,
};
const onCluster = { podColdStart, labelBesideRelease, onboardingOnKubernetes };

const args = process.argv.slice(2);
const quick = args.includes('--quick');
const filters = args.filter((arg) => !arg.startsWith('--')).map((arg) => arg.toLowerCase());
const chosen = (cases: object) =>
  Object.entries(cases).filter(
    ([name]) => filters.length === 0 || filters.some((filter) => name.toLowerCase() === filter),
  );
const skip = (what: string, lack: string) => console.error(`Skipped ${what}, for lack of: ${lack}`);

async function run(cases: object): Promise<void> {
  for (const [name, measure] of chosen(cases)) {
    if (name === 'warmCall' && spawnSync('nginx', ['-v']).status !== 0) skip(name, 'nginx');
    else await measure({ quick }).finally(cleanUp);
  }
}

function runOnCluster(): void {
  // The cluster's cases are too slow for the quick form, unless they are asked for by name.
  if (chosen(onCluster).length === 0 || (quick && filters.length === 0)) return;
  const lacking = spawnSync('test/support/cluster/lacking.sh', { encoding: 'utf8' }).stdout.trim();
  if (lacking) return void skip('the cases on Kubernetes', lacking.replaceAll('\n', ', '));
  // The cluster has no way out to a registry.
  if (chosen({ labelBesideRelease }).length > 0) builtRelease();
  const again = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  process.exitCode = spawnSync('test/support/cluster/run.sh', again, { stdio: 'inherit' }).status ?? 1;
}

if (process.platform !== 'linux') throw new Error("The benchmarks read CPU times from Linux's /proc.");
if (process.env.CLUSTER_DIR) {
  await run(onCluster);
} else {
  console.log(`Node.js ${process.versions.node} on ${cpus().length} × ${cpus()[0].model}\n\n${tableHead}`);
  await run(onOneMachine);
  runOnCluster();
}
