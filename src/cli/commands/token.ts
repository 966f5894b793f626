import {
  AdminTokensDocument,
  CreateAdminTokenDocument,
  CreateTokenDocument,
  RevokeAdminTokenDocument,
  RevokeTokenDocument,
  type TokenRowFragment,
  TokensDocument,
} from '../api/generated/operations.ts';
import { found } from '../api/refusals.ts';
import { relativeTime } from '../terminal/format.ts';
import type { Output } from '../terminal/output.ts';
import { red, type Text } from '../terminal/text.ts';
import { examples } from '../usage.ts';
import { clientGroup } from './client.ts';
import { moment } from './times.ts';
import { commaList, oneOf } from './values.ts';

const scope = oneOf(['CALL', 'READ', 'INVOKE', 'MANAGE']);
const shownOnce = 'The token is all that goes to standard output. It cannot be shown again.';
const expiresOption = [
  '--expires <when>',
  'A time, or a span from now such as 12h or 90d',
  moment('ahead'),
] as const;

export const tokenCommands = clientGroup(({ api, out, commandInTenant }) => {
  commandInTenant('create', 'Create a token for one tenant')
    .description(shownOnce)
    .argument('<name>', 'What it is for, such as ci')
    .option('--scope <scope>', 'call, read, invoke (both of those) or manage. Default: manage', scope)
    .option(
      '--functions <names>',
      'With --scope call, the only functions that it may call',
      commaList(String),
    )
    .option(...expiresOption)
    .addHelpText(
      'after',
      examples(
        'tenantry token create ci --tenant acme --expires 90d',
        'export TENANTRY_TOKEN=$(tenantry token create reports --tenant acme --scope read)',
        'tenantry token create shop --tenant acme --scope call --functions orders,quote',
      ),
    )
    .action(async (name, { tenant: namespace, scope, functions: functionNames, expires: expiresAt }) => {
      const input = { namespace, name, scope, functionNames, expiresAt };
      const { created } = await api.change(CreateTokenDocument, input);
      showCreated(out, created);
    });

  commandInTenant('list', "List a tenant's tokens")
    .addHelpText('after', examples('tenantry token list --tenant acme'))
    .action(async ({ tenant: namespace }) => {
      const { namespace: tenant, tenantTokens } = await api.query(TokensDocument, { namespace });
      found(tenant, 'tenant', namespace);
      out.list(
        tenantTokens,
        (token) => tokenRow(token, scopeText(token)),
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

export const adminTokenCommands = clientGroup(({ api, out, command }) => {
  command('create', 'Create an admin token for one person or system')
    .description(`Admin only. ${shownOnce}`)
    .argument('<name>', 'Whose it is. The audit log calls it admin:NAME')
    .option('--read-only', 'Let it read every tenant, and change nothing')
    .option(...expiresOption)
    .addHelpText(
      'after',
      examples(
        'tenantry admin-token create alice --expires 90d',
        'tenantry admin-token create billing --read-only',
      ),
    )
    .action(async (name, { readOnly, expires: expiresAt }) => {
      const { created } = await api.change(CreateAdminTokenDocument, { name, readOnly, expiresAt });
      showCreated(out, created);
    });

  command('list', 'List the named admin tokens')
    .description("Admin only. The server's own admin token is not among them.")
    .addHelpText('after', examples('tenantry admin-token list'))
    .action(async () =>
      out.list(
        (await api.query(AdminTokensDocument, {})).adminTokens,
        (token) => tokenRow(token, token.readOnly ? 'read-only' : 'full'),
        'No named admin tokens yet. Add one: tenantry admin-token create <name>',
      ),
    );

  command('revoke', 'Revoke a named admin token')
    .description('Admin only.')
    .argument('<id>', 'As "tenantry admin-token list" shows it')
    .addHelpText('after', examples('tenantry admin-token revoke 3f9a1c07b2e45d68'))
    .action(async (id) =>
      out.done(await api.change(RevokeAdminTokenDocument, { id }), `Revoked the token ${id}.`),
    );
});

function showCreated(out: Output, created: { secret: string; token: { id: string } }): void {
  if (!out.json) out.remark(`Created the token ${created.token.id}. Keep it now: it cannot be shown again.`);
  out.result(created, [created.secret]);
}

function scopeText({ scope, functionNames }: TokenRowFragment): string {
  return `${scope.toLowerCase()}${functionNames ? ` (${functionNames.join(', ')})` : ''}`;
}

function tokenRow(
  token: Omit<TokenRowFragment, 'scope' | 'functionNames'>,
  scope: string,
): Record<string, Text> {
  return {
    id: token.id,
    name: token.name,
    scope,
    author: token.author,
    created: relativeTime(token.createdAt),
    expires: expiry(token.expiresAt),
  };
}

function expiry(expiresAt: string | null): Text {
  if (!expiresAt) return 'never';
  return Date.parse(expiresAt) > Date.now() ? relativeTime(expiresAt) : red('expired');
}
