// A zip of files with a JSON manifest that names its format. Backups and exports are both bundles.
import { posix } from 'node:path';
import { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { ZipFile } from 'yazl';
import type { z } from 'zod';
import { messageOf } from '../../lib/errors.ts';
import { writeDurably } from '../../lib/files.ts';
import { isRecord } from '../../lib/json.ts';
import { packageVersion } from '../../lib/package-root.ts';
import { quote, type Refusal, refusal } from '../../lib/refusal.ts';
import { decodeText } from '../../lib/text.ts';
import { isZipFile } from './unzip.ts';
import type { ZipEntry } from './zip-entry.ts';
import { readZip, type ZipReader } from './zip-reader.ts';

/** The command that reads each kind. */
const readers = { backup: 'restore', export: 'import' } as const;

export interface BundleFormat<Contents> {
  readonly kind: keyof typeof readers;
  /** Raise it when an earlier release would misread the contents. */
  readonly version: number;
  readonly contents: z.ZodType<Contents>;
}

export interface BundledFile {
  readonly size: number;
  /** Fails at its end if the bytes are not those that were written. */
  read(): AsyncIterable<Buffer>;
  /** Reads it only to see that it can be read. */
  prove(): Promise<void>;
}

export interface Bundle<Contents> {
  readonly contents: Contents;
  /** Refuses unless the bundle has such a file. Nothing is ever unpacked by the names that a bundle gives. */
  file(name: string): BundledFile;
}

/** Resolves once the content has been read to its end. */
export type AddFile = (name: string, content: Readable, options?: { compress: boolean }) => Promise<void>;

const manifestName = 'manifest.json';
const maxManifestBytes = 64 * 2 ** 20;
const maxProblemsShown = 5;
const privateFile = 0o100600;
/** Files are read one by one and by name, so each reader limits the sizes of its own. */
const limits = { maxEntries: 1_000_000, maxUnpackedBytes: Number.MAX_SAFE_INTEGER };

/** `fill` adds the files and resolves to the manifest's contents. The bundle is on disk whole, or not at all. */
export async function writeBundle<Contents>(
  path: string,
  { kind, version }: BundleFormat<Contents>,
  fill: (add: AddFile) => Promise<Contents>,
): Promise<Contents> {
  const zip = new ZipFile();
  const output = zip.outputStream as Readable;
  // The writer hears of an error by reading, which it may not have begun.
  output.on('error', () => {});
  zip.on('error', (error: Error) => output.destroy(error));
  const written = writeDurably(path, output);
  written.catch(() => {});
  const add: AddFile = async (name, content, { compress } = { compress: false }) => {
    zip.addReadStream(content, name, { compress, mode: privateFile });
    await Promise.race([finished(content), written]).finally(() => content.destroy());
  };
  try {
    const contents = await fill(add);
    const manifest = { kind: `tenantry-${kind}`, version, writtenBy: packageVersion(), contents };
    const bytes = Buffer.from(`${JSON.stringify(manifest, null, 2)}\n`);
    requireReadableManifest(kind, bytes.length);
    zip.addBuffer(bytes, manifestName, { mode: privateFile });
    zip.end();
    await written;
    return contents;
  } catch (error) {
    output.destroy(new Error(messageOf(error)));
    await written.catch(() => {});
    throw error;
  }
}

/** Lends `use` a bundle whose manifest is sound. Anything wrong with the bundle is a Refusal. */
export async function readBundle<Contents, T>(
  path: string,
  format: BundleFormat<Contents>,
  use: (bundle: Bundle<Contents>) => Promise<T>,
): Promise<T> {
  const { kind } = format;
  if (!(await isZipFile(path))) throw notBundle(kind, 'it is not a zip');

  return readZip(path, limits, async (zip) => {
    const files = new Map(zip.entries.filter((entry) => entry.kind === 'file').map((one) => [one.name, one]));
    // Whoever unpacks a bundle and zips it again may leave it inside a folder.
    const manifest = files.get(manifestName) ?? [...files.values()].find(isManifestInFolder);
    if (!manifest) throw notBundle(kind, `it has no ${manifestName}`);
    return use({
      contents: contentsOf(await readManifest(kind, zip, manifest), format),
      file(name) {
        const entry = files.get(posix.join(posix.dirname(manifest.name), name));
        if (!entry) throw refusal('INVALID', `The ${kind} is incomplete: it lacks ${quote(name)}.`);
        const read = () => zip.content(entry);
        return { size: entry.size, read, prove: () => finished(Readable.from(read()).resume()) };
      },
    });
  });
}

function isManifestInFolder({ name }: ZipEntry): boolean {
  return name.slice(name.indexOf('/') + 1) === manifestName;
}

function notBundle(kind: string, cause: string): Refusal {
  return refusal('INVALID', `The file is not a Tenantry ${kind}: ${cause}.`);
}

function requireReadableManifest(kind: string, bytes: number): void {
  if (bytes <= maxManifestBytes) return;
  throw refusal(
    'TOO_LARGE',
    `The ${kind}'s ${manifestName} has ${bytes} bytes; the most is ${maxManifestBytes}.`,
  );
}

async function readManifest(kind: string, zip: ZipReader, entry: ZipEntry): Promise<unknown> {
  requireReadableManifest(kind, entry.size);
  const text = decodeText(await zip.read(entry), `The ${kind}'s ${manifestName}`);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw notBundle(kind, `its ${manifestName} is not JSON (${messageOf(error)})`);
  }
}

function contentsOf<Contents>(manifest: unknown, format: BundleFormat<Contents>): Contents {
  const { kind, version, contents } = isRecord(manifest) ? manifest : {};
  if (kind !== `tenantry-${format.kind}`) {
    const reader = Object.entries(readers).find(([other]) => kind === `tenantry-${other}`)?.[1];
    throw notBundle(
      format.kind,
      reader ? `it is for "tenantry ${reader}"` : `its ${manifestName} is another's`,
    );
  }
  if (typeof version !== 'number') throw notBundle(format.kind, `its ${manifestName} has no version`);
  if (version > format.version) {
    const known = `this version of Tenantry reads up to ${format.version}`;
    throw refusal('UNSUPPORTED', `The ${format.kind} has format ${version}, and ${known}. Upgrade Tenantry.`);
  }
  const { data, error } = format.contents.safeParse(contents);
  if (!error) return data;
  const problems = error.issues
    .slice(0, maxProblemsShown)
    .map(({ path, message }) => `${['contents', ...path].join('.')}: ${message}`);
  throw refusal('INVALID', `The ${format.kind}'s ${manifestName} is not valid. ${problems.join('. ')}.`);
}
