import { createHash } from 'node:crypto';
import { createWriteStream, existsSync } from 'node:fs';
import { chmod, lstat, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Archive, Package, Reference } from '../cluster/fission.ts';
import type { ConfigMap } from '../cluster/objects.ts';
import { messageOf } from '../lib/errors.ts';
import { defaultUnzipLimits, installArchive } from '../storage/zip/unzip.ts';
import { type ConfigurationField, writeKeys } from './configuration-files.ts';
import { FetchError, requirePlainName } from './fetch-error.ts';
import type { ReadObject } from './pod-api.ts';
import { type FetchRequest, fetchTypes } from './protocol.ts';

export interface FetchContext {
  readonly namespace: string;
  readonly sharedDir: string;
  readonly secretDir: string;
  readonly configMapDir: string;
  readonly read: ReadObject;
}

const downloadTimeoutMs = 120_000;

/** Places a function's code, secrets and config maps in the volumes that the runtime shares. */
export async function fetchAll(context: FetchContext, request: FetchRequest): Promise<void> {
  const { secretList, configMapList, filename } = request;
  const references = [request.package, ...(secretList ?? []), ...(configMapList ?? [])];
  const foreign = references.find(({ namespace }) => namespace && namespace !== context.namespace);
  if (foreign)
    throw new FetchError(400, `${foreign.namespace}/${foreign.name} is outside the pod's namespace.`);
  requirePlainName(filename);

  await Promise.all([
    placeCode(context, request),
    ...(secretList ?? []).map((secret) => placeKeys(context, 'secrets', secret)),
    ...(configMapList ?? []).map((configMap) => placeKeys(context, 'configmaps', configMap)),
  ]);
}

async function placeCode(context: FetchContext, request: FetchRequest): Promise<void> {
  const destination = join(context.sharedDir, request.filename);
  if (existsSync(destination)) return;
  const archive = await archiveFor(context, request);
  const download = `${destination}.download`;
  const { limits = defaultUnzipLimits } = request;
  try {
    await save(archive, download, limits.maxUnpackedBytes);
    await installArchive(download, destination, request.keeparchive === true, limits);
    if (request.writableByAll) await makeWritable(destination);
  } catch (error) {
    await rm(download, { force: true });
    throw new FetchError(400, messageOf(error));
  }
}

async function makeWritable(path: string): Promise<void> {
  const found = await lstat(path);
  if (!found.isSymbolicLink()) await chmod(path, found.mode | 0o222);
  if (found.isDirectory()) for (const name of await readdir(path)) await makeWritable(join(path, name));
}

async function archiveFor({ read }: FetchContext, request: FetchRequest): Promise<Archive> {
  if (request.archive) return request.archive;
  if (request.fetchType === fetchTypes.url) return { url: request.url };
  const { spec } = await read<Package>('packages', request.package.name);
  const archive = request.fetchType === fetchTypes.source ? spec.source : spec.deployment;
  if (!archive?.literal && !archive?.url)
    throw new FetchError(500, `The package ${request.package.name} has no code.`);
  return { ...archive, url: request.url || archive.url };
}

async function save({ literal, url = '', checksum }: Archive, path: string, maxBytes: number): Promise<void> {
  // As in Fission, a literal's checksum is not checked: tools that replace a literal leave the old one.
  if (literal) return writeFile(path, Buffer.from(literal, 'base64'));

  const response = await fetch(url, { signal: AbortSignal.timeout(downloadTimeoutMs) }).catch(
    (error: Error) => {
      throw new Error(`The archive cannot be downloaded: ${messageOf(error.cause ?? error)}.`);
    },
  );
  if (!response.ok || !response.body)
    throw new Error(`The archive cannot be downloaded: status ${response.status}.`);
  const hash = createHash('sha256');
  let bytes = 0;
  async function* measure(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunks) {
      bytes += chunk.length;
      if (bytes > maxBytes) throw new Error('The archive is too large.');
      hash.update(chunk);
      yield chunk;
    }
  }
  await pipeline(measure(response.body), createWriteStream(path));
  const actual = hash.digest('hex');
  if (checksum?.sum && checksum.sum.toLowerCase() !== actual) {
    throw new Error(
      `The archive does not match its checksum: its SHA-256 is ${actual}, not ${checksum.sum}.`,
    );
  }
}

async function placeKeys(
  context: FetchContext,
  field: ConfigurationField,
  { name }: Reference,
): Promise<void> {
  const folder = field === 'secrets' ? context.secretDir : context.configMapDir;
  await writeKeys(folder, field, await context.read<ConfigMap>(field, name));
}
