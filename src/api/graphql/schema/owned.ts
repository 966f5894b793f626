// What all of a tenant's objects share in the schema: ids, lookup by name, and listing.
import type { InputFieldMap, InputShapeFromFields, ObjectRef } from '@pothos/core';
import { encodeGlobalID } from '@pothos/plugin-relay';
import { type Kind, kinds } from '../../../cluster/kinds.ts';
import type { ClusterObject } from '../../../cluster/objects.ts';
import type { Catalog, ObjectView } from '../../../tenants/catalog.ts';
import { isLive, type NamespaceRecord } from '../../../tenants/record.ts';
import type { ChangeTarget } from '../../../tenants/tenant-changes.ts';
import { namespaceMeant, visibleRecord, visibleRecords } from '../../auth/caller.ts';
import type { Services, Views } from '../../services.ts';
import { settledTenant } from '../../settled-tenant.ts';
import type { Context } from '../context.ts';
import { builder, type Types } from './builder.ts';
import { NamespaceRecordType } from './namespace.ts';
import { connectionOf, type Page, type PageArgs, pageArgs, pageOf } from './paging.ts';
import { deletion, type Given, type InputBuilder, type Mutation, mutation } from './payload.ts';

export type CatalogOf<View extends ObjectView> = (views: Views) => Catalog<View>;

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

