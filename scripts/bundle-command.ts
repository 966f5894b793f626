import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, type Metafile, type Plugin } from 'esbuild';
import { forNode } from './bundle.ts';

/** Native, or large and loaded only on demand. */
const leftInNodeModules = [
  'libsql',
  'bufferutil',
  'utf-8-validate',
  '@aws-sdk/client-s3',
  '@graphql-yoga/render-graphiql',
  'pg',
  'pino-pretty',
  'prom-client',
];

/** graphql-jit names graphql's CommonJS files, which would bring in a second copy with classes of its own. */
const oneGraphql: Plugin = {
  name: 'one graphql',
  setup: ({ onResolve, resolve }) =>
    onResolve({ filter: /^graphql\/.*\.js$/ }, ({ path, kind, resolveDir }) =>
      resolve(path.replace(/js$/, 'mjs'), { kind, resolveDir }),
    ),
};

/** Commander loads it at every start, only for subcommands that are programs of their own, and we have none. */
const commanderWithoutChildProcess: Plugin = {
  name: 'commander without child_process',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^node:child_process$/ }, ({ path, importer }) =>
      /node_modules.commander/.test(importer) ? { path, namespace: 'unused' } : undefined,
    );
    onLoad({ filter: /./, namespace: 'unused' }, () => ({ contents: '' }));
  },
};

/**
 * Bundles the `tenantry` command, which halves the server's start: most of that is finding and linking modules.
 * The package's exports stay as separate modules, which share dependencies with the program that imports them.
 */
export async function bundleCommand(): Promise<void> {
  const { metafile } = await build({
    ...forNode,
    entryPoints: ['src/main.ts'],
    // As deep as `lib/package-root.ts`, which finds files from where it lies.
    outdir: 'dist/command',
    splitting: true,
    inject: ['src/cli/common-modules.ts'],
    mainFields: ['module', 'main'],
    external: leftInNodeModules,
    plugins: [oneGraphql, commanderWithoutChildProcess],
    metafile: true,
  });
  writeFileSync('dist/command/licenses.md', licensesOf(metafile));
  writeFileSync('dist/main.js', "#!/usr/bin/env node\nimport './command/main.js';\n");
}

function licensesOf({ outputs }: Metafile): string {
  const sources = Object.values(outputs).flatMap(({ inputs }) => Object.keys(inputs));
  const folders = new Set(sources.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const sections = [...folders].sort().map((folder) => {
    const read = (file: string): string => readFileSync(join(folder, file), 'utf8');
    const { name, version, license } = JSON.parse(read('package.json')) as Record<string, string>;
    const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    return [`## ${name} ${version} (${license})`, ...texts.map(read)].join('\n\n');
  });
  return ['# Bundled packages', ...sections].join('\n\n');
}
