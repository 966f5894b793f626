import type { Package } from '../../cluster/fission.ts';
import { builder, described } from './builder.ts';
import { EnvironmentType } from './environment.ts';
import { FunctionType } from './function.ts';
import { type CacheOf, ownedQueries, ownedType } from './owned.ts';

const cache: CacheOf<Package> = (caches) => caches.packages;

const buildStatuses = {
  NONE: 'It needs no build.',
  PENDING: 'It waits for a build.',
  RUNNING: 'It is being built.',
  SUCCEEDED: 'It is ready to run.',
  FAILED: 'Its build failed: see `buildLog`.',
};
const BuildStatusEnum = builder.enumType('BuildStatus', {
  description: "Where a package's build stands.",
  values: described(buildStatuses),
});

export const PackageType = ownedType('Package', "One version of a function's code.", cache);
ownedQueries('package', 'packages', PackageType, cache);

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
    resolve({ object }) {
      const status = object.status?.buildstatus?.toUpperCase() ?? '';
      return Object.hasOwn(buildStatuses, status) ? (status as keyof typeof buildStatuses) : 'NONE';
    },
  }),
  buildLog: t.string({
    nullable: true,
    description: "Its last build's output.",
    resolve: ({ object }) => object.status?.buildlog || null,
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
