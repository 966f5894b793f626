import {
  FunctionEventsDocument,
  type FunctionEventsSubscription,
  type FunctionEventsSubscriptionVariables,
  type FunctionRowFragment,
  type TenantDetailFragment,
  TenantEventsDocument,
  type TenantEventsSubscription,
  type TenantEventsSubscriptionVariables,
} from '../generated/operations.ts';
import type { ListStream } from './use-live-list.ts';

/** One tenant, also once it is retired. */
export const tenantStream: ListStream<
  TenantEventsSubscription['namespaceEvents'],
  TenantDetailFragment,
  TenantEventsSubscriptionVariables
> = {
  operation: TenantEventsDocument,
  apply(tenants, { namespace: tenant }) {
    if (tenant) tenants.set(tenant.name, tenant);
  },
};

/** One tenant's functions. */
export const functionStream: ListStream<
  FunctionEventsSubscription['functionEvents'],
  FunctionRowFragment,
  FunctionEventsSubscriptionVariables
> = {
  operation: FunctionEventsDocument,
  apply(functions, { kind, function: fn }) {
    if (fn && kind === 'DELETED') functions.delete(fn.name);
    else if (fn) functions.set(fn.name, fn);
  },
};
