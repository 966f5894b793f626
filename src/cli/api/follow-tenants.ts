import type { Client } from 'graphql-ws/client';
import { type Follow, type FollowHandlers, follow } from '../../client/follow.ts';
import type { Failure } from '../failure.ts';
import {
  TenantEventsDocument,
  type TenantEventsSubscription,
  type TenantFragment,
} from './generated/operations.ts';
import { failureOf } from './socket.ts';

export type TenantEvent = TenantEventsSubscription['namespaceEvents'];

interface Handlers extends Omit<FollowHandlers<TenantEvent, TenantFragment>, 'onError'> {
  onFailure(failure: Failure): void;
}

/** Follows one tenant or all of them, and resumes after a lost connection. */
export function followTenants(
  client: Client,
  name: string | undefined,
  { onFailure, ...handlers }: Handlers,
): Follow<TenantFragment> {
  const apply = (tenants: Map<string, TenantFragment>, { namespace }: TenantEvent): void => {
    if (namespace) tenants.set(namespace.name, namespace);
  };
  const stream = { query: String(TenantEventsDocument), variables: { name }, apply };
  return follow(client, stream, { ...handlers, onError: (error) => onFailure(failureOf(error)) });
}
