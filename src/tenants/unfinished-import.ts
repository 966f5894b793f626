import { annotationOf } from '../cluster/markers.ts';
import type { Namespace } from '../cluster/objects.ts';

/** Whether an import has begun and not ended, with the tenant suspended ever since. */
export function hasUnfinishedImport(namespace: Namespace): boolean {
  return annotationOf(namespace, 'importing') === 'true' && annotationOf(namespace, 'suspended') === 'true';
}
