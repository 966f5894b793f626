import type { Cache } from '../../cluster/cache.ts';
import type { CachedCluster } from '../../cluster/cached-cluster.ts';
import { failedWith } from '../../cluster/index.ts';
import { isOurs } from '../../cluster/markers.ts';
import type { ClusterObject, Draft } from '../../cluster/objects.ts';
import { sameQuantity } from '../../cluster/quantity.ts';
import { messageOf } from '../../lib/errors.ts';
import { isRecord } from '../../lib/json.ts';

/** One object of one tenant that the provisioner looks after. */
export interface ManagedObject {
  /** How it differs from what it should be, judged from the cache alone. */
  drift(): string | undefined;
  /** Makes it what it should be, with no request if it already is. */
  apply(signal: AbortSignal): Promise<void>;
}

export interface Expectation<T extends ClusterObject> {
  readonly cache: Cache<T>;
  readonly namespace: string;
  readonly name: string;
  /** Undefined when there should be no such object of ours. */
  readonly wanted: Draft<T> | undefined;
  /** The fields that we own. Others, such as an account's pull secrets, are left as they are. */
  readonly fields: ReadonlyArray<keyof Draft<T>>;
  /** A label that we own too, and remove if `wanted` lacks it. */
  readonly ownLabel?: string | undefined;
  /** Whether the name is one that an outside console uses too. Its object is then never touched. */
  readonly sharedName?: boolean;
}

export function managedObject<T extends ClusterObject>(
  cluster: CachedCluster,
  { cache, namespace, name, wanted, fields, ownLabel = '', sharedName = false }: Expectation<T>,
): ManagedObject {
  const { kind } = cache;
  const title = `${kind.kind} ${name}`;

  function driftOf(found: T | undefined): string | undefined {
    if (!found) return wanted && `${title} is missing.`;
    if (!isOurs(found) && (sharedName || !wanted)) return undefined;
    if (!wanted) return `${title} is no longer wanted.`;
    if (found.metadata.deletionTimestamp) return `${title} is being deleted.`;
    const intact =
      isOurs(found) &&
      found.metadata.labels?.[ownLabel] === wanted.metadata.labels?.[ownLabel] &&
      fields.every((field) => equivalent(found[field as keyof T], wanted[field]));
    return intact ? undefined : `${title} was changed.`;
  }

  async function converge(found: T | undefined, signal: AbortSignal): Promise<void> {
    if (!driftOf(found)) return;
    if (found?.metadata.deletionTimestamp && wanted)
      throw new Error('a finalizer is holding up its deletion');
    if (found && wanted) {
      const owned = Object.fromEntries(fields.map((field) => [field, wanted[field]]));
      const { [ownLabel]: _replaced, ...kept } = found.metadata.labels ?? {};
      const metadata = { ...found.metadata, labels: { ...kept, ...wanted.metadata.labels } };
      try {
        await cluster.update(kind, { ...found, ...owned, metadata }, { signal });
        return;
      } catch (error) {
        // An immutable field differs, such as a binding's role: only a new object can put that right.
        if (!failedWith(error, 'Invalid')) throw error;
      }
    }
    if (found) await cluster.delete(kind, found.metadata, { signal });
    if (wanted) await cluster.create(kind, wanted, { signal });
  }

  return {
    drift: () => driftOf(cache.get(namespace, name)),
    async apply(signal) {
      try {
        await converge(cache.get(namespace, name), signal).catch(async (error: unknown) => {
          // The cache was behind. Work from the object as it really is.
          if (!failedWith(error, 'AlreadyExists', 'Conflict', 'NotFound')) throw error;
          await converge(await cluster.get(kind, { namespace, name }, { signal }), signal);
        });
      } catch (error) {
        throw new Error(`${title} could not be ${wanted ? 'written' : 'deleted'}: ${messageOf(error)}`, {
          cause: error,
        });
      }
    },
  };
}

/** Deep equality that forgives the API server for respelling a quantity. */
function equivalent(a: unknown, b: unknown): boolean {
  if (typeof a === 'string' && typeof b === 'string') return a === b || sameQuantity(a, b);
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, index) => equivalent(item, b[index]));
  }
  if (!isRecord(a) || !isRecord(b)) return a === b;
  return [...Object.keys(a), ...Object.keys(b)].every((key) => equivalent(a[key], b[key]));
}
