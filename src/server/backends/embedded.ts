import { EmbeddedCluster } from '../../cluster/embedded/embedded-cluster.ts';
import { diskTroubleOf, lackOfRoomIn } from '../../lib/disk-trouble.ts';
import type { Basics } from '../../lib/index.ts';
import { pick } from '../../lib/pick.ts';
import type { Config } from '../../settings/index.ts';
import type { DataDirectory } from '../../storage/data-directory.ts';
import { machineName } from '../../workloads/egress.ts';
import { FunctionAccess } from '../../workloads/function-access.ts';
import { Interpreters } from '../../workloads/processes/interpreters.ts';
import { defaultMemoryBudget } from '../../workloads/processes/memory-budget.ts';
import { ProcessBuilds } from '../../workloads/processes/process-builds.ts';
import { ProcessInstances } from '../../workloads/processes/process-instances.ts';
import { openSandbox } from '../../workloads/processes/sandbox/index.ts';
import { makeScratchDirectory, scratchRoot } from '../../workloads/processes/scratch-directory.ts';
import { Watchdog } from '../../workloads/processes/watchdog.ts';
import type { Backend } from './backend.ts';
import { sweepAfterCrash } from './crash-sweep.ts';

/** Objects in SQLite, and functions in child processes. */
export async function openEmbedded(basics: Basics, config: Config, dataDir: DataDirectory): Promise<Backend> {
  const variables = process.env;
  const { log, clock } = basics;
  const scratch = await makeScratchDirectory(log, dataDir.path);
  const opening = async () => ({
    ...(await openSandbox(pick(config, 'sandbox', 'sandboxPaths', 'egressAllow', 'dataDir'), {
      log,
      variables,
      scratch: scratch.path,
    })),
    database: new EmbeddedCluster(clock, dataDir.databasePath),
  });
  const { sandbox, problem, database } = await opening().catch(async (error: unknown) => {
    await scratch.remove();
    throw error;
  });
  return {
    cluster: database,
    lateWritesMs: 0,
    isolatesLoopback: false,
    sandboxProblem: problem,
    diskProblem: () => diskTroubleOf(lackOfRoomIn([dataDir.path, scratchRoot()])),
    historyPath: () => dataDir.historyPath,
    attach({ cluster, caches, store, archives, installation, functionsUrl }) {
      const { instanceMemory, warmHosts, buildMemory } = config;
      const code = { cluster, archives, unzipLimits: pick(config, 'maxUnpackedBytes', 'maxEntries') };
      const roomBytes = { host: config.instanceFiles, build: config.buildFiles };
      const site = { scratch: scratch.path, sandbox, roomBytes };
      const interpreters = new Interpreters(variables, basics.signal);
      const watchdog = new Watchdog(basics, config.maxProcesses);
      const access = new FunctionAccess(installation, () =>
        sandbox?.hasOwnNetwork ? `http://${machineName}:${new URL(functionsUrl()).port}` : functionsUrl(),
      );
      const instances = new ProcessInstances(basics, {
        code,
        access,
        site,
        interpreters,
        watchdog,
        instanceMemory,
        memoryBudget: config.memoryBudget ?? defaultMemoryBudget(),
        warmHosts,
        limits: pick(config, 'maxInstances', 'instancesPerTenant'),
      });
      return {
        languages: interpreters,
        instances,
        access,
        sharing: undefined,
        metering: instances,
        builds: new ProcessBuilds(basics, {
          code,
          site,
          interpreters,
          watchdog,
          dataDir: dataDir.path,
          buildMemory,
          variables,
        }),
        outputs: instances,
        modules: [instances],
        recover: async () =>
          config.pruneEnabled ? sweepAfterCrash(basics, dataDir, store, caches) : undefined,
        warningsFor: () => [],
      };
    },
    close: () => scratch.remove().finally(() => database.close()),
  };
}
