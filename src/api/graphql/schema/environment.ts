import type { Environment } from '../../../cluster/fission.ts';
import { poolSizeOf } from '../../../workloads/function-settings.ts';
import { languageOf } from '../../../workloads/languages.ts';
import { builder } from './builder.ts';
import { FunctionType } from './function.ts';
import { LanguageEnum } from './language.ts';
import { type CacheOf, deletedName, ownedQueries, ownedType, selectorFields, tenantOf } from './owned.ts';
import { type InputBuilder, mutation } from './payload.ts';

const cache: CacheOf<Environment> = (caches) => caches.environments;

export const EnvironmentType = ownedType(
  'Environment',
  'A runtime for functions, with a pool of warm instances.',
  cache,
);
ownedQueries('environment', 'environments', EnvironmentType, cache);

builder.objectFields(EnvironmentType, (t) => ({
  language: t.field({
    type: LanguageEnum,
    nullable: true,
    description: "Null unless its image is one of Fission's stock ones.",
    resolve: ({ object }) => languageOf(object),
  }),
  image: t.string({ description: 'Its runtime image.', resolve: ({ object }) => object.spec.runtime.image }),
  poolSize: t.int({
    description: 'The warm instances that it asks for.',
    resolve: ({ object }) => poolSizeOf(object),
  }),
  cpu: t.string({
    nullable: true,
    description: "Each instance's CPU limit, unless the tenant's default applies.",
    resolve: ({ object }) => object.spec.resources?.limits?.cpu,
  }),
  memory: t.string({
    nullable: true,
    description: "Each instance's memory limit, unless the tenant's default applies.",
    resolve: ({ object }) => object.spec.resources?.limits?.memory,
  }),
  problem: t.string({
    nullable: true,
    description: 'What keeps it from having warm instances, such as an image that cannot be pulled.',
    resolve: ({ object }, _args, { services }) => services().executor.problemOf(object),
  }),
}));

builder.objectField(FunctionType, 'environment', (t) =>
  t.field({
    type: EnvironmentType,
    nullable: true,
    description: 'Null for a container image, or if it is missing.',
    resolve: (fn, _args, { services }) => services().reader.environmentOf(fn),
  }),
);

const returns = { field: 'environment', type: EnvironmentType, description: 'The environment as it is now.' };

const changeFields = (t: InputBuilder) => ({
  ...selectorFields(t),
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
});

mutation('createEnvironment', {
  description:
    'Creates an environment, for functions that need another image, pool or size than their language gives.',
  input: (t) => ({
    ...changeFields(t),
    language: t.field({ type: LanguageEnum, description: 'A built-in language, in place of `image`.' }),
  }),
  returns,
  async resolve(input, context) {
    const tenant = await tenantOf(context, input);
    return { tenant, object: await context.services().environments.create(tenant, input) };
  },
});

mutation('updateEnvironment', {
  description:
    "Changes an environment; what is omitted or null stays. A new image or size replaces its functions' instances.",
  input: changeFields,
  returns,
  async resolve(input, context) {
    const tenant = await tenantOf(context, input);
    return { tenant, object: await context.services().environments.update(tenant, input.name, input) };
  },
});

mutation('deleteEnvironment', {
  description: 'Deletes an environment that no function uses.',
  input: selectorFields,
  returns: deletedName,
  async resolve(input, context) {
    await context.services().environments.delete(await tenantOf(context, input), input.name);
    return input.name;
  },
});
