import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { formatList, LoadError } from './load-failure.ts';

const CONVENTIONAL_SCRIPTS = ['index.js', 'index.mjs', 'index.cjs', 'main.js'];

/** Splits `file.export`. Either part may be empty, and the file may be written with its extension. */
export function parseEntrypoint(entrypoint: string): { file: string; exportName: string } {
  const text = entrypoint.trim().replace(/^\.\//, '');
  const [file = '', exportName = ''] = /^(.+?\.[cm]?js)(?:\.(.*))?$/.exec(text)?.slice(1) ?? text.split('.');
  return { file, exportName };
}

/** The path of the script that `file` names in an unpacked archive, or of its default script. */
export function findScript(directory: string, file: string): string {
  const script = scriptCandidates(file, readdirSync(directory), readManifest(directory))
    .map((candidate) => join(directory, candidate))
    .find((path) => path.startsWith(directory + sep) && isFile(path));
  if (script) return script;

  const wanted = file ? `script for the entrypoint "${file}"` : 'top-level .js, .mjs or .cjs file';
  throw new LoadError(`The archive has no ${wanted}. Files found: ${formatList(listFiles(directory))}.`);
}

/** The scripts that `file` may mean, best first, given the archive's top-level names and its package.json. */
export function scriptCandidates(file: string, names: string[], manifest: string): string[] {
  return file ? spellings(file) : defaultScripts(names, manifest);
}

function isScript(name: string): boolean {
  return /\.[cm]?js$/.test(name);
}

function spellings(file: string): string[] {
  if (isScript(file)) return [file];
  const extensions = process.env.LOAD_ESM === 'false' ? ['.js', '.cjs', '.mjs'] : ['.js', '.mjs', '.cjs'];
  return [file, `${file}/index`].flatMap((stem) => extensions.map((extension) => stem + extension));
}

/** In Fission's order, and then a `main` in a subdirectory, which Fission never tries. */
function defaultScripts(names: string[], manifest: string): string[] {
  // Dot files are tools' settings, or the `._index.js` shadows that macOS adds to archives.
  const topLevel = names.filter((name) => isScript(name) && !name.startsWith('.'));
  const main = packageMain(manifest);
  return [
    ...main.filter((name) => topLevel.includes(name)),
    ...CONVENTIONAL_SCRIPTS,
    ...topLevel.sort(),
    ...main,
  ];
}

function readManifest(directory: string): string {
  const path = join(directory, 'package.json');
  return isFile(path) ? readFileSync(path, 'utf8').replace(/^\uFEFF/, '') : '';
}

function packageMain(manifest: string): string[] {
  try {
    const { main } = JSON.parse(manifest) as { main?: unknown };
    return typeof main === 'string' ? spellings(main.replace(/^\.\//, '')) : [];
  } catch {
    return [];
  }
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Goes one level down, which shows the usual mistake: zipping the folder instead of its contents. */
function listFiles(directory: string, depth = 1): string[] {
  return readdirSync(directory, { withFileTypes: true })
    .flatMap((entry) => {
      if (!entry.isDirectory()) return [entry.name];
      if (depth === 0 || entry.name === 'node_modules') return [`${entry.name}/`];
      return listFiles(join(directory, entry.name), depth - 1).map((name) => `${entry.name}/${name}`);
    })
    .sort();
}
