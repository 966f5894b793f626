import { build } from 'esbuild';

/** Programs that run outside the server, each as one file that needs no node_modules. */
const programs: Record<string, string> = {
  'runtimes/nodejs/host': 'src/runtimes/nodejs/host.ts',
};

export async function bundlePrograms(): Promise<void> {
  await build({
    entryPoints: programs,
    outdir: 'dist',
    outExtension: { '.js': '.mjs' },
    bundle: true,
    platform: 'node',
    target: 'node20',
    format: 'esm',
    // Bundled CommonJS dependencies still require Node's built-in modules.
    banner: {
      js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
    },
    logLevel: 'warning',
  });
}
