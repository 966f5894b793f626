// Runs the tests on the embedded backend and on two real clusters side by side, if this machine can hold them.
// Arguments go to vitest.
import { runSuites } from './test-suites.ts';

/**
 * A cluster holds one server at a time. These files take about as long as all the others, and include every
 * one that loads a large image.
 */
const firstCluster = [
  'adoption',
  'builds',
  'chart',
  'chart-replicas',
  'chart-rights',
  'languages',
  'late-writes',
  'outage',
  'pods',
  'replicas',
];

await runSuites(
  { embedded: 'embedded', kubernetes: 'kubernetes', shards: [firstCluster] },
  process.argv.slice(2),
);
