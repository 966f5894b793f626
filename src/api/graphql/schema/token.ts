import type { ObjectRef } from '@pothos/core';
import type { Scope, Token } from '../../../tenants/tokens.ts';
import { latestExpiryFor } from '../../auth/caller.ts';
import { builder, described, type Types } from './builder.ts';
import { selectorArgs, selectorFields, servedTenant, tenantOf } from './owned.ts';
import { deletion, mutation } from './payload.ts';

export const ScopeEnum = builder.enumType('TokenScope', {
  description: 'What a credential may do.',
  values: described<Scope>({
    CALL: 'Calls of functions, private ones too. It reads nothing.',
    READ: 'Queries and subscriptions, which show code, variables and logs, but no secret.',
    INVOKE: 'All that CALL and READ allow.',
    MANAGE: 'All that INVOKE allows, and every change.',
  }),
});

export function tokenType(name: string, description: string): ObjectRef<Types, Token> {
  return builder.objectRef<Token>(name).implement({
    description,
    fields: (t) => ({
      id: t.exposeString('id', { description: 'It is no secret, and follows `tnt_` in the token itself.' }),
      name: t.exposeString('name', { description: 'What it is for.' }),
      scope: t.expose('scope', { type: ScopeEnum, description: 'What it may do.' }),
      author: t.exposeString('author', { description: 'Who created it.' }),
      createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was created.' }),
      expiresAt: t.expose('expiresAt', {
        type: 'DateTime',
        nullable: true,
        description: 'When it stops working.',
      }),
    }),
  });
}

export function createdType(type: ObjectRef<Types, Token>): ObjectRef<Types, { token: Token; text: string }> {
  return builder.objectRef<{ token: Token; text: string }>(`Created${type.name}`).implement({
    description: 'A new token, with its text.',
    fields: (t) => ({
      secret: t.exposeString('text', {
        description: 'What to send as the credential. It is never shown again.',
      }),
      token: t.expose('token', { type, description: 'The token, as it is listed.' }),
    }),
  });
}

const TokenType = tokenType('TenantToken', "A credential for one tenant's API and private functions.");

builder.objectField(TokenType, 'functionNames', (t) =>
  t.exposeStringList('functionNames', {
    nullable: true,
    description: 'The only functions that it may call, if it names any.',
  }),
);

builder.queryField('tenantTokens', (t) =>
  t.field({
    type: [TokenType],
    description: "A tenant's tokens, oldest first. Expired ones are listed until they are revoked.",
    args: { namespace: selectorArgs.namespace },
    resolve(_root, { namespace }, context) {
      const tenant = servedTenant(context, namespace);
      return tenant ? context.services().tokens.of(tenant) : [];
    },
  }),
);

mutation('createTenantToken', {
  description: 'Creates a credential for a tenant. Only its hash is kept.',
  safeWithoutSandbox: true,
  input: (t) => ({
    namespace: selectorFields(t).namespace,
    name: t.string({ required: true, description: 'What it is for, such as `ci`.' }),
    scope: t.field({ type: ScopeEnum, description: 'MANAGE unless given.' }),
    functionNames: t.stringList({
      description:
        'With the scope CALL: the only functions that it may call. They need not exist yet. All unless given.',
    }),
    expiresAt: t.field({
      type: 'DateTime',
      description: 'When it stops working. It cannot outlast a token that creates it.',
    }),
  }),
  defaults: { scope: 'MANAGE' },
  made: ({ token }) => ({ tokenId: token.id }),
  returns: { field: 'created', type: createdType(TokenType), description: 'The token.' },
  async resolve({ namespace, name, scope = 'MANAGE', functionNames, expiresAt }, context) {
    const { caller } = context;
    const input = { name, scope, functionNames, expiresAt, author: caller.name };
    return context
      .services()
      .tokens.create(await tenantOf(context, { namespace }), input, latestExpiryFor(caller));
  },
});

deletion('revokeTenantToken', {
  description: 'Deletes a token. Subscriptions that use it end.',
  safeWithoutSandbox: true,
  input: (t) => ({
    namespace: selectorFields(t).namespace,
    id: t.string({ required: true, description: "The token's id." }),
  }),
  nameField: { field: 'revokedId', description: 'The id of the token that is gone.' },
  async resolve(input, context) {
    await context.services().tokens.revoke(await tenantOf(context, input), input.id);
    return { id: input.id, name: input.id };
  },
});
