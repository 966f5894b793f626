import { packageMarks } from '../cluster/annotations.ts';
import type { CachedCluster } from '../cluster/cached-cluster.ts';
import type { Archive, Package } from '../cluster/fission.ts';
import { kinds } from '../cluster/kinds.ts';
import { archivePatch, type BuildStatus } from '../cluster/packages.ts';
import type { Clock } from '../lib/clock.ts';

export interface StatusChange {
  readonly status: BuildStatus;
  readonly log?: string;
  readonly deployment?: Archive;
  /** How often this build has been started. Kept only while it runs. */
  readonly attempts?: number;
}

/** Writes a build's state, provided that the package is still at this version: else it fails with `Conflict`. */
export async function writeStatus(
  { cluster, clock }: { readonly cluster: CachedCluster; readonly clock: Clock },
  { metadata }: Package,
  { status: buildstatus, log, deployment, attempts }: StatusChange,
): Promise<Package> {
  const status = {
    buildstatus,
    buildlog: log ?? null,
    lastUpdateTimestamp: new Date(clock.now()).toISOString(),
  };
  const written = await cluster.patch(kinds.package, metadata, {
    metadata: {
      resourceVersion: metadata.resourceVersion,
      annotations: packageMarks.write({ buildAttempts: attempts ?? null }),
    },
    ...(deployment && { spec: { deployment: archivePatch(deployment) } }),
    status,
  });
  if (written.status?.buildstatus === buildstatus) return written;
  // The CRDs of Fission's later versions take a status only through its subresource.
  return cluster.patch(kinds.package, metadata, { status }, { subresource: 'status' });
}
