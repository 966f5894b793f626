import { admins, type Token } from '../../../tenants/tokens.ts';
import { latestExpiryFor } from '../../auth/caller.ts';
import { builder } from './builder.ts';
import { deletion, mutation } from './payload.ts';
import { createdType, tokenType } from './token.ts';

const TokenType = tokenType('AdminToken', "A named credential with an admin's rights, which can be revoked.");

builder.objectField(TokenType, 'readOnly', (t) =>
  t.boolean({
    description: 'Whether it can only read.',
    resolve: ({ scope }: Token) => scope === 'READ',
  }),
);

builder.queryField('adminTokens', (t) =>
  t.field({
    type: [TokenType],
    description:
      "The named admin tokens, oldest first. The server's own admin token is not among them. Admin only.",
    authScopes: { admin: true },
    resolve: (_root, _args, { services }) => services().tokens.of(admins),
  }),
);

mutation('createAdminToken', {
  description: 'Creates a credential for one person or system. The audit log calls it `admin:NAME`.',
  about: 'object',
  adminOnly: true,
  input: (t) => ({
    name: t.string({
      required: true,
      description: 'Whose it is, such as `alice` or `billing`. No two have the same.',
    }),
    readOnly: t.boolean({ description: 'Whether it can only read. False unless given.' }),
    expiresAt: t.field({
      type: 'DateTime',
      description: 'When it stops working. It cannot outlast a token that creates it.',
    }),
  }),
  defaults: { readOnly: false },
  made: ({ token }) => ({ tokenId: token.id }),
  returns: { field: 'created', type: createdType(TokenType), description: 'The token.' },
  resolve({ name, readOnly, expiresAt }, { caller, services }) {
    const input = { name, scope: readOnly ? 'READ' : 'MANAGE', expiresAt, author: caller.name } as const;
    return services().tokens.create(admins, input, latestExpiryFor(caller));
  },
});

deletion('revokeAdminToken', {
  description: 'Deletes a named admin token. Subscriptions that use it end.',
  about: 'object',
  adminOnly: true,
  input: (t) => ({ id: t.string({ required: true, description: "The token's id." }) }),
  nameField: { field: 'revokedId', description: 'The id of the token that is gone.' },
  async resolve({ id }, { services }) {
    await services().tokens.revoke(admins, id);
    return { id, name: id };
  },
});
