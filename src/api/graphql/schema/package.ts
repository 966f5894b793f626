import type { Package } from '../../../cluster/fission.ts';
import { buildStatusOf } from '../../../cluster/packages.ts';
import { builder, readsTheCluster } from './builder.ts';
import { EnvironmentType } from './environment.ts';
import { FunctionType } from './function.ts';
import { type CacheOf, ownedQueries, ownedType } from './owned.ts';

export const packageCache: CacheOf<Package> = (caches) => caches.packages;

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

export const PackageType = ownedType('Package', "One version of a function's code.", packageCache);
ownedQueries('package', 'packages', PackageType, packageCache);

builder.objectFields(PackageType, (t) => ({
  environment: t.field({
    type: EnvironmentType,
    nullable: true,
    description: 'The environment that it is for. Null if that is missing.',
    resolve: ({ tenant, object }, _args, { services }) =>
      services().reader.get(services().caches.environments, tenant, object.spec.environment.name),
  }),
  buildStatus: t.field({
    type: BuildStatusEnum,
    description: 'Where its build stands.',
    resolve: ({ object }) => buildStatusOf(object),
  }),
  buildLog: t.string({
    nullable: true,
    description: 'The output of its build, or its last 64 KB. `Subscription.buildLog` streams it.',
    extensions: readsTheCluster,
    resolve: async ({ object }, _args, { services }) => (await services().builds.logOf(object)) || null,
  }),
  checksum: t.string({
    nullable: true,
    description: 'The SHA-256 of the code that runs, if it is known.',
    resolve: ({ object }) => object.spec.deployment?.checksum?.sum || null,
  }),
}));

builder.objectField(FunctionType, 'package', (t) =>
  t.field({
    type: PackageType,
    nullable: true,
    description: 'The package that it runs. Null for a container image, or if it is missing.',
    resolve: ({ tenant, object }, _args, { services }) =>
      services().reader.get(services().caches.packages, tenant, object.spec.package.packageref?.name ?? ''),
  }),
);

builder.objectField(FunctionType, 'latestPackage', (t) =>
  t.field({
    type: PackageType,
    nullable: true,
    description:
      'The package that was last deployed. It differs from `package` while it builds, and if that failed.',
    resolve: (fn, _args, { services }) => services().reader.wantedPackageOf(fn),
  }),
);
