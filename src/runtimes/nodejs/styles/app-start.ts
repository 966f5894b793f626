/** What `npm start` would do for an app, beyond running its file. */
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { findScript, isFile, isTypeScript, readManifest, scriptsNamedIn } from '../entrypoint.ts';
import { importScript } from '../import-script.ts';
import { LoadError } from '../load-failure.ts';
import { startOf } from '../start-script.ts';

/** The host does their work. */
const TYPESCRIPT_LOADER = /^(tsx|ts-node|tsconfig-paths|esbuild-register|@swc-node)(\/|$)/;

/** Returns the script to run, once the modules that the `start` script preloads for it have been loaded. */
export async function prepareApp(root: string, file: string): Promise<string> {
  const manifest = readManifest(root);
  const { preloads = [], fastifyArguments, variables = {} } = startOf(manifest);
  if (fastifyArguments && !file) {
    const program = join(root, 'node_modules/fastify-cli/cli.js');
    if (!isFile(program))
      throw new LoadError('The start script runs fastify, so fastify-cli must be among the "dependencies".');
    setUnlessGiven(variables);
    process.argv.splice(1, Infinity, program, ...fastifyArguments);
    return program;
  }

  const script = findScript(root, file, 'app');
  if (!scriptsNamedIn(manifest).start.some((name) => join(root, name) === script)) return script;
  setUnlessGiven(variables);
  for (const name of preloads) {
    if (isTypeScript(script) && TYPESCRIPT_LOADER.test(name)) continue;
    const path = resolveIn(root, name);
    if (path) await importScript(path, root, false);
    // Development dependencies are gone by now.
    else console.error(`The start script preloads ${name}, which was not found, so the app runs without it.`);
  }
  return script;
}

/** The function's own variables win, and so do the host's `PORT` and `NODE_ENV`. */
function setUnlessGiven(variables: Record<string, string>): void {
  for (const [name, value] of Object.entries(variables)) process.env[name] ??= value;
}

function resolveIn(root: string, name: string): string | undefined {
  try {
    return createRequire(join(root, 'package.json')).resolve(name);
  } catch {
    return undefined;
  }
}
