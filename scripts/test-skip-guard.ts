// A vitest reporter. With TENANTRY_TEST_NO_SKIP=1, as in CI, a test that was skipped in any way fails the run.
import type { Reporter, TestModule } from 'vitest/node';

export default class SkipGuard implements Reporter {
  onTestRunEnd(modules: readonly TestModule[]): void {
    if (process.env.TENANTRY_TEST_NO_SKIP !== '1') return;
    // In a file that failed, a skip is only a consequence.
    for (const module of modules.filter((each) => each.ok())) {
      for (const test of module.children.allTests('skipped')) {
        console.error(
          `TENANTRY_TEST_NO_SKIP=1 forbids skipping ${module.relativeModuleId} > ${test.fullName}`,
        );
        process.exitCode = 1;
      }
    }
  }
}
