import { CreateTokenDocument, RevokeTokenDocument, TokensDocument } from '../api/generated/operations.ts';
import { found } from '../api/refusals.ts';
import { relativeTime } from '../terminal/format.ts';
import { red, type Text } from '../terminal/text.ts';
import { examples } from '../usage.ts';
import { clientGroup } from './client.ts';
import { moment, oneOf } from './values.ts';

const scope = oneOf(['READ', 'INVOKE', 'MANAGE']);

export const tokenCommands = clientGroup(({ api, out, commandInTenant }) => {
  commandInTenant('create', 'Create a token for one tenant')
    .description('The token is all that goes to standard output. It cannot be shown again.')
    .argument('<name>', 'What it is for, such as ci')
    .option('--scope <scope>', 'read, invoke or manage, each with those before it. Default: manage', scope)
    .option('--expires <when>', 'A time, or a span from now such as 12h or 90d', moment('ahead'))
    .addHelpText(
      'after',
      examples(
        'tenantry token create ci --tenant acme --expires 90d',
        'export TENANTRY_TOKEN=$(tenantry token create reports --tenant acme --scope read)',
      ),
    )
    .action(async (name, { tenant: namespace, scope, expires: expiresAt }) => {
      const { created } = await api.change(CreateTokenDocument, { namespace, name, scope, expiresAt });
      if (!out.json)
        out.remark(`Created the token ${created.token.id}. Keep it now: it cannot be shown again.`);
      out.result(created, [created.secret]);
    });

  commandInTenant('list', "List a tenant's tokens")
    .addHelpText('after', examples('tenantry token list --tenant acme'))
    .action(async ({ tenant: namespace }) => {
      const { namespace: tenant, tenantTokens } = await api.query(TokensDocument, { namespace });
      found(tenant, 'tenant', namespace);
      out.list(
        tenantTokens,
        (token) => ({
          id: token.id,
          name: token.name,
          scope: token.scope.toLowerCase(),
          author: token.author,
          created: relativeTime(token.createdAt),
          expires: expiry(token.expiresAt),
        }),
        'No tokens yet. Add one: tenantry token create <name>',
      );
    });

  commandInTenant('revoke', 'Revoke a token')
    .argument('<id>', 'As "tenantry token list" shows it')
    .addHelpText('after', examples('tenantry token revoke 3f9a1c07b2e45d68 --tenant acme'))
    .action(async (id, { tenant: namespace }) =>
      out.done(await api.change(RevokeTokenDocument, { namespace, id }), `Revoked the token ${id}.`),
    );
});

function expiry(expiresAt: string | null): Text {
  if (!expiresAt) return 'never';
  return Date.parse(expiresAt) > Date.now() ? relativeTime(expiresAt) : red('expired');
}
