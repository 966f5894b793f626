import type { Cache } from '../cluster/cache.ts';
import type { Package } from '../cluster/fission.ts';
import { buildStatusOf, isBuilding } from '../cluster/packages.ts';
import type { Basics } from '../lib/index.ts';
import type { Meter } from './meter.ts';

const outcomes = ['succeeded', 'failed'] as const;

/** Builds, as their packages' statuses show them. */
export function measureBuilds(meter: Meter, { clock }: Basics, packages: Cache<Package>): void {
  meter.readGauge('tenantry_builds', 'Builds that wait or run.', ['status'], () => {
    const statuses = packages.all().map(buildStatusOf);
    return ['pending', 'running'].map((status) => [
      { status },
      statuses.filter((each) => each === status).length,
    ]);
  });
  const finished = meter.counter('tenantry_builds_finished_total', 'Builds that have ended.', ['outcome']);
  const durations = meter.histogram(
    'tenantry_build_duration_seconds',
    'How long builds ran, without their wait for a slot.',
    ['outcome'],
  );
  for (const outcome of outcomes) finished.inc({ outcome }, 0);

  /** By package UID. */
  const runningSince = new Map<string, number>();
  packages.onChange(({ object: { metadata }, current, previous }) => {
    const status = current && buildStatusOf(current);
    const since = runningSince.get(metadata.uid);
    if (status === 'running') runningSince.set(metadata.uid, since ?? clock.now());
    else runningSince.delete(metadata.uid);

    const outcome = outcomes.find((each) => each === status);
    if (!outcome || !previous || !isBuilding(previous)) return;
    finished.inc({ outcome });
    if (since !== undefined) durations.observe({ outcome }, (clock.now() - since) / 1000);
  });
}
