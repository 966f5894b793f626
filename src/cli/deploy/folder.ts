import { readdir, readlink } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { dataFiles } from '../../storage/data-files.ts';
import { Failure } from '../failure.ts';

export interface FolderEntry {
  /** Its path within the folder. */
  readonly name: string;
  readonly isLink: boolean;
}

/** History, local secrets, caches and editors' scratch files. */
const leftOut = /^(\.(git|hg|svn|env|env\..*|venv|DS_Store|#.*|.*\.sw[a-p])|__pycache__|.*~)$/;
const maxEntries = 100_000;

/** What a deployment of the folder holds. */
export async function listFolder(root: string): Promise<FolderEntry[]> {
  const entries: FolderEntry[] = [];
  const folders = [''];
  for (const folder of folders) {
    const children = await readdir(join(root, folder), { withFileTypes: true });
    if (isDataDirectory(children.map(({ name }) => name))) continue;
    for (const child of children.filter(({ name }) => !leftOut.test(name))) {
      const name = folder + child.name;
      if (child.isDirectory()) folders.push(`${name}/`);
      else if (child.isFile() || child.isSymbolicLink()) entries.push({ name, isLink: !child.isFile() });
    }
    if (entries.length > maxEntries) throw new Failure('failed', `${root} has over ${maxEntries} files.`);
  }
  return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** It holds the admin token and every tenant's data, and may lie in the folder that is deployed. */
function isDataDirectory(names: string[]): boolean {
  return (
    names.includes('lock') &&
    [dataFiles.adminToken, dataFiles.address, dataFiles.database].some((name) => names.includes(name))
  );
}

/** Links stay links, so that nothing outside the folder is sent. */
export async function zipEntries(root: string, entries: readonly FolderEntry[]): Promise<Buffer> {
  const { default: yazl } = await import('yazl');
  const zip = new yazl.ZipFile();
  const output = zip.outputStream as Readable;
  zip.on('error', (error: Error) => output.destroy(error));
  for (const { name } of entries.filter(({ isLink }) => isLink))
    zip.addBuffer(Buffer.from(await readlink(join(root, name))), name, { mode: 0o120777, compress: false });
  for (const { name } of entries.filter(({ isLink }) => !isLink)) zip.addFile(join(root, name), name);
  zip.end();
  return buffer(output);
}
