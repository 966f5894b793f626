import type { PackageView } from '../../../functions/views/package-view.ts';
import { builder, readsTheCluster } from './builder.ts';
import { EnvironmentType } from './environment.ts';
import { FunctionType } from './function.ts';
import { type CatalogOf, ownedQueries, ownedType } from './owned.ts';

export const packageCatalog: CatalogOf<PackageView> = (views) => views.packages;

export const BuildStatusEnum = builder.enumType('BuildStatus', {
  description: "Where a package's build stands.",
  values: {
    NONE: { value: 'none', description: 'It needs no build.' },
    PENDING: { value: 'pending', description: 'It waits for a build.' },
    RUNNING: { value: 'running', description: 'It is being built.' },
    SUCCEEDED: { value: 'succeeded', description: 'It is ready to run.' },
    FAILED: { value: 'failed', description: 'Its build failed: see `buildLog`.' },
  } as const,
});

export const PackageType = ownedType('Package', "One version of a function's code.", packageCatalog);
ownedQueries('package', 'packages', PackageType, packageCatalog);

builder.objectFields(PackageType, (t) => ({
  environment: t.field({
    type: EnvironmentType,
    nullable: true,
    description: 'The environment that it is for. Null if that is missing.',
    resolve: ({ tenant, environmentName }, _args, { services }) =>
      services().views.environments.get(tenant, environmentName),
  }),
  buildStatus: t.expose('buildStatus', { type: BuildStatusEnum, description: 'Where its build stands.' }),
  buildLog: t.string({
    nullable: true,
    description: 'The output of its build, or its last 64 KB. `Subscription.buildLog` streams it.',
    extensions: readsTheCluster,
    resolve: async ({ object }, _args, { services }) => (await services().builds.logOf(object)) || null,
  }),
  checksum: t.exposeString('checksum', {
    nullable: true,
    description: 'The SHA-256 of the code that runs, if it is known.',
  }),
}));

builder.objectField(FunctionType, 'package', (t) =>
  t.field({
    type: PackageType,
    nullable: true,
    description: 'The package that it runs. Null for a container image, or if it is missing.',
    resolve: ({ tenant, packageName }, _args, { services }) =>
      services().views.packages.get(tenant, packageName),
  }),
);

builder.objectField(FunctionType, 'latestPackage', (t) =>
  t.field({
    type: PackageType,
    nullable: true,
    description:
      'The package that was last deployed. It differs from `package` until it has taken over, and after a failed build or canary.',
    resolve: (fn) => fn.latestPackage,
  }),
);

builder.objectField(FunctionType, 'buildSecret', (t) =>
  t.string({
    nullable: true,
    description: 'The name of the secret that its builds can read, as it was last deployed.',
    resolve: (fn) => fn.latestPackage?.buildSecret,
  }),
);
