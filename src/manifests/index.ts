// Compares a manifest with what the server has, and answers with the mutations that would make them match.
// The command line sends those, so rights, quotas, the audit log and webhooks are as for any other change.
//
// Nothing here writes. Each kind of thing has a file in `kinds/`, which calls its service's own checks and
// describes its steps. `item.ts` adds the marks and guards, and `order.ts` puts a tenant's steps in order.

import { differenceOf } from './difference.ts';
import { Reach } from './reach.ts';
import type { ManifestDeps, Options } from './request.ts';
import type { Difference } from './steps.ts';

export interface Manifests {
  readonly reach: Reach;
  difference(manifest: unknown, options: Options): Promise<Difference>;
}

export function createManifests(deps: ManifestDeps): Manifests {
  return {
    reach: new Reach(deps.caches),
    difference: (manifest, options) => differenceOf(deps, manifest, options),
  };
}
