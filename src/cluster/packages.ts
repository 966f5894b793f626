// What a Package's fields add up to. It may come from our API, Fission's CLI or hand-written YAML.
import type { MergePatch } from '../lib/merge-patch.ts';
import type { Archive, Package } from './fission.ts';

export const buildStatuses = ['none', 'pending', 'running', 'succeeded', 'failed'] as const;
export type BuildStatus = (typeof buildStatuses)[number];

/** Holds for a cached archive too, whose literal has given way to its checksum. */
export function hasContent(archive: Archive | undefined): boolean {
  return Boolean(archive?.url || archive?.literal || archive?.checksum?.sum);
}

/** The merge patch that puts this archive in place of one of either form. */
export function archivePatch(archive: Archive): MergePatch<Archive> {
  return { url: null, literal: null, ...archive };
}

export function isRunnable(pkg: Package | undefined): boolean {
  return hasContent(pkg?.spec.deployment);
}

/** The stored status, unless it is missing or the package's archives contradict it. */
export function buildStatusOf(pkg: Package): BuildStatus {
  const stored = buildStatuses.find((status) => status === pkg.status?.buildstatus);
  const hasSource = hasContent(pkg.spec.source);
  if (stored === 'failed') return stored;
  if (stored === 'pending' || stored === 'running') {
    if (hasSource) return stored;
  } else if (stored && isRunnable(pkg)) {
    return stored;
  }
  if (isRunnable(pkg)) return 'none';
  return hasSource ? 'pending' : 'failed';
}

export function isBuilding(pkg: Package): boolean {
  return ['pending', 'running'].includes(buildStatusOf(pkg));
}

/** Whether its first build has yet to end. */
export const isUnbuilt = (pkg: Package | undefined): boolean =>
  pkg !== undefined && isBuilding(pkg) && !isRunnable(pkg);
