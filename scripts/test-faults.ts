// Runs the fault suite on the embedded backend, then on a real cluster, if this machine can hold one.
// `--short` cuts its counts and durations down. Other arguments go to vitest.
import { runSuites } from './test-suites.ts';

const args = process.argv.slice(2);
process.env.TENANTRY_FAULTS = args.includes('--short') ? 'short' : 'full';
await runSuites(
  { embedded: 'faults', kubernetes: 'kubernetes-faults', shards: [] },
  args.filter((arg) => arg !== '--short'),
);