export const expectedIdField = (t: InputBuilder) => ({
  expectedId: t.id({
    description:
      'Gives CONFLICT, and changes nothing, unless its `id` is this. One that is deleted and created again has another.',
  }),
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

const localIdOf = (namespace: string, { metadata }: ClusterObject): string =>
  `${namespace}/${metadata.name}/${metadata.uid}`;

/** The `id` of one of a tenant's objects. */
export function ownedIdOf(type: { name: string }, tenant: { name: string }, object: ClusterObject): string {
  return encodeGlobalID(type.name, localIdOf(tenant.name, object));
}

const kindsByType: Record<string, Kind> = {
  Function: kinds.function,
  Environment: kinds.environment,
  HttpTrigger: kinds.httpTrigger,
  TimeTrigger: kinds.timeTrigger,
  Secret: kinds.secret,
  ConfigMap: kinds.configMap,
};

/** The tenant of a change, with its `expectedId`. The service checks that under the lock which it writes with. */
export async function targetOf(
  context: Context,
  type: { name: string },
  input: { namespace?: string; expectedId?: string },
): Promise<NamespaceRecord & ChangeTarget> {
  const tenant = await tenantOf(context, input);
  const kind = kindsByType[type.name];
  if (!kind || input.expectedId === undefined) return tenant;
  const matches = (object: ClusterObject) => ownedIdOf(type, tenant, object) === input.expectedId;
  return { ...tenant, expected: { kind, matches } };
}

/** A node type for one kind of object, with the fields that every kind has. */
export function ownedType<View extends ObjectView>(
  name: string,
  description: string,
  catalogOf: CatalogOf<View>,
): ObjectRef<Types, View> {
  const ref = builder.objectRef<View>(name);
  // The common fields read only what every object has.
  builder.node(ref as unknown as ObjectRef<Types, ObjectView>, {
    description,
    extensions: { isNode: true },
    id: { resolve: ({ tenant, object }) => localIdOf(tenant.name, object) },
    loadWithoutCache(id, context) {
      const [namespace = '', objectName = '', uid] = id.split('/');
      const found = findOwned(context, catalogOf, { namespace, name: objectName });
      return found && found.uid === uid ? found : null;
    },
    fields: (t) => ({
      name: t.exposeString('name', { description: 'Its name within its namespace.' }),
      namespace: t.expose('tenant', { type: NamespaceRecordType, description: 'Its tenant.' }),
      createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was created.' }),
      unsupportedFields: t.stringList({
        description:
          "The fields of its stored object that Tenantry keeps but does not act on, such as a newer Fission's `spec.streaming`.",
        resolve: (view, _args, { services }) => catalogOf(services().views).unsupportedFieldsOf(view),
      }),
    }),
  });
  return ref;
}

export function findOwned<View extends ObjectView>(
  context: Context,
  catalogOf: CatalogOf<View>,
  selector: { namespace?: string | null; name: string },
): View | undefined {
  const tenant = servedTenant(context, selector.namespace);
  return tenant && catalogOf(context.services().views).get(tenant, selector.name);
}

/** One tenant's objects, or without a tenant all that the caller may see: by namespace, then by name. */
export function pageOfOwned<View extends ObjectView>(
  { caller, services }: Context,
  catalogOf: CatalogOf<View>,
  args: PageArgs,
  tenant: NamespaceRecord | undefined,
  test: (item: View) => boolean = () => true,
): Page<View> {
  const { manager, views } = services();
  // A space sorts before every character of a name, so keys sort as the list does.
  const keyOf = ({ tenant, name }: View): string => `${tenant.name} ${name}`;

  function* tenantsFrom(name: string): Generator<NamespaceRecord> {
    const first = tenant ?? visibleRecord(manager.records, caller, name);
    if (first) yield first;
    if (!tenant) yield* visibleRecords(manager.records, caller, name);
  }

  return pageOf(args, {
    keyOf,
    *itemsAfter(key) {
      for (const record of tenantsFrom(key.split(' ')[0] ?? '')) {
        yield* catalogOf(views)
          .list(record)
          .filter((item) => keyOf(item) > key && test(item));
      }
    },
  });
}

/** Adds the list of a tenant's objects of one kind to its record. */
export function listOnTenant<View extends ObjectView>(
  field: string,
  connection: ObjectRef<Types, Page<View>>,
  catalogOf: CatalogOf<View>,
): void {
  builder.objectField(NamespaceRecordType, field, (t) =>
    t.field({
      type: connection as ObjectRef<Types, unknown>,
      description: `Its ${field} as they are now, sorted by name. Empty once it is retired.`,
      args: pageArgs,
      resolve: (tenant, page, context) => pageOfOwned(context, catalogOf, page, tenant),
    }),
  );
}

/** Declares the three usual ways to a kind: `one(namespace, name)`, `many`, and `many` on a tenant's record. */
export function ownedQueries<View extends ObjectView>(
  one: string,
  many: string,
  type: ObjectRef<Types, View>,
  catalogOf: CatalogOf<View>,
): void {
  const connection = connectionOf(type);
  listOnTenant(many, connection, catalogOf);
  builder.queryFields((t) => ({
    [one]: t.field({
      type: type as ObjectRef<Types, unknown>,
      nullable: true,
      description: `One ${type.name}.`,
      args: selectorArgs,
      resolve: (_root, selector, context) => findOwned(context, catalogOf, selector),
    }),
    [many]: t.field({
      type: connection as ObjectRef<Types, unknown>,
      description: `Every ${type.name} that the caller may see, sorted by namespace and name.`,
      args: pageArgs,
      resolve: (_root, page, context) => pageOfOwned(context, catalogOf, page, undefined),
    }),
  }));
}

interface OwnedMutation<View extends ObjectView, Fields extends InputFieldMap>
  extends Omit<Mutation<Fields, ObjectRef<Types, View>>, 'resolve'> {
  change(
    services: Services,
    tenant: NamespaceRecord,
    input: Given<InputShapeFromFields<Fields>>,
    context: Context,
  ): Promise<View['object']>;
}

/** Declares a mutation that makes or changes one of a tenant's objects, and answers with its view. */
export function ownedMutation<View extends ObjectView, Fields extends InputFieldMap>(
  name: string,
  catalogOf: CatalogOf<View>,
  { change, ...definition }: OwnedMutation<View, Fields>,
): void {
  mutation(name, {
    ...definition,
    async resolve(input, context) {
      const [services, tenant] = [
        context.services(),
        await targetOf(context, definition.returns.type, input),
      ];
      return catalogOf(services.views).of(tenant, await change(services, tenant, input, context));
    },
  });
}

/** Declares a mutation that deletes one of a tenant's objects. It must put no code to work. */
export function deleteMutation(
  type: { name: string },
  description: string,
  remove: (services: Services, tenant: NamespaceRecord, name: string) => Promise<ClusterObject>,
): void {
  deletion(`delete${type.name}`, {
    description,
    safeWithoutSandbox: true,
    input: (t) => ({ ...selectorFields(t), ...expectedIdField(t) }),
    async resolve(input, context) {
      const tenant = await targetOf(context, type, input);
      const object = await remove(context.services(), tenant, input.name);
      return { id: ownedIdOf(type, tenant, object), name: input.name };
    },
  });
}
