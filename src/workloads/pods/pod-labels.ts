// Fission's labels on pods and their controllers. Its CLI finds pods by them.
import type { Environment, FissionFunction } from '../../cluster/fission.ts';
import { fissionApi } from '../../cluster/kinds.ts';
import { madeByUs } from '../../cluster/markers.ts';
import { deriveName } from '../../cluster/names.ts';
import type { ClusterObject, OwnerReference, StringMap } from '../../cluster/objects.ts';
import { settingsOf } from '../function-settings.ts';

export function environmentLabels({ metadata }: Environment): StringMap {
  return {
    environmentName: deriveName(metadata.name),
    environmentNamespace: metadata.namespace,
    environmentUid: metadata.uid,
  };
}

export function functionLabels({ metadata }: FissionFunction): StringMap {
  return {
    functionName: deriveName(metadata.name),
    functionNamespace: metadata.namespace,
    functionUid: metadata.uid,
  };
}

// Selectors cannot be changed, so they hold nothing that a user can edit. Setting `managed` to false
// takes a pod out of its ReplicaSet, which then replaces it.
export function poolSelector({ metadata }: Environment): StringMap {
  return { ...madeByUs, executorType: 'poolmgr', environmentUid: metadata.uid, managed: 'true' };
}

export function serviceSelector(fn: FissionFunction): StringMap {
  return {
    ...madeByUs,
    executorType: settingsOf(fn).executor,
    functionUid: fn.metadata.uid,
    managed: 'true',
  };
}

export function labelOf(
  { metadata }: ClusterObject,
  key: 'executorType' | 'environmentUid' | 'functionUid' | 'managed',
): string | undefined {
  return metadata.labels?.[key];
}

export function ownedBy(
  kind: 'Environment' | 'Function' | 'Package',
  { metadata }: ClusterObject,
): OwnerReference[] {
  return [{ apiVersion: fissionApi, kind, name: metadata.name, uid: metadata.uid }];
}

/** A user's labels or annotations, for their pods: without bookkeeping, and without any that give privilege. */
export function inherited(marks: StringMap | undefined): StringMap {
  const reserved =
    /^(tenantry\.io|kubectl\.kubernetes\.io|[^/]*\.security\.(alpha|beta)\.kubernetes\.io)\/|^(svcHost|functionUid)$/;
  return Object.fromEntries(Object.entries(marks ?? {}).filter(([key]) => !reserved.test(key)));
}
