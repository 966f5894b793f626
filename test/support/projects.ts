// Deploying a folder as its owner would, with its dependencies from the machine's registries.
import type { Cli } from './cli.ts';
import type { Needs } from './needs.ts';

export const needsNpmRegistry: Needs = {
  'an npm registry': ['npm', 'view', 'hono@4.9.0', 'name', '--fetch-retries=0'],
};

export const needsPythonRegistry: Needs = {
  'Python with pip and a registry': ['python3', '-m', 'pip', 'index', 'versions', 'uvicorn', '--retries=0'],
};

/** A build takes long on a busy machine. */
export const buildTimeoutMs = 300_000;

/** Resolves to the function's URL, and to what the command said. */
export async function deployFolder(cli: Cli, folder: string, ...flags: string[]) {
  const { code, stdout, stderr } = await cli.run('fn', 'deploy', folder, '--public', ...flags);
  if (code !== 0) throw new Error(stderr);
  return { url: stdout.trim().replace(/\/$/, ''), said: stderr };
}
