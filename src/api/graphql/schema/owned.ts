// What all of a tenant's objects share in the schema: ids, lookup by name, and listing.
import type { ObjectRef } from '@pothos/core';
import type { Cache } from '../../../cluster/cache.ts';
import type { Caches } from '../../../cluster/caches.ts';
import type { ClusterObject } from '../../../cluster/objects.ts';
import type { Owned } from '../../../functions/function-reader.ts';
import { isLive, type NamespaceRecord } from '../../../tenants/record.ts';
import { namespaceMeant, visibleRecord, visibleRecords } from '../../auth/caller.ts';
import { settledTenant } from '../../settled-tenant.ts';
import type { Context } from '../context.ts';
import { builder, type Types } from './builder.ts';
import { NamespaceRecordType } from './namespace.ts';
import { connectionOf, type Page, type PageArgs, pageArgs, pageOf } from './paging.ts';
import type { InputBuilder } from './payload.ts';

export type CacheOf<T extends ClusterObject> = (caches: Caches) => Cache<T>;

const selectorHelp = {
  namespace: "The caller's own unless given. An admin must give it.",
  name: 'Its name within the namespace.',
};

export const selectorArgs = builder.args((t) => ({
  namespace: t.string({ description: selectorHelp.namespace }),
  name: t.string({ required: true, description: selectorHelp.name }),
}));

export const selectorFields = (t: InputBuilder) => ({
  namespace: t.string({ description: selectorHelp.namespace }),
  name: t.string({ required: true, description: selectorHelp.name }),
});

/** The tenant that a mutation is meant for, once it has been onboarded. */
export async function tenantOf(
  { caller, services }: Context,
  input: { namespace?: string },
): Promise<NamespaceRecord> {
  return settledTenant(services(), caller, input.namespace);
}

/** The tenant that a query is about, if the caller may see it and it is served. */
export function servedTenant(
  { caller, services }: Context,
  namespace: string | null | undefined,
): NamespaceRecord | undefined {
  const tenant = visibleRecord(services().manager.records, caller, namespaceMeant(caller, namespace));
  return tenant && isLive(tenant) ? tenant : undefined;
}

/** A node type for one kind of object, with the fields that every kind has. */
export function ownedType<T extends ClusterObject>(
  name: string,
  description: string,
  cacheOf: CacheOf<T>,
): ObjectRef<Types, Owned<T>> {
  const ref = builder.objectRef<Owned<T>>(name);
  // The common fields read only what every object has.
  builder.node(ref as unknown as ObjectRef<Types, Owned<ClusterObject>>, {
    description,
    extensions: { isNode: true },
    id: { resolve: ({ object: { metadata } }) => `${metadata.namespace}/${metadata.name}/${metadata.uid}` },
    loadWithoutCache(id, context) {
      const [namespace = '', objectName = '', uid] = id.split('/');
      const found = findOwned(context, cacheOf, { namespace, name: objectName });
      return found && found.object.metadata.uid === uid ? found : null;
    },
    fields: (t) => ({
      name: t.string({
        description: 'Its name within its namespace.',
        resolve: ({ object }) => object.metadata.name,
      }),
      namespace: t.field({
        type: NamespaceRecordType,
        description: 'Its tenant.',
        resolve: ({ tenant }) => tenant,
      }),
      createdAt: t.field({
        type: 'DateTime',
        description: 'When it was created.',
        resolve: ({ object }) => Date.parse(object.metadata.creationTimestamp),
      }),
    }),
  });
  return ref;
}

export function findOwned<T extends ClusterObject>(
  context: Context,
  cacheOf: CacheOf<T>,
  selector: { namespace?: string | null; name: string },
): Owned<T> | undefined {
  const { reader, caches } = context.services();
  const tenant = servedTenant(context, selector.namespace);
  return tenant && reader.get(cacheOf(caches), tenant, selector.name);
}

/** One tenant's objects, or without a tenant all that the caller may see: by namespace, then by name. */
export function pageOfOwned<T extends ClusterObject>(
  { caller, services }: Context,
  cacheOf: CacheOf<T>,
  args: PageArgs,
  tenant: NamespaceRecord | undefined,
  test: (item: Owned<T>) => boolean = () => true,
): Page<Owned<T>> {
  const { manager, reader, caches } = services();
  // A space sorts before every character of a name, so keys sort as the list does.
  const keyOf = ({ tenant: { name }, object }: Owned<T>): string => `${name} ${object.metadata.name}`;

  function* tenantsFrom(name: string): Generator<NamespaceRecord> {
    const first = tenant ?? visibleRecord(manager.records, caller, name);
    if (first) yield first;
    if (!tenant) yield* visibleRecords(manager.records, caller, name);
  }

  return pageOf(args, {
    keyOf,
    *itemsAfter(key) {
      for (const record of tenantsFrom(key.split(' ')[0] ?? '')) {
        yield* reader.list(cacheOf(caches), record).filter((item) => keyOf(item) > key && test(item));
      }
    },
  });
}

/** Adds the list of a tenant's objects of one kind to its record. */
export function listOnTenant<T extends ClusterObject>(
  field: string,
  connection: ObjectRef<Types, Page<Owned<T>>>,
  cacheOf: CacheOf<T>,
): void {
  builder.objectField(NamespaceRecordType, field, (t) =>
    t.field({
      type: connection as ObjectRef<Types, unknown>,
      description: `Its ${field} as they are now, sorted by name. Empty once it is retired.`,
      args: pageArgs,
      resolve: (tenant, page, context) => pageOfOwned(context, cacheOf, page, tenant),
    }),
  );
}

/** Declares the three usual ways to a kind: `one(namespace, name)`, `many`, and `many` on a tenant's record. */
export function ownedQueries<T extends ClusterObject>(
  one: string,
  many: string,
  type: ObjectRef<Types, Owned<T>>,
  cacheOf: CacheOf<T>,
): void {
  const connection = connectionOf(type);
  listOnTenant(many, connection, cacheOf);
  builder.queryFields((t) => ({
    [one]: t.field({
      type: type as ObjectRef<Types, unknown>,
      nullable: true,
      description: `One ${type.name}.`,
      args: selectorArgs,
      resolve: (_root, selector, context) => findOwned(context, cacheOf, selector),
    }),
    [many]: t.field({
      type: connection as ObjectRef<Types, unknown>,
      description: `Every ${type.name} that the caller may see, sorted by namespace and name.`,
      args: pageArgs,
      resolve: (_root, page, context) => pageOfOwned(context, cacheOf, page, undefined),
    }),
  }));
}

/** The payload of a mutation that deletes something. */
export const deletedName = {
  field: 'deletedName',
  type: 'String',
  description: 'The name of what is gone.',
} as const;
