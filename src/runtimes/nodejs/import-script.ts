/**
 * Node takes a script's format from the nearest package.json, even one that merely lies above the function's
 * code, such as that of a project in which the server was started. Here only the archive's own counts;
 * without one, the syntax decides. Nothing is written to disk, and no code runs until the format is known.
 */
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, extname, join, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { compileFunction } from 'node:vm';
import type { Exports } from './exports.ts';

const COMMONJS_PARAMETERS = ['exports', 'require', 'module', '__filename', '__dirname'];

/** `root` is the archive's directory, or the script itself for inline code. */
export async function importScript(script: string, root: string): Promise<Exports> {
  const requireScript = createRequire(script);
  ignoreOuterPackageInRequire(requireScript, root);
  silenceFormatDetectionWarning();

  const manifest = nearestManifest(script);
  const declaredType = manifest && packageType(manifest);
  const ownType = manifest && isWithin(root, manifest) ? declaredType : undefined;
  if (isCommonJs(script, ownType)) return { default: requireScript(script) };

  const url = pathToFileURL(script).href;
  if (script !== root || !isMistakenForCommonJs(script, declaredType)) return import(url);
  // A data URL is always a module. It is the last resort because import.meta.url then names no file.
  const source = `${readSource(script)}\n//# sourceURL=${url}`;
  return import(`data:text/javascript;base64,${Buffer.from(source).toString('base64')}`);
}

function isCommonJs(script: string, type: unknown): boolean {
  const extension = extname(script);
  if (extension === '.cjs' || extension === '.mjs') return extension === '.cjs';
  if (type === 'commonjs' || type === 'module') return type === 'commonjs';
  try {
    compileFunction(readSource(script), COMMONJS_PARAMETERS);
    return true;
  } catch {
    // Module syntax, or a mistake that import() will report.
    return false;
  }
}

/** Node's own syntax detection gives up at a shebang that follows a byte order mark. */
function isMistakenForCommonJs(script: string, declaredType: unknown): boolean {
  return declaredType === 'commonjs' || readFileSync(script, 'utf8').startsWith('\uFEFF#!');
}

function ignoreOuterPackageInRequire({ extensions }: NodeJS.Require, root: string): void {
  type Compilable = NodeJS.Module & { _compile(source: string, filename: string): void };
  // Node also uses this loader for files with no extension.
  const loadAsUsual = extensions['.js'];
  extensions['.js'] = (module, filename) => {
    const isUngoverned = isWithin(root, filename) && !isWithin(root, nearestManifest(filename) ?? '');
    if (isUngoverned && !filename.endsWith('.mjs'))
      (module as Compilable)._compile(readSource(filename), filename);
    else loadAsUsual(module, filename);
  };
}

/** The warning asks for a "type" in a package.json that is often not the author's, and Fission needs none. */
function silenceFormatDetectionWarning(): void {
  const printers = process.listeners('warning');
  process.removeAllListeners('warning').on('warning', (warning: NodeJS.ErrnoException) => {
    if (warning.code !== 'MODULE_TYPELESS_PACKAGE_JSON') for (const print of printers) print(warning);
  });
}

function nearestManifest(path: string): string | undefined {
  const directory = dirname(path);
  if (directory === path) return undefined;
  const manifest = join(directory, 'package.json');
  return existsSync(manifest) ? manifest : nearestManifest(directory);
}

function packageType(manifest: string): unknown {
  try {
    return (JSON.parse(readSource(manifest)) as { type?: unknown }).type;
  } catch {
    return undefined;
  }
}

function isWithin(root: string, path: string): boolean {
  return path === root || path.startsWith(root + sep);
}

/** Without its byte order mark, after which a shebang would be a syntax error. */
function readSource(path: string): string {
  return readFileSync(path, 'utf8').replace(/^\uFEFF/, '');
}
