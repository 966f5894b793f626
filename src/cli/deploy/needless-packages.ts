import { readFile, readlink } from 'node:fs/promises';
import { join, posix } from 'node:path';
import type { FileIndex } from '../../code/code-tree.ts';
import type { FolderEntry } from './folder.ts';
import { inferLanguage } from './infer.ts';
import { leadsOutside } from './project.ts';

export const isPackageFile = ({ name }: FolderEntry): boolean => name.startsWith('node_modules/');

/** Whether sending `node_modules` would only make the upload large, or have it refused. */
export async function arePackagesNeedless(root: string, entries: readonly FolderEntry[]): Promise<boolean> {
  const names = entries.filter((entry) => !isPackageFile(entry)).map(({ name }) => name);
  if (names.length === entries.length || !names.includes('package.json')) return false;
  const manifest = await readFile(join(root, 'package.json'), 'utf8');
  // They are the tools for another language's assets.
  if ((inferLanguage(names) ?? 'NODEJS') !== 'NODEJS') return !manifest.includes('"dependencies"');

  const { findEntryFiles, hasBuildScript } = await import('../../code/entrypoints.ts');
  const own: FileIndex = { names, files: new Set(names), manifest: async () => manifest };
  const { found } = await findEntryFiles(own, 'nodejs');
  // The build that makes the entry file installs them afresh.
  if ((await hasBuildScript(own, 'nodejs')) && !found.some((name) => /\.[cm]?js$/.test(name))) return true;

  // As pnpm's do in a workspace, or with a shared store.
  const links = entries.filter((entry) => entry.isLink && isPackageFile(entry));
  const targets = await Promise.all(
    links.map(async ({ name }) => [name, await readlink(join(root, name))] as const),
  );
  return targets.some(([name, target]) =>
    leadsOutside(posix.isAbsolute(target) ? target : posix.join(name, '..', target)),
  );
}
