/**
 * Runs TypeScript with no build. This folder is a bundle of its own, which the host imports only for an entrypoint
 * in TypeScript. For ES modules, Node imports it once more on another thread, and calls the hooks below.
 */
import {
  createRequire,
  type InitializeHook,
  type LoadHook,
  Module,
  type ResolveHook,
  register,
} from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { Compilable, Loader } from '../module-format.ts';
import { Project } from './project.ts';

const EXTENSIONS = ['.ts', '.mts', '.cts', '.tsx', '.jsx'];

let project: Project;

/** Teaches Node's loaders the function's TypeScript. Returns the format of `script`. */
export function enableTypeScript(script: string, root: string): 'commonjs' | 'module' {
  project = new Project(script, root);

  const loader = Module as unknown as Loader;
  const resolveAsUsual = loader._resolveFilename;
  loader._resolveFilename = (request, parent, ...rest) =>
    resolveAsUsual.call(loader, project.resolve(request, parent?.filename ?? '') ?? request, parent, ...rest);
  for (const extension of EXTENSIONS) {
    createRequire(script).extensions[extension] = (module, filename) =>
      (module as Compilable)._compile(project.compile(filename, 'commonjs'), filename);
  }

  if (project.isCommonJs(script)) return 'commonjs';
  register(import.meta.url, { data: [script, root] });
  return 'module';
}

export const initialize: InitializeHook<[string, string]> = ([script, root]) => {
  project = new Project(script, root);
};

export const resolve: ResolveHook = async (specifier, context, next) => {
  const importer = context.parentURL?.startsWith('file:') ? fileURLToPath(context.parentURL) : '';
  const path = project.resolve(specifier, importer);
  const resolved = await next(path ? pathToFileURL(path).href : specifier, context);
  // TypeScript lets JSON be imported with no attribute.
  return path?.endsWith('.json') ? { ...resolved, importAttributes: { type: 'json' } } : resolved;
};

export const load: LoadHook = (url, context, next) => {
  const path = url.startsWith('file:') ? fileURLToPath(url) : '';
  if (!EXTENSIONS.some((extension) => path.endsWith(extension))) return next(url, context);
  const format = project.formatOnImport(path);
  return { format, source: project.compile(path, format), shortCircuit: true };
};
