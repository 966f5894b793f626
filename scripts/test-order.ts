import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** `languages` leads because it fills Go's build cache, which `hosts/go` would otherwise have to do too. */
const slowest = [
  'languages',
  'history/contract',
  'disk',
  'unruly-functions',
  'dashboard/code',
  'dashboard/resources',
  'dashboard/tenants',
  'dashboard/activity',
  'dashboard/admin',
  'dashboard/session',
  'dashboard/code-safety',
  'crash',
  'apply',
  'history-kills',
  'job-kills',
  'postgresql',
  'silent-clients',
  'archive-stores',
  'builds',
  'configuration',
  'start-and-stop',
  'released',
  'nodejs-builds',
  'style-conformance',
  'python-build',
  'example-apps',
  'webhook-kills',
  'slot-kills',
  'deploys',
];

/** These leave scores of namespaces. A cluster that ends after them need not delete those, nor list them again. */
const lastOnCluster = /\/(apply|watch-faults)\.test\.ts$/;

/** Starts the slowest files first, so that the workers end together. A fresh clone has no timings to go by. */
export class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const slow = slowest.flatMap((name) =>
      files.filter(({ moduleId }) => moduleId.endsWith(`/${name}.test.ts`)),
    );
    const sorted = [...new Set([...slow, ...(await super.sort(files))])];
    const isLast = ({ project, moduleId }: TestSpecification): boolean =>
      project.name === 'kubernetes' && lastOnCluster.test(moduleId);
    return [...sorted.filter((file) => !isLast(file)), ...sorted.filter(isLast)];
  }
}
