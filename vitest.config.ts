import { defineConfig } from 'vitest/config';

const shared = {
  // One copy of graphql for our code and for Yoga; with two, deliberate errors get masked.
  resolve: { alias: [{ find: /^graphql$/, replacement: 'graphql/index.js' }] },
};
const patience = {
  globalSetup: 'test/support/global-setup.ts',
  testTimeout: 120_000,
  hookTimeout: 120_000,
  expect: { poll: { timeout: 30_000, interval: 20 } },
};

export default defineConfig({
  test: {
    projects: [
      {
        ...shared,
        test: {
          ...patience,
          name: 'embedded',
          include: ['src/**/*.test.ts', 'test/both/**/*.test.ts', 'test/embedded/**/*.test.ts'],
          provide: { backend: 'embedded' },
          maxWorkers: 2,
        },
      },
      {
        ...shared,
        test: {
          ...patience,
          name: 'kubernetes',
          include: ['test/both/**/*.test.ts', 'test/kubernetes/**/*.test.ts'],
          provide: { backend: 'kubernetes' },
          globalSetup: [patience.globalSetup, 'test/support/images.ts'],
          // A server sees every tenant of its cluster, so only one may run at a time.
          fileParallelism: false,
        },
      },
    ],
  },
});
