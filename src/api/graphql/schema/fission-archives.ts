import type { FissionArchive, StoredArchive } from '../../../transfer/fission-archives.ts';
import { hasScope, ownerOfUploads } from '../../auth/caller.ts';
import { builder } from './builder.ts';
import { ownedMutation, selectorFields } from './owned.ts';
import { PackageType, packageCatalog } from './package.ts';
import { connectionOf, pageArgs, pageOf } from './paging.ts';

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
    url: t.exposeString('url', { description: 'As a Package names it.' }),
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

const StoredArchiveType = builder.objectRef<StoredArchive>('StoredArchive').implement({
  description: "An archive in Tenantry's store, which Fission could not download without Tenantry.",
  fields: (t) => ({
    namespaceName: t.exposeString('namespace', { description: "Its package's namespace." }),
    packageName: t.exposeString('packageName', { description: "Its package's name." }),
    role: t.expose('role', { type: RoleEnum, description: 'Which one it is.' }),
    path: t.string({
      nullable: true,
      description: 'Where the API port serves it, with no token. Null for a read-only admin.',
      resolve: ({ path }, _args, { caller }) => (hasScope(caller, 'MANAGE') ? path : null),
    }),
    checksum: t.exposeString('checksum', { nullable: true, description: 'Its SHA-256, if it is known.' }),
    former: t.expose('former', {
      type: FissionArchiveType,
      nullable: true,
      description: 'The archive that it is a copy of. Null if it was deployed or built here.',
    }),
    served: t.exposeBoolean('isServed', {
      description: 'Whether its namespace is a tenant. If not, its package cannot be changed.',
    }),
  }),
});

const keyOf = ({ namespace, packageName, role }: StoredArchive): string =>
  `${namespace} ${packageName} ${role}`;

builder.queryField('storedArchives', (t) =>
  t.field({
    type: connectionOf(StoredArchiveType),
    description:
      "Every archive in Tenantry's store that a package uses, also in retired tenants. Admin only.",
    authScopes: { admin: true },
    args: pageArgs,
    resolve(_root, page, { services }) {
      const all = services()
        .transfer.fissionArchives.stored()
        .sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
      return pageOf(page, { keyOf, itemsAfter: (key) => all.filter((each) => keyOf(each) > key) });
    },
  }),
);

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

ownedMutation('handOverArchive', packageCatalog, {
  description: "Points a package at a copy of one of its `storedArchives` in Fission's storage service.",
  adminOnly: true,
  input: (t) => ({
    ...selectorFields(t),
    role: t.field({ type: RoleEnum, required: true, description: 'Which archive it is.' }),
    path: t.string({
      required: true,
      description: 'The `path` that was copied. It must still be the current one.',
    }),
    url: t.string({ required: true, description: "Where Fission's pods can download the copy." }),
  }),
  returns,
  change: ({ transfer }, tenant, input) => transfer.fissionArchives.handOver(tenant, input.name, input),
});

ownedMutation('moveFissionArchivesBack', packageCatalog, {
  description: "Points a package's `movedArchives` at Fission's storage service again.",
  adminOnly: true,
  input: selectorFields,
  returns,
  change: ({ transfer }, tenant, input) => transfer.fissionArchives.moveBack(tenant, input.name),
});
