// Runs the full form of the fault suite on the embedded backend, then on a real cluster, if this machine can
// hold one. Arguments go to vitest.
import { runSuites } from './test-suites.ts';

await runSuites({ embedded: 'faults', kubernetes: 'kubernetes-faults', shards: [] }, process.argv.slice(2));
