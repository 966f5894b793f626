import {
  ConfigMapsDocument,
  DeleteConfigMapDocument,
  SetConfigMapDocument,
} from '../api/generated/operations.ts';
import { found } from '../api/refusals.ts';
import { dim } from '../terminal/text.ts';
import { examples } from '../usage.ts';
import { clientGroup } from './client.ts';
import { entriesRow, keysOf, readEntries, takingEntries } from './entries.ts';

export const configCommands = clientGroup(({ api, out, shell, commandInTenant }) => {
  takingEntries(
    commandInTenant('set', 'Create a config map, or change some of its keys').argument(
      '<name>',
      'The config map',
    ),
  )
    .addHelpText(
      'after',
      examples(
        'tenantry config set shop currency=EUR --file prices=prices.json --tenant acme',
        'tenantry fn deploy orders/ --config-maps shop --tenant acme',
      ),
    )
    .action(async (name, literals, { tenant: namespace, ...options }) => {
      const entries = await readEntries(shell, literals, options);
      const { configMap } = await api.change(SetConfigMapDocument, { namespace, name, entries });
      out.done(configMap, `The config map ${name} ${keysOf(configMap)}.`);
    });

  commandInTenant('list', 'List config maps and their keys')
    .addHelpText('after', examples('tenantry config list --tenant acme'))
    .action(async ({ tenant: namespace }) => {
      const { namespace: tenant, configMaps } = await api.query(ConfigMapsDocument, { namespace });
      found(tenant, 'tenant', namespace);
      out.list(
        configMaps,
        entriesRow,
        'No config maps yet. Add one: tenantry config set <name> <key>=<value>',
      );
    });

  commandInTenant('get', "Show a config map's values")
    .argument('<name>', 'The config map')
    .addHelpText('after', examples('tenantry config get shop --tenant acme'))
    .action(async (name, { tenant: namespace }) => {
      const { configMaps } = await api.query(ConfigMapsDocument, { namespace });
      const named = configMaps.find((each) => each.name === name);
      const configMap = found(named, 'config map', name, namespace);
      const lines = configMap.entries.map(({ key, value }) => [dim(`${key}=`), value.replace(/\n$/, '')]);
      out.result(configMap, lines);
    });

  commandInTenant('delete', 'Delete a config map')
    .description('No function may be using it.')
    .argument('<name>', 'The config map')
    .addHelpText('after', examples('tenantry config delete shop --tenant acme'))
    .action(async (name, { tenant: namespace }) =>
      out.done(
        await api.change(DeleteConfigMapDocument, { namespace, name }),
        `Deleted the config map ${name}.`,
      ),
    );
});
