import { readFile, stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import type { Entry, ZipFile } from 'yauzl';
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
  /** The files at its top, from which the language and entrypoint are told. */
  readonly topLevel: readonly string[];
  /** The paths of the files that are sent. */
  readonly files: readonly string[];
  readonly folder?: Folder;
  read(name: string): Promise<string>;
  readonly content: { readonly code: string } | { readonly zip: Buffer };
}

const otherForms =
  ' If it declares another encoding, deploy its folder. If it is an archive, deploy a .zip or a folder.';

export async function openSource(shell: Shell, path: string): Promise<Source> {
  const location = resolve(shell.cwd, path);
  try {
    if ((await stat(location)).isDirectory()) return await folderSource(path, location);
    if (/\.zip$/i.test(path)) return await zipSource(path, await readFile(location));
    const code = await readText(shell, path, otherForms);
    const files = [basename(path)];
    return { path, topLevel: files, files, read: async () => code, content: { code } };
  } catch (error) {
    throw error instanceof Failure ? error : unreadable(path, error);
  }
}

/** Only ASCII names are looked for. What is wrong with a file's encoding is for the server to say. */
async function skim(reading: Promise<Buffer>): Promise<string> {
  const { decodeLeniently } = await import('../../lib/text.ts');
  return reading.then(decodeLeniently).catch(() => '');
}

const atTop = (names: string[]): string[] => names.filter((name) => /^[^./][^/]*$/.test(name));

async function folderSource(path: string, location: string): Promise<Source> {
  const folder = await listFolder(location);
  const { entries, leftOut } = folder;
  if (entries.length === 0)
    throw new Failure('failed', [`${path} has no files to deploy.`, ...leftOutLines(leftOut)].join('\n'));
  const files = entries.map(({ name }) => name);
  // An entry file that git ignores must be found and asked for, or another would be taken in its place.
  const ignored = leftOut.filter(({ reason }) => reason === '.gitignore').map((each) => each.path);
  return {
    path,
    topLevel: atTop([...files, ...ignored]),
    files,
    folder,
    read: (name) => skim(readFile(join(location, name))),
    content: { zip: await zipEntries(location, entries) },
  };
}

async function zipSource(path: string, zip: Buffer): Promise<Source> {
  const { file, entries } = await readIndex(zip).catch((error: unknown) => {
    throw new Failure('failed', `${path} is not a usable zip: ${messageOf(error)}`);
  });
  const names = [...entries.keys()].filter((name) => !/^(__MACOSX\/|\.)/.test(name));
  // The server, too, looks inside a zip of one folder, unless that is a Python package.
  const folder = /^[^/]+\//.exec(names[0] ?? '')?.[0] ?? '';
  const isWrapped = names.every((name) => name.startsWith(folder)) && !entries.has(`${folder}__init__.py`);
  const prefix = isWrapped ? folder : '';
  const open = promisify<Entry, Readable>(file.openReadStream.bind(file));
  return {
    path,
    topLevel: atTop(names.map((name) => name.slice(prefix.length))),
    files: [...entries.keys()].filter((name) => !name.endsWith('/')).sort(),
    async read(name) {
      const entry = entries.get(prefix + name);
      return entry ? skim(open(entry).then(buffer)) : '';
    },
    content: { zip },
  };
}

async function readIndex(zip: Buffer): Promise<{ file: ZipFile; entries: Map<string, Entry> }> {
  const { default: yauzl } = await import('yauzl');
  return new Promise((resolve, reject) =>
    yauzl.fromBuffer(zip, (error, file) => {
      if (error) return reject(error);
      const entries = new Map<string, Entry>();
      file.on('entry', (entry: Entry) => entries.set(entry.fileName, entry));
      file.on('end', () => resolve({ file, entries })).on('error', reject);
    }),
  );
}
