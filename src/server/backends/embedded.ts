import { EmbeddedCluster } from '../../cluster/embedded/embedded-cluster.js';
import { diskTroubleOf, lackOfRoomIn } from '../../lib/disk-trouble.js';
import type { Basics } from '../../lib/index.js';
import { pick } from '../../lib/pick.js';
import type { Config } from '../../settings/index.js';
import type { DataDirectory } from '../../storage/data-directory.js';
import { Interpreters } from '../../workloads/processes/interpreters.js';
import { ProcessBuilds } from '../../workloads/processes/process-builds.js';
import { ProcessInstances } from '../../workloads/processes/process-instances.js';
import { openSandbox } from '../../workloads/processes/sandbox.js';
import { makeScratchDirectory, scratchRoot } from '../../workloads/processes/scratch-directory.js';
import { Watchdog } from '../../workloads/processes/watchdog.js';
import type { Backend } from './backend.js';
import { sweepAfterCrash } from './crash-sweep.js';

/** Objects in SQLite, and functions in child processes. */
export async function openEmbedded(basics: Basics, config: Config, dataDir: DataDirectory): Promise<Backend> {
  const variables = process.env;
  const { sandbox, problem } = await openSandbox(
    pick(config, 'sandbox', 'sandboxPaths', 'dataDir'),
    variables,
  );
  const database = new EmbeddedCluster(basics.clock, dataDir.databasePath);
  const scratch = await makeScratchDirectory(basics.log, dataDir.path).catch(async (error: unknown) => {
    await database.close();
    throw error;
  });
  return {
    cluster: database,
    isolatesLoopback: false,
    sandboxProblem: problem,
    diskProblem: () => diskTroubleOf(lackOfRoomIn([dataDir.path, scratchRoot()])),
    attach({ cluster, caches, store, archives }) {
      const { instanceMemory, warmHosts, buildMemory } = config;
      const code = { cluster, archives, unzipLimits: pick(config, 'maxUnpackedBytes', 'maxEntries') };
      const site = { scratch: scratch.path, sandbox };
      const interpreters = new Interpreters(variables);
      const watchdog = new Watchdog(basics.clock, config.maxProcesses);
      const instances = new ProcessInstances(basics, {
        code,
        site,
        interpreters,
        watchdog,
        instanceMemory,
        warmHosts,
      });
      return {
        languages: interpreters,
        instances,
        sharing: undefined,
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
        modules: [interpreters, instances],
        recover: async () =>
          config.pruneEnabled ? sweepAfterCrash(basics, dataDir, store, caches) : undefined,
        warningsFor: () => [],
      };
    },
    close: () => scratch.remove().finally(() => database.close()),
  };
}
