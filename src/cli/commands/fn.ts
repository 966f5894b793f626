import { DeleteFunctionDocument, RollbackFunctionDocument } from '../api/generated/operations.ts';
import { examples } from '../usage.ts';
import { clientGroup, type Group } from './client.ts';
import { addActivity } from './fn-activity.ts';
import { addRebuild } from './fn-builds.ts';
import { addCanaryChanges } from './fn-canary.ts';
import { addDeploy } from './fn-deploy.ts';
import { addInvoke } from './fn-invoke.ts';
import { addLogs } from './fn-logs.ts';
import { addFunctionReads } from './fn-reads.ts';
import { addUpdate } from './fn-update.ts';
import { wholeNumber } from './values.ts';

export const functionCommands = clientGroup((group) => {
  for (const add of [
    addDeploy,
    addUpdate,
    addFunctionReads,
    addInvoke,
    addLogs,
    addActivity,
    addCanaryChanges,
    addRebuild,
    addChanges,
  ])
    add(group);
});

function addChanges({ api, out, commandInTenant }: Group): void {
  commandInTenant('rollback', 'Go back to an earlier revision')
    .description('"tenantry fn get" lists the revisions that are kept.')
    .argument('<name>', 'The function')
    .option('--to <revision>', 'Default: the last that served before the one last deployed', wholeNumber)
    .option('--no-check', 'Let it take over with no proof that it loads')
    .addHelpText(
      'after',
      examples('tenantry fn rollback hello --tenant acme', 'tenantry fn rollback hello --tenant acme --to 3'),
    )
    .action(async (name, { tenant: namespace, to: revision, check }) => {
      const { function: fn } = await api.change(RollbackFunctionDocument, {
        namespace,
        name,
        revision,
        check,
      });
      out.done(
        fn,
        fn.servingRevision === fn.revision || !fn.statusMessage
          ? `${name} is back at revision ${fn.revision}.`
          : fn.statusMessage,
      );
    });

  commandInTenant('delete', 'Delete a function, with its routes and schedules')
    .description('A route that it shares stays, and its other functions take all the calls.')
    .argument('<name>', 'The function')
    .addHelpText('after', examples('tenantry fn delete hello --tenant acme'))
    .action(async (name, { tenant: namespace }) => {
      const deleted = await api.change(DeleteFunctionDocument, { namespace, name });
      out.done(deleted, `Deleted the function ${name}.`);
    });
}
