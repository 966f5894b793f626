import { readFile, realpath, stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { Entry } from 'yauzl';
import { messageOf } from '../../lib/errors.ts';
import { Failure } from '../failure.ts';
import { unreadable } from '../file-failures.ts';
import type { Shell } from '../shell.ts';
import { readText } from '../terminal/input.ts';
import { type Folder, listFolder, zipEntries } from './folder.ts';
import { leftOutLines } from './left-out.ts';

/** A file, folder or zip on this machine. */
export interface Source {
  readonly path: string;
  /** Whether it is one source file, however that is sent. */
  readonly isSingle?: boolean;
  /** The paths of the files that are sent. */
  readonly files: readonly string[];
  /** Those, and what git ignores: an entry file among that must be asked for, or another would be taken for it. */
  readonly seen: readonly string[];
  readonly folder?: Folder;
  readonly content: { readonly code: string } | { readonly zip: Buffer };
}

const otherForms =
  ' If it declares another encoding, deploy its folder. If it is an archive, deploy a .zip or a folder.';

/** What to do with each form in which code is sent. */
interface Forms<T> {
  folder(folder: Folder): Promise<T>;
  zip(location: string): Promise<T>;
  text(code: string): Promise<T>;
  /** Inline code has no name, and only its name tells what such a file is. So it goes in a zip. */
  namedText(code: string): Promise<T>;
}

export async function readSource<T>(shell: Shell, path: string, forms: Forms<T>): Promise<T> {
  const location = resolve(shell.cwd, path);
  try {
    if ((await stat(location)).isDirectory()) return await forms.folder(await filledFolder(path, location));
    if (/\.zip$/i.test(path)) return await forms.zip(location);
    const code = await readText(shell, path, otherForms);
    return await (/\.([cm]?ts|tsx|ru)$/.test(path) ? forms.namedText(code) : forms.text(code));
  } catch (error) {
    throw error instanceof Failure ? error : unreadable(path, error);
  }
}

export function openSource(shell: Shell, path: string): Promise<Source> {
  const files = [basename(path)];
  const single = { path, isSingle: true, files, seen: files };
  return readSource<Source>(shell, path, {
    folder: async (folder) => ({
      ...folderListing(path, folder),
      content: { zip: await zipEntries(folder.root, folder.entries) },
    }),
    zip: async (location) => zipSource(path, await readFile(location)),
    text: async (code) => ({ ...single, content: { code } }),
    namedText: async (code) => ({ ...single, content: { zip: await zipOfOne(basename(path), code) } }),
  });
}

/** What `openSource` tells of the files, without the work of zipping them. */
export function listSource(shell: Shell, path: string): Promise<Omit<Source, 'content'>> {
  const single = async () => ({ path, isSingle: true, files: [basename(path)], seen: [basename(path)] });
  return readSource<Omit<Source, 'content'>>(shell, path, {
    folder: async (folder) => folderListing(path, folder),
    zip: async (location) => zipSource(path, await readFile(location)),
    text: single,
    namedText: single,
  });
}

/** A pipe has no real location, and keeps its name. */
export const realLocation = (location: string): Promise<string> => realpath(location).catch(() => location);

/** The real location of each file on this machine that is sent. */
export async function sentLocations(shell: Shell, source: Omit<Source, 'content'>): Promise<string[]> {
  const real = await realLocation(resolve(shell.cwd, source.path));
  return source.folder ? source.files.map((name) => join(real, name)) : [real];
}

export const leakMessage = (path: string, sender: string): string =>
  `${path} would be deployed as part of the code in "${sender}". Move it out of there, or add it to .tenantryignore.`;

/** Kept revisions would hold such a file's values for good. */
export async function requireUnsent(
  shell: Shell,
  source: Source,
  privateFiles: readonly string[] = [],
): Promise<void> {
  for (const path of privateFiles)
    if ((await sentLocations(shell, source)).includes(await realLocation(resolve(shell.cwd, path))))
      throw new Failure('failed', leakMessage(path, source.path));
}

async function zipOfOne(name: string, code: string): Promise<Buffer> {
  const { default: yazl } = await import('yazl');
  const zip = new yazl.ZipFile();
  zip.addBuffer(Buffer.from(code), name);
  zip.end();
  return buffer(zip.outputStream);
}

async function filledFolder(path: string, location: string): Promise<Folder> {
  const folder = await listFolder(location);
  const { entries, leftOut } = folder;
  if (entries.length === 0)
    throw new Failure('failed', [`${path} has no files to deploy.`, ...leftOutLines(leftOut)].join('\n'));
  return folder;
}

function folderListing(path: string, folder: Folder): Omit<Source, 'content'> {
  const files = folder.entries.map(({ name }) => name);
  const ignored = folder.leftOut.filter(({ reason }) => reason === '.gitignore').map((each) => each.path);
  return { path, files, seen: [...files, ...ignored], folder };
}

async function zipSource(path: string, zip: Buffer): Promise<Source> {
  const names = await namesIn(zip).catch((error: unknown) => {
    throw new Failure('failed', `${path} is not a usable zip: ${messageOf(error)}`);
  });
  const files = names.filter((name) => !name.endsWith('/')).sort();
  return { path, files, seen: files, content: { zip } };
}

async function namesIn(zip: Buffer): Promise<string[]> {
  const { default: yauzl } = await import('yauzl');
  return new Promise((resolve, reject) =>
    yauzl.fromBuffer(zip, (error, file) => {
      if (error) return reject(error);
      const names: string[] = [];
      file.on('entry', (entry: Entry) => names.push(entry.fileName));
      file.on('end', () => resolve(names)).on('error', reject);
    }),
  );
}

/** The server gets a single file without its name, and its messages call it by its language's usual one. */
export function withOwnFileName(message: string, path: string): string {
  return message.replace(/(?<=\(|imported from )(index\.js|main\.py|handler\.rb|index\.php)\b/g, () => path);
}
