// The order of the folders in `src/`. `npm run generate` turns it into rules for the linter.

/** A folder may import those on later lines, and none on its own line or an earlier one. */
export const layers = [
  ['cli'],
  ['fission-check'],
  ['server'],
  ['settings'],
  ['metrics'],
  ['api'],
  ['transfer', 'manifests'],
  ['webhooks'],
  ['triggers'],
  ['functions'],
  ['telemetry'],
  ['router', 'timer'],
  ['jobs'],
  ['calls'],
  ['executor', 'builder'],
  ['code'],
  ['tenants'],
  ['workloads'],
  ['fetcher'],
  ['history'],
  ['storage'],
  ['cluster'],
  ['lib'],
  ['web'],
  ['runtimes', 'client'],
];

const anywhereIn = (folder: string): string => `**/${folder}/**`;

/** What the APIs know of stored objects comes through views. */
const storedForms = {
  group: ['cache', 'caches', 'cached-cluster', 'annotation*', 'fission', 'markers', 'packages'].map(
    (file) => `**/cluster/${file}.ts`,
  ),
  message: 'Read a view, and add the field to it if need be.',
};

function restrictionsOf(folder: string, depth: number): object[] {
  const forbidden = layers
    .slice(0, depth + 1)
    .flat()
    .filter((other) => other !== folder);
  const upward = {
    group: forbidden.map(anywhereIn),
    message: 'Imports point down the list in scripts/layers.ts.',
  };
  return folder === 'api' ? [upward, storedForms] : [upward];
}

export function layerRules(): object {
  const overrides = layers.flatMap((folders, depth) =>
    folders.map((folder) => {
      const noRestrictedImports = { level: 'error', options: { patterns: restrictionsOf(folder, depth) } };
      return {
        includes: [`src/${folder}/**`, '!**/*.test.ts'],
        linter: { rules: { style: { noRestrictedImports } } },
      };
    }),
  );
  return { overrides };
}
