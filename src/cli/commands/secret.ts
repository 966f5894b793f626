import { DeleteSecretDocument, SecretsDocument, SetSecretDocument } from '../api/generated/operations.ts';
import { found } from '../api/refusals.ts';
import { examples } from '../usage.ts';
import { clientGroup } from './client.ts';
import { entriesRow, keysOf, readEntries, takingEntries } from './entries.ts';

export const secretCommands = clientGroup(({ api, out, shell, commandInTenant }) => {
  takingEntries(
    commandInTenant('set', 'Create a secret, or change some of its keys').argument('<name>', 'The secret'),
  )
    .description(
      'Prefer --stdin or --file: arguments stay in the history of the shell, and others can see them.',
    )
    .addHelpText(
      'after',
      examples(
        'tenantry secret set db --stdin password --tenant acme    # asks, without showing what you type',
        'tenantry secret set tls --file key=server.key --tenant acme',
        'tenantry fn deploy orders/ --secrets db,tls --tenant acme',
      ),
    )
    .action(async (name, literals, { tenant: namespace, ...options }) => {
      const entries = await readEntries(shell, literals, options);
      const { secret } = await api.change(SetSecretDocument, { namespace, name, entries });
      out.done(secret, `The secret ${name} ${keysOf(secret)}.`);
    });

  commandInTenant('list', 'List secrets and their keys')
    .description('Values are never shown.')
    .addHelpText('after', examples('tenantry secret list --tenant acme'))
    .action(async ({ tenant: namespace }) => {
      const { namespace: tenant, secrets } = await api.query(SecretsDocument, { namespace });
      found(tenant, 'tenant', namespace);
      out.list(secrets, entriesRow, 'No secrets yet. Add one: tenantry secret set <name> --stdin <key>');
    });

  commandInTenant('delete', 'Delete a secret')
    .description('No function may be using it.')
    .argument('<name>', 'The secret')
    .addHelpText('after', examples('tenantry secret delete db --tenant acme'))
    .action(async (name, { tenant: namespace }) =>
      out.done(await api.change(DeleteSecretDocument, { namespace, name }), `Deleted the secret ${name}.`),
    );
});
