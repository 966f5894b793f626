import type { Installation } from '../cluster/installation.ts';
import type { Basics } from '../lib/index.ts';
import type { ArchiveStore } from './archives/archive-store.ts';
import { DiskArchiveStore } from './archives/disk-archive-store.ts';
import { S3ArchiveStore } from './archives/s3-archive-store.ts';
import { type S3Settings, s3LocationOf } from './archives/s3-location.ts';

/** The bucket that the settings name, or else the folder. */
export function openArchiveStore(
  basics: Basics,
  settings: S3Settings,
  folder: string,
  installation: Pick<Installation, 'id'>,
): ArchiveStore {
  const s3 = s3LocationOf(settings);
  return s3 ? new S3ArchiveStore(basics, s3, installation) : new DiskArchiveStore(folder, installation);
}
