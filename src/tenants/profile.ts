import { namespaceMarks } from '../cluster/annotations.ts';
import { labels } from '../cluster/markers.ts';
import type { Namespace } from '../cluster/objects.ts';
import { blankSettings, type Profile } from './tenant-settings.ts';

export const ownLabels: readonly string[] = [labels.managed, labels.console, 'kubernetes.io/metadata.name'];

export function profileOf(namespace: Namespace): Profile {
  const given = Object.entries(namespace.metadata.labels ?? {}).filter(([key]) => !ownLabels.includes(key));
  return {
    displayName: namespaceMarks.read(namespace, 'displayName'),
    labels: given.length > 0 ? Object.fromEntries(given) : blankSettings.labels,
    metadata: namespaceMarks.read(namespace, 'metadata'),
  };
}
