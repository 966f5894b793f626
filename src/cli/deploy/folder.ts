import type { Dirent } from 'node:fs';
import { readdir, readFile, readlink } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { Failure } from '../failure.ts';
import { FolderRules, type Reason } from './folder-rules.ts';
import { arePackagesNeedless, isPackageFile } from './needless-packages.ts';
import {
  holdsOnlySettings,
  isDataDirectory,
  isInstalled,
  isPackageSettings,
  isVirtualEnvironment,
  unwantedByName,
} from './well-known.ts';

export interface FolderEntry {
  /** Its path within the folder. */
  readonly name: string;
  readonly isLink: boolean;
}

export interface LeftOut {
  /** A folder's ends in a slash, and stands for all that is in it. */
  readonly path: string;
  readonly reason: Reason;
  /** Whether it is a folder that no rule leaves out, though rules leave out all that it holds. */
  readonly isEmptied?: boolean;
}

export interface Folder {
  readonly root: string;
  /** What a deployment of the folder holds. */
  readonly entries: readonly FolderEntry[];
  readonly leftOut: readonly LeftOut[];
  /** Where the ignore files lie that were read, which may be above the folder. */
  readonly ignoreFiles: readonly string[];
}

interface Walk {
  readonly root: string;
  entries: FolderEntry[];
  readonly leftOut: LeftOut[];
}

/** What a folder passes on to those in it. */
interface Scope {
  readonly rules: FolderRules;
  /** Why the folder is left out, if it is entered only for something that `.tenantryignore` includes. */
  readonly reason?: Reason | undefined;
  readonly isInstalled?: boolean;
}

const maxEntries = 100_000;

export async function listFolder(root: string): Promise<Folder> {
  const rules = await FolderRules.above(root);
  const walk: Walk = { root, entries: [], leftOut: [] };
  await visit(walk, '', { rules });
  const own = await rules.reading(root, '');
  const isAskedFor = own.includes('node_modules/') || own.includesWithin('node_modules/');
  if (!isAskedFor && (await arePackagesNeedless(root, walk.entries))) {
    walk.entries = walk.entries.filter((entry) => !isPackageFile(entry));
    walk.leftOut.push({ path: 'node_modules/', reason: 'needless packages' });
  }
  walk.entries.sort((a, b) => (a.name < b.name ? -1 : 1));
  walk.leftOut.sort((a, b) => (a.path < b.path ? -1 : 1));
  return { ...walk, ignoreFiles: [...new Set(rules.locations)] };
}

async function visit(walk: Walk, folder: string, outer: Scope): Promise<void> {
  const children = await readdir(join(walk.root, folder), { withFileTypes: true });
  const names = children.map(({ name }) => name);
  if (isDataDirectory(names))
    return void walk.leftOut.push({ path: folder || './', reason: 'data directory' });
  const scope = await scopeOf(join(walk.root, folder), folder, children, outer);
  const { rules } = scope;
  if (scope.reason && !outer.rules.includesWithin(folder))
    return void walk.leftOut.push({ path: folder, reason: scope.reason });

  const before = { sent: walk.entries.length, leftOut: walk.leftOut.length };
  for (const child of children) {
    const path = pathOf(folder, child);
    const isLink = child.isSymbolicLink();
    const isLinkedEnvironment =
      isLink && isVirtualEnvironment(await readdir(join(walk.root, path)).catch(() => []));
    const isHarmless =
      isPackageSettings(path) &&
      child.isFile() &&
      holdsOnlySettings(await readFile(join(walk.root, path), 'utf8'));
    const unwanted = isLinkedEnvironment
      ? 'virtual environment'
      : isHarmless
        ? undefined
        : unwantedByName(path, names);
    const reason = rules.reasonFor(path, unwanted, scope.reason);
    const isEntered = !reason || (reason !== '.tenantryignore' && rules.includesWithin(path));
    if (child.isDirectory() && isEntered) await visit(walk, path, { ...scope, reason });
    else if (reason) walk.leftOut.push({ path, reason });
    else if (child.isFile() || isLink) walk.entries.push({ name: path, isLink });
  }
  if (walk.entries.length > maxEntries)
    throw new Failure('failed', `${walk.root} has over ${maxEntries} files.`);
  if (folder && walk.entries.length === before.sent) collapse(walk.leftOut, before.leftOut, folder);
}

async function scopeOf(location: string, folder: string, children: Dirent[], outer: Scope): Promise<Scope> {
  const names = children.map(({ name }) => name);
  // A package's own .gitignore is for its authors, and often lists what it was built into.
  const mayHave = (name: string) => names.includes(name) && !(outer.isInstalled && name === '.gitignore');
  const rules = await outer.rules.reading(location, folder, mayHave);
  const isAskedFor = folder === '' || outer.rules.includes(folder);
  const visible = children.filter(({ name }) => !name.startsWith('.'));
  const isAllIgnored =
    visible.length > 0 && visible.every((child) => rules.gitIgnores(pathOf(folder, child)));
  const reason =
    folder && isVirtualEnvironment(names)
      ? outer.rules.reasonFor(folder, 'virtual environment')
      : outer.reason;

  // Packages go whole or not at all, since a pattern such as `dist/` would take parts out of them.
  if (isInstalled(folder, names)) {
    const ofContents = isAllIgnored && !isAskedFor ? '.gitignore' : undefined;
    return { rules: rules.withoutGit(), reason: reason ?? ofContents, isInstalled: true };
  }
  return { ...outer, reason, rules: isAskedFor && isAllIgnored ? rules.withoutBlanketsOver(folder) : rules };
}

function pathOf(folder: string, child: Dirent): string {
  return folder + child.name + (child.isDirectory() ? '/' : '');
}

/** Puts a folder in the place of its contents, from `start` on, if the same ignore file left them all out. */
function collapse(leftOut: LeftOut[], start: number, path: string): void {
  const [reason, ...others] = new Set(leftOut.slice(start).map((each) => each.reason));
  if (others.length === 0 && (reason === '.gitignore' || reason === '.tenantryignore'))
    leftOut.splice(start, Number.POSITIVE_INFINITY, { path, reason, isEmptied: true });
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
