// Takes out of a built project what only its build needed.
//
// The package managers do that by installing again, which runs scripts whose tools are gone, and undoes what the
// build has generated or patched in node_modules. This removes only the packages that development alone brought.
import {
  existsSync,
  lstatSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  rmSync,
  symlinkSync,
  unlinkSync,
} from 'node:fs';
import { basename, dirname, isAbsolute, join, relative } from 'node:path';
import { dependenciesOf, fieldsOf, type PackageTree } from './packages.ts';
import { textOf } from './registry.ts';

/** Caches, and the tools' notes of where they got each package. */
const leftovers = [
  ...[
    '.cache',
    '.package-lock.json',
    '.package-map.json',
    '.yarn-integrity',
    '.yarn-state.yml',
    '.modules.yaml',
    '.pnpm/lock.yaml',
  ].map((name) => `node_modules/${name}`),
  ...[
    '.yarn/cache',
    '.yarn/unplugged',
    '.yarn/releases',
    '.yarn/install-state.gz',
    '.pnp.cjs',
    '.pnp.loader.mjs',
  ],
];

export const remove = (path: string): void => rmSync(path, { recursive: true, force: true });

export const onDisk: PackageTree = {
  realFolder(path) {
    const real = existsSync(path) ? relative('.', realpathSync(path)) || '.' : undefined;
    return real?.startsWith('..') ? undefined : real;
  },
  async manifestIn(folder) {
    try {
      return fieldsOf(JSON.parse(textOf(join(folder, 'package.json')).trim()));
    } catch {
      return {};
    }
  },
};

/** `roots` are the folders of the project's own packages. */
export async function prune(roots: readonly string[]): Promise<void> {
  const [all, needed] = [await pathsOf(roots, true), await pathsOf(roots, false)];
  for (const path of all) {
    // A link may lead to the project's own files, which stay.
    if (needed.has(path) || !path.split('/').includes('node_modules')) continue;
    // pnpm gives each package a folder, with links to its dependencies beside it.
    remove(
      /^(node_modules\/\.pnpm\/[^/]+)\/node_modules\/(@[^/]+\/)?[^/]+$/.exec(isLink(path) ? '' : path)?.[1] ??
        path,
    );
  }
  for (const path of leftovers) remove(path);
  for (const root of roots) mendLinks(join(root, 'node_modules'));
}

async function pathsOf(roots: readonly string[], development: boolean): Promise<Set<string>> {
  const paths = new Set<string>();
  for await (const { installed } of dependenciesOf(onDisk, roots, { development }))
    if (installed) paths.add(installed.path).add(installed.folder);
  return paths;
}

const isLink = (path: string): boolean =>
  Boolean(lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink());

/** Removes the links and commands that lead nowhere now, and makes the others hold wherever the result is unpacked. */
function mendLinks(folder: string): void {
  if (!existsSync(folder)) return;
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) mendLinks(path);
    else if (entry.isSymbolicLink()) mendLink(path);
    else if (basename(folder) === '.bin') {
      // pnpm's commands are scripts.
      const target = /"\$basedir\w*"?\/'?(\.\.\/[^"']+)/.exec(textOf(path))?.[1];
      if (target && !existsSync(join(folder, target))) remove(path);
    }
  }
}

function mendLink(path: string): void {
  const target = onDisk.realFolder(path);
  if (target && !isAbsolute(readlinkSync(path))) return;
  // One that leaves the project is the build's own, such as node-gyp's to Python.
  unlinkSync(path);
  if (target) symlinkSync(relative(dirname(path), target), path);
}
