/** Whether a file is CommonJS or an ES module, which the loaders of JavaScript and of TypeScript both ask. */
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { compileFunction } from 'node:vm';

const COMMONJS_PARAMETERS = ['exports', 'require', 'module', '__filename', '__dirname'];

/** The parts of Node's CommonJS loader that have no public form in Node.js 20. */
export interface Loader {
  _load(request: string, parent: null, isMain: boolean): unknown;
  _resolveFilename(request: string, parent: NodeJS.Module | null | undefined, ...rest: unknown[]): string;
}
export type Compilable = NodeJS.Module & { _compile(source: string, filename: string): void };

/** By its extension, or else by its package's `type`, or else by whether `source` compiles as CommonJS. */
export function isCommonJs(path: string, type: unknown, source: () => string): boolean {
  if (/\.[cm][jt]s$/.test(path)) return /\.c[jt]s$/.test(path);
  if (type === 'commonjs' || type === 'module') return type === 'commonjs';
  const text = source();
  try {
    compileFunction(text, COMMONJS_PARAMETERS);
    return true;
  } catch {
    // Module syntax, or a mistake that import() will report.
    return false;
  }
}

/** The `type` in the nearest package.json, if that is within `root`. */
export function packageTypeOf(path: string, root: string): unknown {
  const manifest = nearestManifest(path);
  if (!manifest || !isWithin(root, manifest)) return undefined;
  try {
    return (JSON.parse(readSource(manifest)) as { type?: unknown }).type;
  } catch {
    return undefined;
  }
}

export function nearestManifest(path: string, name = 'package.json'): string | undefined {
  const directory = dirname(path);
  if (directory === path) return undefined;
  const manifest = join(directory, name);
  return existsSync(manifest) ? manifest : nearestManifest(directory, name);
}

export function isWithin(root: string, path: string): boolean {
  return path === root || path.startsWith(root + sep);
}

/** Without its byte order mark, after which a shebang would be a syntax error. */
export function readSource(path: string): string {
  return readFileSync(path, 'utf8').replace(/^\uFEFF/, '');
}
