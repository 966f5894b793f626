// Runs the tests on the embedded backend, then on two real clusters side by side, if this machine can hold them.
// Arguments go to vitest.
import { readdirSync } from 'node:fs';
import { runSuites } from './test-suites.ts';

/** The same code serves these on both backends, so a cluster's time goes to them only if a filter names them. */
const onlyWhenAskedFor = ['router.test.ts', 'tokens.test.ts', 'tracing.test.ts', 'transfer.test.ts'];

/** Each cluster holds one server at a time, and mostly waits for pods. These two take about equally long. */
function kubernetesHalves(): string[][] {
  const both = readdirSync('test/both')
    .filter((name) => !onlyWhenAskedFor.includes(name))
    .map((name) => `test/both/${name}`);
  const moved = 'test/both/builds.test.ts';
  return [
    ['test/kubernetes/', moved],
    [...both.filter((file) => file !== moved), 'test/faults/kubernetes/'],
  ];
}

await runSuites(
  { embedded: 'embedded', kubernetes: 'kubernetes', shards: kubernetesHalves() },
  process.argv.slice(2),
);
