import { setTimeout as sleep } from 'node:timers/promises';
import type { Api } from '../api/api.ts';
import {
  BuildLogDocument,
  type BuildStatus,
  DeploymentDocument,
  type DeploymentFragment,
} from '../api/generated/operations.ts';
import { found } from '../api/refusals.ts';
import type { Client } from '../commands/client.ts';
import { Failure } from '../failure.ts';
import { dim } from '../terminal/text.ts';

const pollMs = 100;

const revisionIn = ({ revisions }: DeploymentFragment, wanted: number | null) =>
  revisions.find(({ number }) => number === wanted);

/** Shows the build of what was just deployed, if it needs one. Resolves once it has been checked, or waits for room. */
export async function awaitRollout(
  client: Client,
  deployed: DeploymentFragment,
): Promise<DeploymentFragment> {
  const { namespace, revision, latestPackage } = deployed;
  if (latestPackage && revisionIn(deployed, revision)?.state === 'BUILDING')
    await showBuildLog(client, namespace.name, latestPackage.name);
  return awaitRevision(client.api, deployed);
}

/** As `awaitRollout`, but it shows nothing. */
export async function awaitRevision(api: Api, deployed: DeploymentFragment): Promise<DeploymentFragment> {
  const { name, revision: number } = deployed;
  const namespace = deployed.namespace.name;
  for (let fn = deployed; ; await sleep(pollMs)) {
    const revision = revisionIn(fn, number);
    if (revision?.state === 'FAILED' && fn.revision === number) {
      const hasBuilt = fn.latestPackage?.buildStatus !== 'FAILED';
      throw new Failure(
        'failed',
        `${hasBuilt ? revision.error : `The build of ${name} failed.`}\n${whatServes(fn)}`,
      );
    }
    if (fn.revision !== number) {
      const successor = Number(fn.revision) > Number(number) ? `Revision ${fn.revision}` : 'Another change';
      throw new Failure('failed', `${successor} has taken the place of this deployment.`);
    }
    if (revision?.state !== 'BUILDING' && fn.status !== 'BUILDING') return fn;
    const answer = await api.query(DeploymentDocument, { namespace, name });
    fn = found(answer.function, 'function', name, namespace);
  }
}

export function whatServes({ name, servingRevision }: DeploymentFragment): string {
  return servingRevision === null
    ? `${name} exists, but has no revision that can serve.`
    : `Calls still go to revision ${servingRevision}.`;
}

/** Follows a package's build, and resolves to how that ended. */
export async function showBuildLog(
  { api, out }: Client,
  namespace: string,
  name: string,
): Promise<BuildStatus> {
  const { subscribe } = await import('../api/socket.ts');
  const print = (line: string): void => out.remark(dim(`  ${line}`));
  let unfinished = '';
  let status: BuildStatus = 'PENDING';
  out.remark('Building...');
  await subscribe(api, BuildLogDocument, { namespace, name }, ({ buildLog }) => {
    const lines = (unfinished + buildLog.text).split(/\r*\n|\r(?=[^\r\n])/);
    unfinished = lines.pop() ?? '';
    lines.forEach(print);
    status = buildLog.status;
  });
  if (unfinished) print(unfinished);
  return status;
}
