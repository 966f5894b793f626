import { setTimeout as sleep } from 'node:timers/promises';
import {
  BuildLogDocument,
  DeploymentDocument,
  type DeploymentFragment,
} from '../api/generated/operations.ts';
import { found } from '../api/refusals.ts';
import type { Client } from '../commands/client.ts';
import { Failure } from '../failure.ts';
import { dim } from '../terminal/text.ts';

const pollMs = 100;

/** Shows the build of what was just deployed, if it needs one. Resolves once calls go to the new code. */
export async function awaitBuild(client: Client, deployed: DeploymentFragment): Promise<DeploymentFragment> {
  const {
    name,
    namespace: { name: namespace },
    latestPackage: wanted,
  } = deployed;
  if (!wanted || wanted.buildStatus === 'NONE') return deployed;
  if (wanted.buildStatus !== 'SUCCEEDED') await showBuildLog(client, namespace, wanted.name);

  // The function turns to the new package a moment after the build has ended.
  for (;;) {
    const answer = await client.api.query(DeploymentDocument, { namespace, name });
    const fn = found(answer.function, 'function', name, namespace);
    if (fn.latestPackage?.name !== wanted.name)
      throw new Failure('failed', `Revision ${fn.revision} has taken the place of this deployment.`);
    if (fn.latestPackage.buildStatus === 'FAILED') {
      const hasCode = ['NONE', 'SUCCEEDED'].includes(fn.package?.buildStatus ?? '');
      const serving = hasCode ? ' The previous revision keeps serving.' : '';
      throw new Failure('failed', `The build of ${name} failed.${serving}`);
    }
    if (fn.package?.name === wanted.name && fn.status !== 'BUILDING') return fn;
    await sleep(pollMs);
  }
}

async function showBuildLog({ api, out }: Client, namespace: string, name: string): Promise<void> {
  const { subscribe } = await import('../api/socket.ts');
  const print = (line: string): void => out.remark(dim(`  ${line}`));
  let unfinished = '';
  out.remark('Building...');
  await subscribe(api, BuildLogDocument, { namespace, name }, ({ buildLog }) => {
    const lines = (unfinished + buildLog.text).split(/\r*\n|\r(?=[^\r\n])/);
    unfinished = lines.pop() ?? '';
    lines.forEach(print);
  });
  if (unfinished) print(unfinished);
}
