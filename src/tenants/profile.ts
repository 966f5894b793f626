import { namespaceMarks } from '../cluster/annotations.ts';
import { labels } from '../cluster/markers.ts';
import type { Namespace } from '../cluster/objects.ts';
import { isRecord } from '../lib/json.ts';
import { blankSettings, type Profile } from './tenant-settings.ts';

export const ownLabels: readonly string[] = [
  labels.managed,
  labels.console,
  labels.plan,
  'kubernetes.io/metadata.name',
];

/** Small, since every stored event of a tenant carries its profile. */
export const profileBounds = { displayName: 200, labels: 64, metadataBytes: 4096, metadataDepth: 8 } as const;

export function displayNameProblem(text: string): string | undefined {
  // An API server replaces half a surrogate pair, and PostgreSQL refuses text with a NUL.
  if (/[\0\p{Surrogate}]/u.test(text)) return 'The display name has a NUL or half of a surrogate pair.';
  const most = profileBounds.displayName;
  const isTooLong = text.length > 2 * most || [...text].length > most;
  return isTooLong ? `The display name has more than ${most} characters.` : undefined;
}

/** It never quotes the metadata, since a tenant can read its own warnings. */
export function metadataProblem(metadata: unknown): string | undefined {
  if (!isRecord(metadata)) return 'The metadata must be a JSON object.';
  const problem = valueProblem(metadata, 1);
  if (problem) return problem;
  const [bytes, most] = [Buffer.byteLength(JSON.stringify(metadata)), profileBounds.metadataBytes];
  return bytes > most ? `The metadata has ${bytes} bytes as JSON; the most is ${most}.` : undefined;
}

function valueProblem(value: unknown, depth: number): string | undefined {
  if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER)
    return 'The metadata has a number that is too large to keep exactly. Give it as a string.';
  if (typeof value !== 'object' || value === null) return undefined;
  if (depth > profileBounds.metadataDepth)
    return `The metadata is nested more than ${profileBounds.metadataDepth} levels deep.`;
  for (const item of Object.values(value)) {
    const problem = valueProblem(item, depth + 1);
    if (problem) return problem;
  }
  return undefined;
}

/** Anyone with kubectl can write its annotations, so they are checked. */
export function profileOf(namespace: Namespace): Profile & { warnings: string[] } {
  const displayName = namespaceMarks.read(namespace, 'displayName') || undefined;
  const metadata = namespaceMarks.read(namespace, 'metadata');
  const problems = {
    displayName: displayName && displayNameProblem(displayName),
    metadata: namespaceMarks.has(namespace, 'metadata') && metadataProblem(metadata),
  };
  const given = Object.entries(namespace.metadata.labels ?? {}).filter(([key]) => !ownLabels.includes(key));
  return {
    displayName: problems.displayName ? undefined : displayName,
    labels: given.length > 0 ? Object.fromEntries(given) : blankSettings.labels,
    metadata: problems.metadata ? undefined : metadata,
    warnings: (['displayName', 'metadata'] as const)
      .filter((name) => problems[name])
      .map((name) => `${namespaceMarks.fields[name].key} is ignored. ${problems[name]}`),
  };
}
