import { cpSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';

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

/** iconv-lite's tables of Chinese, Japanese and Korean. Every host would parse them as it starts, and few need one. */
const tablesApart: Plugin = {
  name: 'tables apart',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^\.\/tables\/.*\.json$/ }, ({ path, resolveDir }) => {
      cpSync(join(resolveDir, path), join('dist/runtimes/nodejs', path));
      return { path, external: true };
    }),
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
    plugins: [tablesApart],
    // This drops comments too, and a file of plain ASCII is read faster.
    minifyWhitespace: true,
    // Node.js prints the whole line of a fatal error.
    lineLimit: 200,
    outdir: 'dist',
    outExtension: { '.js': '.mjs' },
  });
  // A thread cannot start from TypeScript. What it uses stays in node_modules, beside its WebAssembly or addon.
  await build({
    ...forNode,
    entryPoints: ['src/history/engines/sqlite-thread.ts'],
    // Each thread would otherwise set up the loader of ES modules anew.
    format: 'cjs',
    banner: {},
    outfile: 'dist/history/sqlite-thread.cjs',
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
