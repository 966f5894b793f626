// What is wanted is stored as Kubernetes-shaped objects, on an API server or in SQLite. This folder has
// their types, the two stores, and the caches through which the rest of the server reads them.
//
// There is one watch for each kind, however many tenants there are. A write is in the caches before its
// writer goes on, and no cached object ever goes back to an older state.
import type { MergePatch } from '../lib/merge-patch.ts';
import type { Kind } from './kinds.ts';
import type { ClusterObject, Draft, StringMap } from './objects.ts';

export interface ObjectRef {
  readonly name: string;
  readonly namespace?: string;
  /** If given, a patch or delete applies to this very object and not to a successor of the same name. */
  readonly uid?: string;
}

export interface Scope {
  readonly namespace?: string;
  readonly name?: string;
  /** Labels that must have these values; `true` stands for any value. */
  readonly labels?: Readonly<Record<string, string | true>>;
}

export interface Listing<T> {
  readonly items: T[];
  readonly resourceVersion: string;
}

export type WatchEvent<T> =
  | { readonly type: 'ADDED' | 'MODIFIED' | 'DELETED'; readonly object: T }
  | { readonly type: 'BOOKMARK'; readonly object: { metadata: { resourceVersion: string } } };

export interface RequestOptions {
  readonly signal?: AbortSignal;
}

export interface PatchOptions extends RequestOptions {
  readonly subresource?: 'status';
}

export interface DeleteOptions extends RequestOptions {
  /** How long a pod gets to end, in place of its own grace period. */
  readonly graceSeconds?: number;
}

/**
 * Where all state lives: Kubernetes-shaped objects, on an API server or in SQLite. Every method rejects
 * with a ClusterError. Returned objects are shared; never change them.
 */
export interface Cluster {
  get<T extends ClusterObject>(
    kind: Kind<T>,
    ref: ObjectRef,
    options?: RequestOptions,
  ): Promise<T | undefined>;
  list<T extends ClusterObject>(kind: Kind<T>, scope: Scope, options?: RequestOptions): Promise<Listing<T>>;
  /**
   * Resolves once the watch is open, to the changes after `resourceVersion`. The stream may end at any
   * time, to be resumed from its last event. Opening or reading fails with `Expired` if that is too late.
   */
  watch<T extends ClusterObject>(
    kind: Kind<T>,
    scope: Scope,
    resourceVersion: string,
    signal: AbortSignal,
  ): Promise<AsyncIterable<WatchEvent<T>>>;
  create<T extends ClusterObject>(kind: Kind<T>, draft: Draft<T>, options?: RequestOptions): Promise<T>;
  /** Replaces the object, or fails with `Conflict` if its resourceVersion is no longer the stored one. */
  update<T extends ClusterObject>(kind: Kind<T>, object: T, options?: RequestOptions): Promise<T>;
  /** A `metadata.resourceVersion` in the patch makes it conditional, as in `update`. */
  patch<T extends ClusterObject>(
    kind: Kind<T>,
    ref: ObjectRef,
    patch: MergePatch<NoInfer<T>>,
    options?: PatchOptions,
  ): Promise<T>;
  /** Resolves to the object if it lingers while terminating. Deleting what is already gone is no error. */
  delete<T extends ClusterObject>(
    kind: Kind<T>,
    ref: ObjectRef,
    options?: DeleteOptions,
  ): Promise<T | undefined>;
}

export type ClusterErrorReason =
  | 'NotFound'
  | 'AlreadyExists'
  | 'Conflict'
  | 'Invalid'
  | 'Forbidden'
  | 'QuotaExceeded'
  /** A new quota refuses creates until its usage has been counted. */
  | 'QuotaPending'
  | 'Terminating'
  | 'Expired'
  /** The cluster does not have this kind at all. */
  | 'NotServed'
  | 'Unavailable';

export class ClusterError extends Error {
  readonly reason: ClusterErrorReason;
  /** How long the server asked us to stay away. */
  readonly retryAfterMs: number | undefined;

  constructor(reason: ClusterErrorReason, message: string, retryAfterMs?: number) {
    super(message);
    this.reason = reason;
    this.retryAfterMs = retryAfterMs;
  }
}

export function failedWith(error: unknown, ...reasons: ClusterErrorReason[]): error is ClusterError {
  return error instanceof ClusterError && reasons.includes(error.reason);
}

/** For `.catch()`: turns the given failures into `undefined` and lets the rest through. */
export function ignoring(...reasons: ClusterErrorReason[]): (error: unknown) => undefined {
  return (error) => {
    if (failedWith(error, ...reasons)) return undefined;
    throw error;
  };
}

export function inScope(
  { metadata }: { metadata: { name: string; namespace?: string; labels?: StringMap } },
  scope: Scope,
): boolean {
  if (scope.namespace !== undefined && scope.namespace !== metadata.namespace) return false;
  if (scope.name !== undefined && scope.name !== metadata.name) return false;
  return Object.entries(scope.labels ?? {}).every(([key, wanted]) =>
    wanted === true ? metadata.labels?.[key] !== undefined : metadata.labels?.[key] === wanted,
  );
}
