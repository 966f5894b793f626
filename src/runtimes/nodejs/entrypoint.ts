import { readdirSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { formatList, LoadError } from './load-failure.ts';
import { readSource } from './module-format.ts';
import { startOf } from './start-script.ts';

const TYPESCRIPT_EXTENSIONS = ['.ts', '.mts', '.cts', '.tsx'];
const FISSION_SCRIPTS = ['index.js', 'index.mjs', 'index.cjs', 'main.js'];
const USUAL_NAMES = ['index', 'main', 'server', 'app'];
/** Tools' settings, tests and types. Dot files also include the `._index.js` shadows that macOS adds to archives. */
const NEVER_A_HANDLER =
  /^\.|(^|\.)(config|conf|setup|test|spec|workspace)\.|\.d\.[cm]?ts$|^(gulpfile|gruntfile|knexfile)\./i;

/** Splits `file.export`. Either part may be empty, and the file may be written with its extension. */
export function parseEntrypoint(entrypoint: string): { file: string; exportName: string } {
  const text = entrypoint.trim().replace(/^\.\//, '');
  const [file = '', exportName = ''] =
    /^(.+?\.(?:[cm]?[jt]s|tsx))(?:\.(.*))?$/.exec(text)?.slice(1) ?? text.split('.');
  return { file, exportName };
}

/** The path of the script that `file` names in an unpacked archive, or of its default script. */
export function findScript(directory: string, file: string, style: string): string {
  const manifest = readManifest(directory);
  const script = scriptCandidates(file, readdirSync(directory), manifest, style)
    .map((candidate) => join(directory, candidate))
    .find((path) => path.startsWith(directory + sep) && isFile(path));
  if (script) return script;

  const { main, start, isBuilt } = scriptsNamedIn(manifest);
  const [named] = [...main, ...start];
  const usual = named ? `"${named}", which package.json names` : 'script that package.json names';
  const wanted = file
    ? `script for the entrypoint "${file}"`
    : isBuilt && named
      ? `${usual}, even after the build`
      : `${usual}, and no index.js or other top-level script`;
  throw new LoadError(`The archive has no ${wanted}. Files found: ${formatList(listFiles(directory))}.`);
}

/** The scripts that `file` may mean, best first, given the archive's top-level names and its package.json. */
export function scriptCandidates(file: string, names: string[], manifest: string, style?: string): string[] {
  if (file) return spellings(file);
  const { main, start, isBuilt } = scriptsNamedIn(manifest);
  // If a build has not made its output, a script such as `seed.js` must not run in its place.
  // Before the style is known, though, it may be the source that tells it.
  const others = style && isBuilt && main[0]?.includes('/') ? [] : names;
  const topLevel = others.filter((name) => isScript(name) && !NEVER_A_HANDLER.test(name)).sort();
  // Beside a handler, `start` and `server.js` are a way to try it at home, and `src/` may hold its helpers.
  const handlers =
    style === 'fission' ? [...FISSION_SCRIPTS, ...topLevel.filter((name) => !isTypeScript(name))] : [];
  const usual = ['', 'src/'].flatMap((folder) =>
    USUAL_NAMES.flatMap((name) => withExtensions(folder + name)),
  );
  return [...new Set([...main, ...handlers, ...start, ...usual, ...topLevel])];
}

export function isTypeScript(name: string): boolean {
  return TYPESCRIPT_EXTENSIONS.some((extension) => name.endsWith(extension));
}

function isScript(name: string): boolean {
  return /\.[cm]?js$/.test(name) || isTypeScript(name);
}

function spellings(file: string): string[] {
  return isScript(file) ? [file] : [file, `${file}/index`].flatMap(withExtensions);
}

function withExtensions(stem: string): string[] {
  const extensions = process.env.LOAD_ESM === 'false' ? ['.js', '.cjs', '.mjs'] : ['.js', '.mjs', '.cjs'];
  return [...extensions, ...TYPESCRIPT_EXTENSIONS].map((extension) => stem + extension);
}

export function readManifest(directory: string): string {
  const path = join(directory, 'package.json');
  return isFile(path) ? readSource(path) : '';
}

/** The spellings of the files that package.json names. */
export function scriptsNamedIn(manifest: string): { main: string[]; start: string[]; isBuilt?: boolean } {
  try {
    const { main, scripts } = JSON.parse(manifest) as { main?: unknown; scripts?: { build?: unknown } };
    const { file } = startOf(manifest);
    return {
      main: typeof main === 'string' && main ? spellings(main.replace(/^\.\//, '')) : [],
      // It may have no extension, as Express's `bin/www` has none.
      start: file ? [file, ...spellings(file)] : [],
      isBuilt: Boolean(scripts?.build),
    };
  } catch {
    return { main: [], start: [] };
  }
}

export function isFile(path: string): boolean {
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
