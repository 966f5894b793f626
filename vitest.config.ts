import { defineConfig } from 'vitest/config';
import { SlowFirst } from './scripts/test-order.ts';

const shared = {
  // One copy of graphql for our code and for Yoga; with two, deliberate errors get masked.
  resolve: { alias: [{ find: /^graphql$/, replacement: 'graphql/index.js' }] },
};
const patience = {
  globalSetup: 'test/support/global-setup.ts',
  // The server has no module-level state, and importing it anew for each file takes a fifth of a run.
  isolate: false,
  execArgv: [
    // Inlining is most of what the optimising compiler costs, and no test runs long enough to repay it.
    '--no-turbo-inlining',
    // No core is free to help with garbage, and memory is cheaper than collecting it or compiling code again.
    '--single-threaded-gc',
    '--min-semi-space-size=32',
    '--max-semi-space-size=64',
    '--initial-old-space-size=512',
    '--no-flush-bytecode',
  ],
  // Several runs of vitest compile the same files.
  experimental: { fsModuleCache: true },
  unstubEnvs: true,
  testTimeout: 120_000,
  hookTimeout: 120_000,
  expect: { poll: { timeout: 30_000, interval: 40 } },
};
const onCluster = {
  provide: { backend: 'kubernetes' },
  globalSetup: [patience.globalSetup, 'test/support/images.ts'],
  // A server sees every tenant of its cluster, so only one may run at a time.
  fileParallelism: false,
  // Most waits here are for a pod, which each poll would only keep from the processor.
  expect: { poll: { ...patience.expect.poll, interval: 100 } },
};
const faults = 'test/faults/*.test.ts';
const clusterFaults = 'test/faults/kubernetes/*.test.ts';
const shortFaults = { TENANTRY_FAULTS: 'short' };
/** A smoke test for another version of Node.js: its module loading, HTTP, threads, addons and child processes. */
const dependingOnNode = [
  'src/runtimes/nodejs/{styles/app,typescript/typescript,traces}.test.ts',
  'test/both/{cluster-contract,router}.test.ts',
  'test/embedded/{connections,hosts/nodejs,lint,main-job,peak-memory}.test.ts',
];

export default defineConfig({
  test: {
    reporters: ['default', './scripts/failure-recap.ts', './scripts/test-skip-guard.ts'],
    sequence: { sequencer: SlowFirst },
    projects: [
      {
        ...shared,
        test: {
          ...patience,
          name: 'embedded',
          include: ['src/**/*.test.ts', 'test/both/**/*.test.ts', 'test/embedded/**/*.test.ts', faults],
          env: shortFaults,
          provide: { backend: 'embedded' },
          // More than CI has cores, since a test often waits for a timer or a process.
          maxWorkers: 4,
        },
      },
      {
        ...shared,
        test: {
          ...patience,
          name: 'kubernetes',
          ...onCluster,
          include: ['test/both/**/*.test.ts', 'test/kubernetes/**/*.test.ts', clusterFaults],
          env: shortFaults,
        },
      },
      {
        ...shared,
        test: {
          ...patience,
          name: 'node',
          include: dependingOnNode,
          provide: { backend: 'embedded' },
          maxWorkers: 1,
        },
      },
      {
        ...shared,
        test: {
          ...patience,
          name: 'faults',
          include: [faults],
          provide: { backend: 'embedded' },
          testTimeout: 900_000,
          maxWorkers: 2,
        },
      },
      {
        ...shared,
        test: {
          ...patience,
          name: 'kubernetes-faults',
          ...onCluster,
          include: [clusterFaults],
          testTimeout: 300_000,
        },
      },
      {
        ...shared,
        test: {
          ...patience,
          name: 'package',
          include: ['test/package/**/*.test.ts'],
          provide: { backend: 'embedded' },
          // Its first step installs from a registry, twice, at a low priority.
          hookTimeout: 1_200_000,
        },
      },
    ],
  },
});
