import type { CompareKind } from '../tenant-comparison.ts';
import { compareConfigMaps, compareSecrets } from './configuration.ts';
import { compareDomains } from './domains.ts';

/** All that a tenant can hold. Their order here has no bearing on that of the steps. */
export const contents: readonly CompareKind[] = [compareSecrets, compareConfigMaps, compareDomains];
