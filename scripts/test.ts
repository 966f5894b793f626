// Runs the tests on the embedded backend, then on real clusters side by side, if this machine can hold them.
// Arguments go to vitest.
import { runSuites } from './test-suites.ts';

/**
 * A cluster holds one server at a time, and waits for pods for about half of that. These take about equally
 * long, as do the files that are left, which get a cluster too. Files that load the same images share one.
 */
const shards = [
  [
    'chart',
    'chart-replicas',
    'chart-rights',
    'builds',
    'deploy-kills',
    'languages',
    'python-app',
    'nodejs-app',
    'pods',
    'warm-pods',
    'pod-memory',
    'full-quota',
    'job-replicas',
  ],
  [
    'api-server-faults',
    'adoption',
    'deploys',
    'executor',
    'outage',
    'replicas',
    'tenant-healing',
    'tenant-removal',
    'watch-faults',
    'workloads-contract',
    'uploads',
    'build-secrets',
    'chart-values',
  ],
];

await runSuites({ embedded: 'embedded', kubernetes: 'kubernetes', shards }, process.argv.slice(2));
