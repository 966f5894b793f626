// A real S3 server on loopback: SeaweedFS.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { S3 } from '@aws-sdk/client-s3';
import { afterAll, beforeAll, vi } from 'vitest';
import { temporaryDirectory } from './backend.ts';
import type { Needs } from './needs.ts';
import { freePorts, withTools } from './tools.ts';

const weed = [withTools, 'weed'];
const credentials = { accessKeyId: 'test-key', secretAccessKey: 'test-secret' };
const Bucket = 'archives';

export const s3Needs: Needs = { 'weed (SeaweedFS)': ['env', ...weed, 'version'] };

export function s3Settings(endpoint: string): Record<string, string> {
  return {
    STORAGE_S3_ENDPOINT: endpoint,
    STORAGE_S3_BUCKET_NAME: Bucket,
    STORAGE_S3_ACCESS_KEY_ID: credentials.accessKeyId,
    STORAGE_S3_SECRET_ACCESS_KEY: credentials.secretAccessKey,
  };
}

export interface S3Server {
  settings: Record<string, string>;
  keys(prefix: string): Promise<string[]>;
}

/** A server with one bucket, for all the tests of a group. */
export function sharedS3(): S3Server {
  let client: S3;
  let stop: () => Promise<unknown>;
  const server: S3Server = {
    settings: {},
    async keys(Prefix) {
      return (await client.listObjectsV2({ Bucket, Prefix })).Contents?.map(({ Key }) => Key) ?? [];
    },
  };

  beforeAll(async () => {
    const folder = temporaryDirectory();
    const ports = await freePorts(8);
    const child = spawn('env', [...weed, ...argumentsFor(folder, ports)], { cwd: folder, stdio: 'ignore' });
    const exited = once(child, 'exit');
    stop = () => Promise.all([child.kill('SIGKILL'), exited]);

    const endpoint = `http://127.0.0.1:${ports[0]}`;
    server.settings = s3Settings(endpoint);
    client = new S3({
      endpoint,
      credentials,
      region: 'us-east-1',
      forcePathStyle: true,
      defaultsMode: 'legacy',
    });
    const patience = { timeout: 100_000, interval: 100 };
    await vi.waitFor(() => client.createBucket({ Bucket }), patience);
    await vi.waitFor(() => client.putObject({ Bucket, Key: 'ready', Body: 'x'.repeat(10_000) }), patience);
  });
  afterAll(() => stop?.());
  return server;
}

function argumentsFor(folder: string, ports: number[]): string[] {
  const keys = [{ accessKey: credentials.accessKeyId, secretKey: credentials.secretAccessKey }];
  const identities = [{ name: 'test', credentials: keys, actions: ['Admin', 'Read', 'Write', 'List'] }];
  writeFileSync(join(folder, 's3.json'), JSON.stringify({ identities }));
  const listeners = ['s3', 'master', 'volume', 'filer'].flatMap((part) => [
    `${part}.port`,
    `${part}.port.grpc`,
  ]);
  return [
    `-logdir=${folder}`,
    'server',
    `-dir=${folder}`,
    '-ip=127.0.0.1',
    '-master.telemetry=false',
    '-master.peers=none',
    '-master.volumeSizeLimitMB=64',
    '-volume.max=32',
    '-volume.minFreeSpace=0',
    '-filer.localSocket=filer.sock',
    '-s3',
    '-s3.config=s3.json',
    '-s3.localSocket=s3.sock',
    '-s3.port.iceberg=0',
    ...listeners.map((flag, index) => `-${flag}=${ports[index]}`),
  ];
}
