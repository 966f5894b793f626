import type { Archives } from '../../archives/archives.ts';
import { installArchive, type UnzipLimits } from '../../archives/unzip.ts';
import type { Cluster } from '../../cluster/cluster.ts';
import { kinds } from '../../cluster/kinds.ts';
import { messageOf } from '../../lib/errors.ts';
import { loadRequestFor, postJson } from '../runtime-protocol.ts';
import { type Deployable, WorkloadError } from '../workloads.ts';
import type { HostProcess } from './host-process.ts';

export interface CodeSource {
  readonly cluster: Pick<Cluster, 'get'>;
  readonly archives: Archives;
  readonly unzipLimits: UnzipLimits;
}

/** Puts a function's code into the host's folder and has the host load it. */
export async function loadFunction(
  source: CodeSource,
  host: HostProcess,
  deployable: Deployable,
  signal: AbortSignal,
): Promise<void> {
  const { workspace } = host;
  await Promise.all([placeCode(source, deployable, workspace.outside('deployarchive')), host.ready]);

  const request = JSON.stringify(loadRequestFor(deployable, workspace.inside('deployarchive')));
  const answer = await postJson({ socketPath: host.socketPath }, '/v2/specialize', request, { signal }).catch(
    async () => {
      signal.throwIfAborted();
      await host.stop(200);
      const message = `The process ${await host.exited} while the code was loading. ${host.lastOutput}`;
      throw new WorkloadError('load', message.trim());
    },
  );
  if (answer.status >= 300) throw new WorkloadError('load', answer.body);
}

async function placeCode(source: CodeSource, deployable: Deployable, destination: string): Promise<void> {
  const { namespace, pkg, environment } = deployable;
  const archive = pkg && (await source.cluster.get(kinds.package, pkg.metadata))?.spec.deployment;
  const file = `${destination}.download`;
  try {
    await source.archives.saveTo(namespace.uid, archive, file);
    await installArchive(file, destination, environment?.spec.keeparchive === true, source.unzipLimits);
  } catch (error) {
    throw new WorkloadError('load', messageOf(error));
  }
}
