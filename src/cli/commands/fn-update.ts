import { UpdateFunctionDocument } from '../api/generated/operations.ts';
import { Failure } from '../failure.ts';
import { examples } from '../usage.ts';
import type { Group } from './client.ts';
import { functionSettingsIn, withFunctionSettings } from './fn-settings.ts';
import { unlessEmpty } from './values.ts';

export function addUpdate({ commandInTenant, ...client }: Group): void {
  const { api, out, shell } = client;
  withFunctionSettings(
    commandInTenant('update', "Change a function's settings, scaling or memory, with no deploy"),
  )
    .description('What is not given stays as it is. Only a new style makes a revision.')
    .argument('<name>', 'The function')
    .option('--no-check', 'Let a new memory limit, style or entrypoint take over with no proof that it loads')
    .addHelpText(
      'after',
      examples(
        'tenantry fn update hello --tenant acme --memory 512Mi --timeout 120',
        'tenantry fn update hello --tenant acme --min-instances 1 --max-instances 10',
        'tenantry fn update hello --tenant acme --public --secrets db',
      ),
    )
    .action(async (name, options) => {
      const { tenant: namespace, entrypoint, check } = options;
      const changes = unlessEmpty({ ...(await functionSettingsIn(shell, options)), entrypoint });
      if (!changes) throw new Failure('usage', 'Name something to change.');
      const written = await api.change(UpdateFunctionDocument, { namespace, name, check, ...changes });
      const { awaitRollout } = await import('../deploy/rollout.ts');
      // Other settings apply at once, whatever becomes of the last deploy.
      const fn = changes.style ? await awaitRollout(client, written.function) : written.function;
      out.done(fn, `${name} is updated.`);
      if (fn.statusMessage && !out.json) out.remark(fn.statusMessage);
    });
}
