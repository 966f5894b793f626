/**
 * Node takes a script's format from the nearest package.json, even one that merely lies above the function's
 * code, such as that of a project in which the server was started. Here only the archive's own counts;
 * without one, the syntax decides. Nothing is written to disk, and no code runs until the format is known.
 */
import { readFileSync } from 'node:fs';
import { createRequire, Module } from 'node:module';
import { pathToFileURL } from 'node:url';
import { isTypeScript } from './entrypoint.ts';
import type { Exports } from './exports.ts';
import {
  type Compilable,
  isCommonJs,
  isWithin,
  type Loader,
  nearestManifest,
  packageTypeOf,
  readSource,
} from './module-format.ts';

/**
 * `root` is the archive's directory, or the script itself for inline code. With `asProgram`, the script takes
 * itself for the one that `node` was given, so that what is behind `require.main === module` runs.
 */
export async function importScript(script: string, root: string, asProgram: boolean): Promise<Exports> {
  ignoreOuterPackageInRequire(createRequire(script), root);
  silenceFormatDetectionWarning();
  if (asProgram) process.argv[1] = script;

  const isRequired = isTypeScript(script)
    ? (await importTypeScriptSupport()).enableTypeScript(script, root) === 'commonjs'
    : isCommonJs(script, packageTypeOf(script, root), () => readSource(script));
  if (isRequired) return { default: (Module as unknown as Loader)._load(script, null, asProgram) };

  const url = pathToFileURL(script).href;
  // Only this sets `import.meta.main`. It returns no exports, but the import below joins it.
  if (asProgram && 'main' in import.meta && readSource(script).includes('import.meta.main'))
    Module.runMain(script);
  if (script !== root || !isMistakenForCommonJs(script)) return import(url);
  // A data URL is always a module. It is the last resort because import.meta.url then names no file.
  const source = `${readSource(script)}\n//# sourceURL=${url}`;
  return import(`data:text/javascript;base64,${Buffer.from(source).toString('base64')}`);
}

/** A bundle of its own, so that only functions in TypeScript pay for loading it. */
function importTypeScriptSupport(): Promise<typeof import('./typescript/index.ts')> {
  return import(new URL('typescript.mjs', import.meta.url).href);
}

/** Node's own syntax detection gives up at a shebang that follows a byte order mark. */
function isMistakenForCommonJs(script: string): boolean {
  return packageTypeOf(script, '') === 'commonjs' || readFileSync(script, 'utf8').startsWith('\uFEFF#!');
}

function ignoreOuterPackageInRequire({ extensions }: NodeJS.Require, root: string): void {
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
