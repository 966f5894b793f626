import type { Cluster } from '../../cluster/index.ts';
import { configurationKinds, kinds } from '../../cluster/kinds.ts';
import { outageBehind } from '../../cluster/refusals.ts';
import { configurationFields, writeKeys } from '../../fetcher/configuration-files.ts';
import { postJson } from '../../fetcher/runtime-protocol.ts';
import { allEnded } from '../../lib/all-ended.ts';
import { messageOf } from '../../lib/errors.ts';
import { quote } from '../../lib/refusal.ts';
import type { Archives } from '../../storage/archives/archives.ts';
import { installArchive } from '../../storage/zip/unzip.ts';
import type { UnzipLimits } from '../../storage/zip/zip-entry.ts';
import type { FunctionAccess } from '../function-access.ts';
import { type Deployable, WorkloadError } from '../index.ts';
import { loadRequestFor } from '../load-request.ts';
import type { HostProcess } from './host-process.ts';
import type { Workspace } from './workspace.ts';

export interface CodeSource {
  readonly cluster: Pick<Cluster, 'get'>;
  readonly archives: Archives;
  readonly unzipLimits: UnzipLimits;
}

/** Puts a function's code into the host's folder and has the host load it. Nothing is written once it has ended. */
export async function loadFunction(
  source: CodeSource,
  access: FunctionAccess,
  host: HostProcess,
  deployable: Deployable,
  signal: AbortSignal,
): Promise<void> {
  const { workspace } = host;
  await allEnded([
    host.listening(signal),
    placeConfiguration(source, deployable, workspace),
    placeCode(source, deployable, workspace.outside('deployarchive')),
  ]);

  const failure = (message: string): WorkloadError =>
    new WorkloadError('load', [message.trim(), host.hint].filter(Boolean).join('\n'));
  const request = JSON.stringify(loadRequestFor(deployable, workspace.inside('deployarchive'), access));
  const answer = await postJson({ socketPath: host.socketPath }, '/v2/specialize', request, { signal }).catch(
    async () => {
      signal.throwIfAborted();
      await host.stop(200);
      const message = `The process ${await host.exited} while the code was loading. ${host.lastOutput}`;
      throw failure(message);
    },
  );
  if (answer.status >= 300) throw failure(answer.body);
  host.watchNetwork();
}

async function placeConfiguration(
  { cluster }: CodeSource,
  { namespace, fn }: Deployable,
  workspace: Workspace,
): Promise<void> {
  for (const field of configurationFields) {
    const kind = configurationKinds[field];
    for (const { name } of fn.spec[field] ?? []) {
      const object = await cluster.get(kind, { namespace: namespace.name, name });
      if (!object) throw new WorkloadError('load', `The ${kind.kind} ${quote(name)} does not exist.`);
      await writeKeys(workspace.folder(field), field, object);
    }
  }
}

async function placeCode(source: CodeSource, deployable: Deployable, destination: string): Promise<void> {
  const { namespace, pkg } = deployable;
  const archive = pkg && (await source.cluster.get(kinds.package, pkg.metadata))?.spec.deployment;
  const file = `${destination}.download`;
  try {
    await source.archives.saveTo(namespace.uid, archive, file);
    await installArchive(file, destination, false, source.unzipLimits);
  } catch (error) {
    throw outageBehind(error) ? error : new WorkloadError('load', messageOf(error));
  }
}
