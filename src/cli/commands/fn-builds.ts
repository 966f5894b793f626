import { BuildOutputDocument, RebuildPackageDocument } from '../api/generated/operations.ts';
import { found } from '../api/refusals.ts';
import { Failure } from '../failure.ts';
import { state } from '../terminal/format.ts';
import { examples } from '../usage.ts';
import type { Client, Group } from './client.ts';

export function addRebuild({ commandInTenant, ...client }: Group): void {
  commandInTenant('rebuild', 'Build the code that was last deployed again')
    .description('Meanwhile, and if the build fails, the earlier result keeps serving.')
    .argument('<name>', 'The function')
    .addHelpText('after', examples('tenantry fn rebuild orders --tenant acme'))
    .action(async (name, { tenant: namespace }) => {
      const { name: packageName } = await latestBuild(client, namespace, name);
      await client.api.change(RebuildPackageDocument, { namespace, name: packageName });
      const { showBuildLog } = await import('../deploy/rollout.ts');
      const buildStatus = await showBuildLog(client, namespace, packageName);
      if (buildStatus !== 'SUCCEEDED') throw new Failure('failed', `The build of ${name} failed.`);
      client.out.done({ name: packageName, buildStatus }, `Rebuilt ${name}.`);
    });
}

export async function printBuildLog(client: Client, namespace: string, name: string): Promise<void> {
  const build = await latestBuild(client, namespace, name);
  client.out.result(build, build.buildLog ? build.buildLog.trimEnd().split(/\r*\n|\r/) : []);
  if (!client.out.json)
    client.out.remark('Build: ', state(build.buildStatus), build.buildLog ? '' : ', with no output');
}

async function latestBuild({ api }: Client, namespace: string, name: string) {
  const answer = await api.query(BuildOutputDocument, { namespace, name });
  const { latestPackage } = found(answer.function, 'function', name, namespace);
  if (latestPackage && latestPackage.buildStatus !== 'NONE') return latestPackage;
  throw new Failure('failed', `${name} has no build, since it runs as it was deployed.`);
}
