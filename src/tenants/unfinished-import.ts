import { namespaceMarks } from '../cluster/annotations.ts';
import type { Namespace } from '../cluster/objects.ts';

/** Whether an import has begun and not ended, with the tenant suspended ever since. */
export function hasUnfinishedImport(namespace: Namespace): boolean {
  return (
    namespaceMarks.read(namespace, 'importing') === true &&
    namespaceMarks.read(namespace, 'suspended') === true
  );
}
