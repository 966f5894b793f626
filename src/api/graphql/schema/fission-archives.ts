import type { FissionArchive } from '../../../transfer/fission-archives.ts';
import { ownerOfUploads } from '../../auth/caller.ts';
import { builder } from './builder.ts';
import { ownedMutation, selectorFields } from './owned.ts';
import { PackageType, packageCatalog } from './package.ts';

const RoleEnum = builder.enumType('ArchiveRole', {
  description: "One of a package's two archives.",
  values: {
    SOURCE: { value: 'source', description: 'What is built.' },
    DEPLOYMENT: { value: 'deployment', description: 'What runs.' },
  } as const,
});

const FissionArchiveType = builder.objectRef<FissionArchive>('FissionArchive').implement({
  description: "An archive that lies in Fission's storage service.",
  fields: (t) => ({
    role: t.expose('role', { type: RoleEnum, description: 'Which one it is.' }),
    id: t.exposeString('id', { description: 'As that service knows it.' }),
  }),
});

builder.objectFields(PackageType, (t) => ({
  fissionArchives: t.field({
    type: [FissionArchiveType],
    description: "Its archives that still depend on Fission's storage service.",
    resolve: (pkg, _args, { services }) => services().transfer.fissionArchives.of(pkg),
  }),
  movedArchives: t.field({
    type: [RoleEnum],
    description: 'Those that were moved from there, and can be moved back.',
    resolve: ({ object }, _args, { services }) => services().transfer.fissionArchives.movedIn(object),
  }),
}));

const returns = { field: 'package', type: PackageType, description: 'The package as it is now.' };

ownedMutation('moveFissionArchive', packageCatalog, {
  description: "Stores a copy of an archive from Fission's storage service, and points its package at that.",
  adminOnly: true,
  input: (t) => ({
    ...selectorFields(t),
    role: t.field({ type: RoleEnum, required: true, description: 'Which archive it is.' }),
    upload: t.string({ required: true, description: 'The id that `POST /uploads` gave for the copy.' }),
  }),
  returns,
  change: ({ uploads, transfer }, tenant, input, context) =>
    uploads.use(ownerOfUploads(context.caller), input.upload, 'consume', ({ path }) =>
      transfer.fissionArchives.move(tenant, input.name, input.role, path),
    ),
});

ownedMutation('moveFissionArchivesBack', packageCatalog, {
  description: "Points a package's `movedArchives` at Fission's storage service again.",
  adminOnly: true,
  input: selectorFields,
  returns,
  change: ({ transfer }, tenant, input) => transfer.fissionArchives.moveBack(tenant, input.name),
});
