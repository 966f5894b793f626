import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Archives } from '../../archives/archives.ts';
import { defaultUnzipLimits, installArchive } from '../../archives/unzip.ts';
import type { Cluster } from '../../cluster/cluster.ts';
import { kinds } from '../../cluster/kinds.ts';
import { messageOf } from '../../lib/errors.ts';
import { sha256 } from '../../lib/json.ts';
import { loadRequestFor, postJson } from '../runtime-protocol.ts';
import { type Deployable, WorkloadError } from '../workloads.ts';
import type { HostProcess } from './host-process.ts';

export interface CodeSource {
  readonly cluster: Pick<Cluster, 'get'>;
  readonly archives: Archives;
}

/** Puts a function's code into the host's folder and has the host load it. */
export async function loadFunction(
  source: CodeSource,
  host: HostProcess,
  deployable: Deployable,
  signal: AbortSignal,
): Promise<void> {
  const filepath = join(host.directory, 'deployarchive');
  await Promise.all([placeCode(source, deployable, filepath), host.ready]);

  const request = JSON.stringify(loadRequestFor(deployable, filepath));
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
  const file = `${destination}.download`;
  await writeFile(file, await readCode(source, deployable));
  const keepZipped = deployable.environment?.spec.keeparchive === true;
  await installArchive(file, destination, keepZipped, defaultUnzipLimits).catch((error: unknown) => {
    throw new WorkloadError('load', messageOf(error));
  });
}

async function readCode({ cluster, archives }: CodeSource, { namespace, pkg }: Deployable): Promise<Buffer> {
  const archive = pkg && (await cluster.get(kinds.package, pkg.metadata))?.spec.deployment;
  const code = await archives.read(namespace.uid, archive);
  if (!code)
    throw new WorkloadError(
      'load',
      "The function's code is missing from the archive store. Deploy it again.",
    );
  if (archive?.checksum?.sum && archive.checksum.sum !== sha256(code)) {
    throw new WorkloadError(
      'load',
      "The function's stored code does not match its checksum. Deploy it again.",
    );
  }
  return code;
}
