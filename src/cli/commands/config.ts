import {
  ConfigMapsDocument,
  DeleteConfigMapDocument,
  SetConfigMapDocument,
} from '../api/generated/operations.ts';
import { found } from '../api/refusals.ts';
import { required } from '../syntax/parameters.ts';
import { dim } from '../terminal/text.ts';
import { commandInTenant } from './client-command.ts';
import { entriesRow, entryArguments, entryFlags, keysOf, readEntries } from './entries.ts';

const args = { name: required('The config map') };

export const set = commandInTenant(
  {
    args: { ...args, ...entryArguments },
    flags: entryFlags,
    examples: [
      'tenantry config set shop currency=EUR --file prices=prices.json --tenant acme',
      'tenantry fn deploy orders/ --config-maps shop --tenant acme',
    ],
  },
  async ({ api, out, namespace, args: { name, 'key=value': literals }, flags }) => {
    const entries = await readEntries(literals, flags);
    const { configMap } = await api.change(SetConfigMapDocument, { namespace, name, entries });
    out.done(configMap, `The config map ${name} ${keysOf(configMap)}.`);
  },
);

export const list = commandInTenant(
  { examples: ['tenantry config list --tenant acme'] },
  async ({ api, out, namespace }) => {
    const { namespace: tenant, configMaps } = await api.query(ConfigMapsDocument, { namespace });
    found(tenant, 'tenant', namespace);
    out.list(configMaps, entriesRow, 'No config maps yet. Add one: tenantry config set <name> <key>=<value>');
  },
);

export const get = commandInTenant(
  { args, examples: ['tenantry config get shop --tenant acme'] },
  async ({ api, out, namespace, args: { name } }) => {
    const { configMaps } = await api.query(ConfigMapsDocument, { namespace });
    const named = configMaps.find((each) => each.name === name);
    const configMap = found(named, 'config map', name, namespace);
    const lines = configMap.entries.map(({ key, value }) => [dim(`${key}=`), value.replace(/\n$/, '')]);
    out.result(configMap, lines);
  },
);

export const remove = commandInTenant(
  { about: 'No function may be using it.', args, examples: ['tenantry config delete shop --tenant acme'] },
  async ({ api, out, namespace, args: { name } }) =>
    out.done(
      await api.change(DeleteConfigMapDocument, { namespace, name }),
      `Deleted the config map ${name}.`,
    ),
);
