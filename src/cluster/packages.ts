// What a Package's fields add up to. It may come from our API, Fission's CLI or hand-written YAML.

import type { MergePatch } from '../lib/merge-patch.ts';
import { quote } from '../lib/refusal.ts';
import type { Archive, Package } from './fission.ts';
import { kinds } from './kinds.ts';
import { unsupportedFields } from './unsupported-fields.ts';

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

/** Why we must neither build it nor write its status, if it has a field or a status that we do not know. */
export function whyLeftAlone(pkg: Package): string | undefined {
  const status = pkg.status?.buildstatus;
  const unknown = unsupportedFields(kinds.package, pkg);
  if (status && !storedStatusOf(pkg)) unknown.push(`the build status ${quote(status)}`);
  return unknown.length > 0 ? `Tenantry does not support ${unknown.join(', ')}` : undefined;
}

/** Whether it has a deployment, and we know all that describes it. */
export function isRunnable(pkg: Package | undefined): boolean {
  if (!pkg || !hasContent(pkg.spec.deployment)) return false;
  return !unsupportedFields(kinds.package, pkg).some((field) => field.startsWith('spec.deployment.'));
}

const storedStatusOf = (pkg: Package): BuildStatus | undefined =>
  buildStatuses.find((status) => status === pkg.status?.buildstatus);

/** The stored status, unless it is missing or the package's archives contradict it. */
export function buildStatusOf(pkg: Package): BuildStatus {
  const stored = storedStatusOf(pkg);
  if (whyLeftAlone(pkg)) return stored ?? 'none';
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

/** Whether we are building it, or are going to. */
export function isBuilding(pkg: Package): boolean {
  return ['pending', 'running'].includes(buildStatusOf(pkg)) && !whyLeftAlone(pkg);
}

/** Whether its first build has yet to end. */
export const isUnbuilt = (pkg: Package | undefined): boolean =>
  pkg !== undefined && isBuilding(pkg) && !isRunnable(pkg);
