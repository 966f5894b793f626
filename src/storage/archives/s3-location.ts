import { StartError } from '../../lib/errors.ts';

export interface S3Settings {
  readonly s3Endpoint?: string;
  readonly s3Region?: string;
  readonly s3Bucket?: string;
  readonly s3SubDir?: string;
  readonly s3AccessKeyId?: string;
  readonly s3SecretAccessKey?: string;
}

export interface S3Location {
  /** Without one, it is Amazon's for the region. */
  readonly endpoint: string | undefined;
  readonly region: string;
  readonly bucket: string;
  readonly folders: readonly string[];
  /** Without them, the SDK's own chain finds some: in its variables, in a profile, or from a role. */
  readonly credentials: { readonly accessKeyId: string; readonly secretAccessKey: string } | undefined;
}

/** Undefined if no S3 setting is given. Some without the rest would quietly send code to the wrong place. */
export function s3LocationOf(settings: S3Settings): S3Location | undefined {
  const { s3Endpoint: endpoint, s3Region: region, s3Bucket: bucket, s3SubDir: subDir } = settings;
  const { s3AccessKeyId: accessKeyId, s3SecretAccessKey: secretAccessKey } = settings;
  const required = {
    STORAGE_S3_BUCKET_NAME: bucket,
    ...((accessKeyId || secretAccessKey) && {
      STORAGE_S3_ACCESS_KEY_ID: accessKeyId,
      STORAGE_S3_SECRET_ACCESS_KEY: secretAccessKey,
    }),
    'STORAGE_S3_ENDPOINT or STORAGE_S3_REGION': endpoint ?? region,
  };
  if (!subDir && !Object.values(required).some(Boolean)) return undefined;
  const missing = Object.entries(required).flatMap(([name, value]) => (value ? [] : name));
  if (!bucket || missing.length > 0) {
    throw new StartError(`S3 storage is only partly set up. It also needs ${missing.join(', and ')}.`);
  }
  return {
    endpoint,
    region: region ?? 'us-east-1',
    bucket,
    folders: subDir?.split('/').filter(Boolean) ?? [],
    credentials: accessKeyId && secretAccessKey ? { accessKeyId, secretAccessKey } : undefined,
  };
}
