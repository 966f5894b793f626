import * as types from '../types.ts';
import type { Section } from './section.ts';

export const archives = {
  maxArchiveBytes: {
    type: types.wholeNumber(1, 256 * 2 ** 20),
    default: '52428800',
    help: 'The largest zip that can be deployed.',
  },
  maxUnpackedBytes: {
    type: types.wholeNumber(1, 2 ** 34),
    default: '262144000',
    help: "The largest unpacked size of a zip or a build's result.",
  },
  maxEntries: {
    type: types.wholeNumber(1, 1_000_000),
    default: '50000',
    help: "The most files in a zip or a build's result.",
  },
  maxImportBytes: {
    type: types.wholeNumber(1, 2 ** 40),
    default: '4294967296',
    help: 'The largest export that can be imported. The file is kept in the data directory during the import.',
  },
} satisfies Section;

export const consoleApi = {
  consoleArchiveBytes: {
    type: types.wholeNumber(1, 256 * 2 ** 20),
    default: '102400',
    help: 'The largest zip that the console API accepts, both packed and unpacked.',
  },
} satisfies Section;

export const storage = {
  s3Bucket: {
    type: types.text,
    variable: 'STORAGE_S3_BUCKET_NAME',
    help: 'An existing bucket in which to keep archives, instead of the data directory.',
  },
  s3Endpoint: {
    type: types.hostOrUrl,
    variable: 'STORAGE_S3_ENDPOINT',
    help: "The S3 server, if it is not Amazon's. A host name without a scheme means HTTPS.",
  },
  s3Region: {
    type: types.text,
    variable: 'STORAGE_S3_REGION',
    help: "The bucket's region. If an endpoint is set, the default is `us-east-1`.",
  },
  s3SubDir: {
    type: types.text,
    variable: 'STORAGE_S3_SUB_DIR',
    help: 'The folder in the bucket that holds the archives.',
  },
  s3AccessKeyId: {
    type: types.token,
    variable: 'STORAGE_S3_ACCESS_KEY_ID',
    secret: true,
    help: "The id of the access key for the bucket. Unless set, the AWS SDK finds credentials, such as a pod's or an instance's role.",
  },
  s3SecretAccessKey: {
    type: types.text,
    variable: 'STORAGE_S3_SECRET_ACCESS_KEY',
    secret: true,
    help: 'The secret of the access key for the bucket.',
  },
  pruneEnabled: {
    type: types.yesNo,
    variable: 'PRUNE_ENABLED',
    default: 'true',
    help: 'Remove archives that no Package refers to.',
  },
  pruneInterval: {
    type: types.wholeNumber(1, 10_080),
    variable: 'PRUNE_INTERVAL',
    default: '60',
    help: 'The number of minutes between rounds of pruning.',
  },
  pruneGraceMinutes: {
    type: types.wholeNumber(60, 525_600),
    default: '60',
    help: 'How old an archive must be before it can be pruned. The minimum is 60.',
  },
} satisfies Section;
