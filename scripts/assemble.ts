// Usage: npm run assemble -- FOLDER
// Copies what a running server needs into a new folder: the files of the image. It needs no network.
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';

interface Lockfile {
  readonly packages: Record<string, { readonly dev?: boolean; readonly optional?: boolean }>;
}

const [destination] = process.argv.slice(2);
if (!destination || existsSync(destination)) {
  console.error('Name a folder that does not exist yet: npm run assemble -- FOLDER');
  process.exit(2);
}

const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8')) as Lockfile;
const dependencies = Object.entries(packages)
  // The empty path is this package. Optional ones are missing where they are for another platform.
  .filter(([path, { dev, optional }]) => path !== '' && !dev && (!optional || existsSync(path)))
  .map(([path]) => path);

/** Nested packages have entries of their own in the lockfile, and nothing reads types or source maps. */
const isNeeded = (path: string): boolean =>
  basename(path) !== 'node_modules' && !/\.(d\.[cm]?ts|[cm]?[jt]s\.map)$/.test(path);

const forInit = ['examples/starters', 'schema/tenantry.schema.json'];

for (const path of ['package.json', 'LICENSE', 'dist', ...forInit, ...dependencies]) {
  cpSync(path, join(destination, path), { recursive: true, filter: isNeeded });
}
