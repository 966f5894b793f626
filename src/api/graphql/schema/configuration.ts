import type { ObjectRef } from '@pothos/core';
import type { ConfigurationField } from '../../../fetcher/configuration-files.ts';
import { ConfigurationView } from '../../../functions/views/configuration-view.ts';
import type { FunctionView } from '../../../functions/views/function-view.ts';
import type { NamespaceRecord } from '../../../tenants/record.ts';
import type { Context } from '../context.ts';
import { builder, readsTheCluster, type Types } from './builder.ts';
import { FunctionType } from './function.ts';
import { manifestField } from './manifest-mark.ts';
import {
  deleteMutation,
  expectedIdField,
  ownedIdOf,
  selectorArgs,
  selectorFields,
  servedTenant,
  targetOf,
} from './owned.ts';
import { expectExistingField, mutation } from './payload.ts';

const VariableType = builder.objectRef<[string, string]>('Variable').implement({
  description: 'An environment variable. It is no secret: whoever may see the function may read it.',
  fields: (t) => ({
    name: t.string({ description: 'Its name.', resolve: ([name]) => name }),
    value: t.string({ description: 'Its value.', resolve: ([, value]) => value }),
  }),
});

const EntryType = builder.objectRef<[string, string]>('ConfigEntry').implement({
  description: 'One key of a config map.',
  fields: (t) => ({
    key: t.string({ description: 'The name of the file that a function sees.', resolve: ([key]) => key }),
    value: t.string({ description: "That file's text.", resolve: ([, value]) => value }),
  }),
});

const EntryInput = builder.inputType('ConfigEntryInput', {
  description: 'One key of a secret or config map.',
  fields: (t) => ({
    key: t.string({ required: true, description: 'The name of the file that a function sees.' }),
    value: t.string({ description: "That file's text. Without one, the key is removed." }),
  }),
});

const sorted = (entries: Record<string, string>): Array<[string, string]> =>
  Object.entries(entries).sort(([a], [b]) => (a < b ? -1 : 1));

/** Its views share one list of the tenant's functions, which each would otherwise make and sort for itself. */
function viewMaker({ services }: Context, tenant: NamespaceRecord) {
  let functions: FunctionView[] | undefined;
  const listFunctions = () => (functions ??= services().views.functions.list(tenant));
  return (object: ConfigurationView['object']) => new ConfigurationView(listFunctions, tenant, object);
}

/** Declares the type, its list and its two mutations. */
function declareStored(
  field: ConfigurationField,
  typeName: string,
  { one, noun, description }: { one: string; noun: string; description: string },
): ObjectRef<Types, ConfigurationView> {
  const type = builder.objectRef<ConfigurationView>(typeName);
  type.implement({
    description,
    fields: (t) => ({
      id: t.id({
        description: 'Opaque, and never reused by a successor of the same name. `node` does not take it.',
        resolve: ({ tenant, object }) => ownedIdOf(type, tenant, object),
      }),
      name: t.exposeString('name', { description: 'Its name.' }),
      keys: t.exposeStringList('keys', { description: 'Its keys, sorted.' }),
      createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was created.' }),
      functions: t.field({
        type: [FunctionType],
        description: 'The functions that use it.',
        resolve: (view) => view.usersAs(field),
      }),
    }),
  });

  builder.queryField(`${one}s`, (t) =>
    t.field({
      type: [type],
      description: `A tenant's ${noun}s that were made through this API, sorted by name.`,
      extensions: readsTheCluster,
      args: { namespace: selectorArgs.namespace },
      async resolve(_root, { namespace }, context) {
        const tenant = servedTenant(context, namespace);
        if (!tenant) return [];
        const objects = await context.services().configuration.list(tenant, field);
        return objects.map(viewMaker(context, tenant));
      },
    }),
  );

  mutation(`set${typeName}`, {
    description: `Creates a ${noun}, or changes some of its keys. The next call of each function that uses it sees that.`,
    input: (t) => ({
      ...selectorFields(t),
      ...expectedIdField(t),
      entries: t.field({ type: [EntryInput], required: true, description: 'Keys that are not named stay.' }),
      expectExisting: expectExistingField(t),
      ...manifestField(t),
    }),
    returns: { field: one, type, description: `The ${noun} as it is now.` },
    async resolve(input, context) {
      const tenant = await targetOf(context, type, input);
      const object = await context
        .services()
        .configuration.set(tenant, field, input.name, input.entries, input);
      return viewMaker(context, tenant)(object);
    },
  });

  deleteMutation(type, `Deletes a ${noun} that no function uses.`, ({ configuration }, tenant, name) =>
    configuration.delete(tenant, field, name),
  );
  return type;
}

const SecretType = declareStored('secrets', 'Secret', {
  one: 'secret',
  noun: 'secret',
  description: 'Values that functions read as files. The API never gives them back.',
});

builder.objectField(SecretType, 'buildSecretOf', (t) =>
  t.field({
    type: [FunctionType],
    description: 'The functions whose builds read it.',
    resolve: (view) => view.buildSecretOf,
  }),
);

const ConfigMapType = declareStored('configmaps', 'ConfigMap', {
  one: 'configMap',
  noun: 'config map',
  description: 'Text that functions read as files.',
});

builder.objectField(ConfigMapType, 'entries', (t) =>
  t.field({
    type: [EntryType],
    description: 'Its text, sorted by key.',
    resolve: ({ entries }) => sorted(entries),
  }),
);

builder.queryField('configMap', (t) =>
  t.field({
    type: ConfigMapType,
    nullable: true,
    description: 'One config map that was made through this API.',
    extensions: readsTheCluster,
    args: selectorArgs,
    async resolve(_root, { namespace, name }, context) {
      const tenant = servedTenant(context, namespace);
      const object = tenant && (await context.services().configuration.find(tenant, 'configmaps', name));
      return tenant && object && viewMaker(context, tenant)(object);
    },
  }),
);

builder.objectFields(FunctionType, (t) => ({
  variables: t.field({
    type: [VariableType],
    description: 'Its environment variables, sorted by name.',
    resolve: ({ variables }) => sorted(variables),
  }),
  secrets: t.stringList({
    description: 'The names of the secrets that it can read.',
    resolve: (fn) => fn.namesIn('secrets'),
  }),
  configMaps: t.stringList({
    description: 'The names of the config maps that it can read.',
    resolve: (fn) => fn.namesIn('configmaps'),
  }),
}));
