// What is kept as files: the data directory, archives of code on disk or in S3, and the zips that they are.
//
// One server at a time holds a data directory. An archive belongs to a namespace's UID, and is on disk
// before anything refers to it. No zip is unpacked beyond its limits or outside its folder.
import type { Installation } from '../cluster/installation.ts';
import type { Basics } from '../lib/index.ts';
import type { ArchiveStore } from './archives/archive-store.ts';
import { DiskArchiveStore } from './archives/disk-archive-store.ts';
import { S3ArchiveStore } from './archives/s3-archive-store.ts';
import type { S3Location } from './archives/s3-location.ts';

/** The bucket, if there is one, or else the folder. */
export function openArchiveStore(
  basics: Basics,
  s3: S3Location | undefined,
  folder: string,
  installation: Pick<Installation, 'id'>,
): ArchiveStore {
  return s3 ? new S3ArchiveStore(basics, s3, installation) : new DiskArchiveStore(folder, installation);
}
