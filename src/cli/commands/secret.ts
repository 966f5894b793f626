import { DeleteSecretDocument, SecretsDocument, SetSecretDocument } from '../api/generated/operations.ts';
import { found } from '../api/refusals.ts';
import { required } from '../syntax/parameters.ts';
import { commandInTenant } from './client-command.ts';
import { entriesRow, entryArguments, entryFlags, keysOf, readEntries } from './entries.ts';

const args = { name: required('The secret') };

export const set = commandInTenant(
  {
    about: 'Prefer --stdin or --file: arguments stay in the history of the shell, and others can see them.',
    args: { ...args, ...entryArguments },
    flags: entryFlags,
    examples: [
      'tenantry secret set db --stdin password --tenant acme    # asks, without showing what you type',
      'tenantry secret set tls --file key=server.key --tenant acme',
      'tenantry fn deploy orders/ --secrets db,tls --tenant acme',
    ],
  },
  async ({ api, out, namespace, args: { name, 'key=value': literals }, flags }) => {
    const entries = await readEntries(literals, flags);
    const { secret } = await api.change(SetSecretDocument, { namespace, name, entries });
    out.done(secret, `The secret ${name} ${keysOf(secret)}.`);
  },
);

export const list = commandInTenant(
  { about: 'Values are never shown.', examples: ['tenantry secret list --tenant acme'] },
  async ({ api, out, namespace }) => {
    const { namespace: tenant, secrets } = await api.query(SecretsDocument, { namespace });
    found(tenant, 'tenant', namespace);
    out.list(secrets, entriesRow, 'No secrets yet. Add one: tenantry secret set <name> --stdin <key>');
  },
);

export const remove = commandInTenant(
  { about: 'No function may be using it.', args, examples: ['tenantry secret delete db --tenant acme'] },
  async ({ api, out, namespace, args: { name } }) =>
    out.done(await api.change(DeleteSecretDocument, { namespace, name }), `Deleted the secret ${name}.`),
);
