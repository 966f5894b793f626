import type { Client } from 'graphql-ws/client';
import { type Follow, type FollowHandlers, follow } from '../../client/follow.ts';
import type { Failure } from '../failure.ts';
import {
  FollowTenantsDocument,
  type FollowTenantsSubscription,
  type FollowTenantsSubscriptionVariables,
  type TenantFragment,
} from './generated/operations.ts';
import { failureOf } from './socket.ts';

export type TenantEvent = FollowTenantsSubscription['namespaceEvents'];
export type TenantFilter = Omit<FollowTenantsSubscriptionVariables, 'name' | 'after'>;

interface Options extends Omit<FollowHandlers<TenantEvent, TenantFragment>, 'onError'> {
  readonly filter?: TenantFilter;
  onFailure(failure: Failure): void;
}

/** Follows one tenant or all of them, and resumes after a lost connection. */
export function followTenants(
  client: Client,
  name: string | undefined,
  { filter, onFailure, ...handlers }: Options,
): Follow<TenantFragment> {
  const apply = (tenants: Map<string, TenantFragment>, { kind, namespace }: TenantEvent): void => {
    if (namespace && kind === 'LEFT') tenants.delete(namespace.name);
    else if (namespace) tenants.set(namespace.name, namespace);
  };
  const stream = { query: String(FollowTenantsDocument), variables: { name, ...filter }, apply };
  return follow(client, stream, { ...handlers, onError: (error) => onFailure(failureOf(error)) });
}
