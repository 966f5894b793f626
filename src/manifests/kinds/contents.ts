import type { CompareKind } from '../tenant-comparison.ts';
import { compareConfigMaps, compareSecrets } from './configuration.ts';
import { compareDomains } from './domains.ts';
import { compareEnvironments } from './environments.ts';
import { compareFunctionsAndRoutes } from './routing.ts';
import { compareSchedules } from './schedules.ts';

/** All that a tenant can hold. Their order here has no bearing on that of the steps. */
export const contents: readonly CompareKind[] = [
  compareEnvironments,
  compareSecrets,
  compareConfigMaps,
  compareFunctionsAndRoutes,
  compareSchedules,
  compareDomains,
];
