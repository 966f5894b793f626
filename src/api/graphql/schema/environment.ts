import { byEnvironment } from '../../../cluster/references.ts';
import type { EnvironmentView } from '../../../functions/views/environment-view.ts';
import { builder } from './builder.ts';
import { FunctionType } from './function.ts';
import { LanguageEnum } from './language.ts';
import { manifestField } from './manifest-mark.ts';
import {
  type CatalogOf,
  deleteMutation,
  expectedIdField,
  ownedMutation,
  ownedQueries,
  ownedType,
  selectorFields,
} from './owned.ts';
import type { InputBuilder } from './payload.ts';

const catalog: CatalogOf<EnvironmentView> = (views) => views.environments;

export const EnvironmentType = ownedType(
  'Environment',
  'A runtime for functions, with a pool of warm instances.',
  catalog,
);
ownedQueries('environment', 'environments', EnvironmentType, catalog);

builder.objectFields(EnvironmentType, (t) => ({
  language: t.expose('language', {
    type: LanguageEnum,
    nullable: true,
    description: "Null unless its image is one of Fission's stock ones.",
  }),
  image: t.exposeString('image', { description: 'Its runtime image.' }),
  poolSize: t.exposeInt('poolSize', { description: 'The warm instances that it asks for.' }),
  cpu: t.exposeString('cpu', {
    nullable: true,
    description: "Each instance's CPU limit, unless the tenant's default applies.",
  }),
  memory: t.exposeString('memory', {
    nullable: true,
    description: "Each instance's memory limit, unless the tenant's default applies.",
  }),
  problem: t.exposeString('problem', {
    nullable: true,
    description: 'What keeps it from having warm instances, such as an image that cannot be pulled.',
  }),
  functions: t.field({
    type: [FunctionType],
    description: 'The functions that use it.',
    resolve: ({ tenant, name }, _args, { services }) =>
      services().views.functions.find(tenant, byEnvironment, name),
  }),
}));

builder.objectField(FunctionType, 'environment', (t) =>
  t.field({
    type: EnvironmentType,
    nullable: true,
    description: 'Null for a container image, or if it is missing.',
    resolve: (fn) => fn.environment,
  }),
);

const returns = { field: 'environment', type: EnvironmentType, description: 'The environment as it is now.' };

const changeFields = (t: InputBuilder) => ({
  ...selectorFields(t),
  language: t.field({ type: LanguageEnum, description: 'A built-in language, in place of `image`.' }),
  image: t.string({ description: "An image that speaks Fission's runtime protocol." }),
  poolSize: t.int({
    description: 'Warm instances to keep. With 0, only NEWDEPLOY functions can use it on Kubernetes.',
  }),
  cpu: t.string({
    description: "Each instance's CPU limit, such as `500m`. Empty for the tenant's default.",
  }),
  memory: t.string({
    description: "Each instance's memory limit, such as `256Mi`. Empty for the tenant's default.",
  }),
  ...manifestField(t),
});

ownedMutation('createEnvironment', catalog, {
  description:
    'Creates an environment, for functions that need another image, pool or size than their language gives.',
  input: changeFields,
  returns,
  change: ({ environments }, tenant, input) => environments.create(tenant, input),
});

ownedMutation('updateEnvironment', catalog, {
  description:
    "Changes an environment; what is omitted or null stays. A new image or size replaces its functions' instances. An automatic one that is given a `language` or a `manifest` no longer goes with its last function.",
  input: (t) => ({ ...changeFields(t), ...expectedIdField(t) }),
  returns,
  change: ({ environments }, tenant, input) => environments.update(tenant, input.name, input),
});

deleteMutation(
  EnvironmentType,
  'Deletes an environment that no function uses.',
  ({ environments }, tenant, name) => environments.delete(tenant, name),
);
