import { cpSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { type BuildOptions, build } from 'esbuild';

export const forNode = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'esm',
  // Bundled CommonJS dependencies still require Node's built-in modules.
  banner: {
    js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
  },
  logLevel: 'warning',
} satisfies BuildOptions;

/** Programs that run outside the server, as files that need no node_modules. */
const programs: Record<string, string> = {
  'runtimes/go/host': 'src/runtimes/go/host.ts',
  'runtimes/nodejs/build': 'src/runtimes/nodejs/build/main.ts',
  'runtimes/nodejs/host': 'src/runtimes/nodejs/host.ts',
  'runtimes/nodejs/typescript': 'src/runtimes/nodejs/typescript/index.ts',
};

/** npm gives Express and three of its dependencies a copy each, and every copy builds its tables when a host starts. */
const oneMimeTypes = {
  'mime-types': createRequire(createRequire(import.meta.url).resolve('express')).resolve('mime-types'),
};

export async function bundlePrograms(): Promise<void> {
  // Hosts in other languages, and the build scripts, are used as they are.
  for (const language of readdirSync('src/runtimes')) {
    const filter = (path: string): boolean => !/\.ts$|__pycache__|nodejs\/(styles|typescript)$/.test(path);
    cpSync(`src/runtimes/${language}`, `dist/runtimes/${language}`, { recursive: true, filter });
  }
  await build({
    ...forNode,
    entryPoints: programs,
    alias: oneMimeTypes,
    outdir: 'dist',
    outExtension: { '.js': '.mjs' },
  });
  // A thread cannot start from TypeScript. What it uses stays in node_modules, beside its WebAssembly or addon.
  await build({
    ...forNode,
    entryPoints: ['src/history/engines/sqlite-thread.ts'],
    outfile: 'dist/history/sqlite-thread.mjs',
    packages: 'external',
  });
  await build({
    ...forNode,
    entryPoints: ['src/code/parsers/main.ts', 'src/code/parsers/worker.ts'],
    outdir: 'dist/parsers',
    outExtension: { '.js': '.mjs' },
    splitting: true,
    packages: 'external',
  });
}
