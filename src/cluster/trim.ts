import { sha256 } from '../lib/hash.ts';
import type { Archive, Package } from './fission.ts';
import type { ClusterObject, ObjectMeta } from './objects.ts';

/** Enough to say why a build failed. */
const logEndKept = 1500;
const lastApplied = 'kubectl.kubernetes.io/last-applied-configuration';

/** Drops the bookkeeping of the API server and kubectl, which is often larger than the object. */
export function withoutBulk<T extends ClusterObject>(object: T): T {
  const whole: ObjectMeta & { managedFields?: unknown } = object.metadata;
  if (!whole.managedFields && !whole.annotations?.[lastApplied]) return object;
  const { managedFields: _fields, ...metadata } = whole;
  const { [lastApplied]: _applied, ...annotations } = metadata.annotations ?? {};
  return { ...object, metadata: metadata.annotations ? { ...metadata, annotations } : metadata };
}

/** Keeps code and logs out of memory. A literal gives way to its checksum, which still identifies it. */
export function withoutLiterals(pkg: Package): Package {
  const trim = (archive: Archive | undefined): Archive | undefined => {
    if (!archive?.literal) return archive;
    const { literal, url: _url, ...rest } = archive;
    const checksum = { ...rest.checksum, type: 'sha256', sum: sha256(Buffer.from(literal, 'base64')) };
    return { ...rest, type: 'literal', checksum };
  };
  const log = pkg.status?.buildlog;
  return {
    ...pkg,
    // Through a buffer, since a slice of a string would keep the whole of it alive.
    ...(log && { status: { ...pkg.status, buildlog: Buffer.from(log.slice(-logEndKept)).toString() } }),
    spec: { ...pkg.spec, source: trim(pkg.spec.source), deployment: trim(pkg.spec.deployment) },
  };
}
