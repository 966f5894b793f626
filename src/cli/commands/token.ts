import { CreateTokenDocument, RevokeTokenDocument, TokensDocument } from '../api/generated/operations.ts';
import { found } from '../api/refusals.ts';
import { moment, oneOf, required, single } from '../syntax/parameters.ts';
import { relativeTime } from '../terminal/format.ts';
import { red, type Text } from '../terminal/text.ts';
import { commandInTenant } from './client-command.ts';

const scope = oneOf(['READ', 'INVOKE', 'MANAGE']);

export const create = commandInTenant(
  {
    about: 'The token is all that goes to standard output. It cannot be shown again.',
    args: { name: required('What it is for, such as ci') },
    flags: {
      scope: single('SCOPE', 'read, invoke or manage, each with those before it. Default: manage', scope),
      expires: single('WHEN', 'A time, or a span from now such as 12h or 90d', moment('ahead')),
    },
    examples: [
      'tenantry token create ci --tenant acme --expires 90d',
      'export TENANTRY_TOKEN=$(tenantry token create reports --tenant acme --scope read)',
    ],
  },
  async ({ api, out, namespace, args: { name }, flags: { scope, expires: expiresAt } }) => {
    const { created } = await api.change(CreateTokenDocument, { namespace, name, scope, expiresAt });
    if (!out.json)
      out.remark(`Created the token ${created.token.id}. Keep it now: it cannot be shown again.`);
    out.result(created, [created.secret]);
  },
);

export const list = commandInTenant(
  { examples: ['tenantry token list --tenant acme'] },
  async ({ api, out, namespace }) => {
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
  },
);

function expiry(expiresAt: string | null): Text {
  if (!expiresAt) return 'never';
  return Date.parse(expiresAt) > Date.now() ? relativeTime(expiresAt) : red('expired');
}

export const revoke = commandInTenant(
  {
    args: { id: required('As "tenantry token list" shows it') },
    examples: ['tenantry token revoke 3f9a1c07b2e45d68 --tenant acme'],
  },
  async ({ api, out, namespace, args: { id } }) =>
    out.done(await api.change(RevokeTokenDocument, { namespace, id }), `Revoked the token ${id}.`),
);
