import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Clock } from '../../lib/clock.ts';
import { applyMergePatch, type MergePatch } from '../../lib/merge-patch.ts';
import { quote } from '../../lib/refusal.ts';
import {
  type Cluster,
  ClusterError,
  inScope,
  type Listing,
  type ObjectRef,
  type Scope,
  type WatchEvent,
} from '../index.ts';
import { type Kind, kinds } from '../kinds.ts';
import { isDnsSubdomain, labelsProblem } from '../names.ts';
import type { ClusterObject, Draft, DraftMeta, ResourceQuota } from '../objects.ts';
import { parseQuantity } from '../quantity.ts';
import { ChangeFeed } from './change-feed.ts';
import { CommitQueue, type Stage } from './commit-queue.ts';
import { ObjectStore } from './object-store.ts';

/** A Cluster in one SQLite file. It cascades a namespace's deletion and enforces count quotas. */
export class EmbeddedCluster implements Cluster {
  readonly #clock: Clock;
  readonly #store: ObjectStore;
  readonly #feed: ChangeFeed;
  readonly #commits: CommitQueue;

  constructor(clock: Clock, path: string) {
    this.#clock = clock;
    this.#store = new ObjectStore(path);
    this.#feed = new ChangeFeed(this.#store.version);
    this.#commits = new CommitQueue(this.#store, this.#feed);
  }

  async get<T extends ClusterObject>(kind: Kind<T>, ref: ObjectRef): Promise<T | undefined> {
    return this.#find(kind, ref);
  }

  async list<T extends ClusterObject>(kind: Kind<T>, scope: Scope): Promise<Listing<T>> {
    const items = this.#store.list<T>(kind.resource, scope.namespace).filter((item) => inScope(item, scope));
    return { items, resourceVersion: String(this.#store.version) };
  }

  async watch<T extends ClusterObject>(
    kind: Kind<T>,
    scope: Scope,
    resourceVersion: string,
    signal: AbortSignal,
  ): Promise<AsyncIterable<WatchEvent<T>>> {
    return this.#feed.watch(kind.resource, scope, Number(resourceVersion), signal);
  }

  create<T extends ClusterObject>(kind: Kind<T>, draft: Draft<T>): Promise<T> {
    return this.#write(draft.metadata, (stage) => this.#create(stage, kind, draft));
  }

  update<T extends ClusterObject>(kind: Kind<T>, object: T): Promise<T> {
    return this.#write(object.metadata, (stage) =>
      this.#replace(stage, kind, this.#require(kind, object.metadata), object),
    );
  }

  patch<T extends ClusterObject>(kind: Kind<T>, ref: ObjectRef, patch: MergePatch<T>): Promise<T> {
    return this.#write(ref, (stage) => {
      const stored = this.#require(kind, ref);
      return this.#replace(stage, kind, stored, applyMergePatch(stored, patch) as T);
    });
  }

  delete<T extends ClusterObject>(kind: Kind<T>, ref: ObjectRef): Promise<undefined> {
    return this.#write(ref, (stage) => this.#delete(stage, kind, ref));
  }

  async close(): Promise<void> {
    await this.#commits.close();
    this.#store.close();
  }

  /** A Namespace counts as part of itself. */
  #write<T>({ namespace, name }: ObjectRef, decide: (stage: Stage) => T): Promise<T> {
    return this.#commits.write(namespace || name, decide);
  }

  #create<T extends ClusterObject>(stage: Stage, kind: Kind<T>, draft: Draft<T>): T {
    const { namespace = '', name } = draft.metadata;
    if (kind.namespaced && !this.#find(kinds.namespace, { name: namespace })) {
      throw new ClusterError('NotFound', `namespaces ${quote(namespace)} not found`);
    }
    if (this.#find(kind, draft.metadata)) {
      throw new ClusterError('AlreadyExists', `${kind.resource} ${quote(name)} already exists`);
    }
    if (kind.namespaced) this.#enforceQuota(kind, namespace);
    const creationTimestamp = new Date(this.#clock.now()).toISOString();
    // The version is filled in later. A copy that gained the field would get a hidden class of its own.
    const metadata = { ...draft.metadata, uid: randomUUID(), creationTimestamp, resourceVersion: '' };
    return this.#save(
      stage,
      kind,
      { apiVersion: kind.apiVersion, kind: kind.kind, ...draft, metadata },
      undefined,
    );
  }

  #delete(stage: Stage, kind: Kind, ref: ObjectRef): undefined {
    const stored = this.#find(kind, ref);
    if (!stored || (ref.uid !== undefined && ref.uid !== stored.metadata.uid)) return;
    const contents = kind.resource === kinds.namespace.resource ? this.#contentsOf(ref.name) : [];
    for (const doomed of [...contents, { resource: kind.resource, object: stored }]) {
      stage({ ...doomed, previous: doomed.object, deleted: true });
    }
  }

  #find<T extends ClusterObject>(kind: Kind<T>, { namespace = '', name }: ObjectRef): T | undefined {
    return this.#store.get<T>(kind.resource, namespace, name);
  }

  #require<T extends ClusterObject>(kind: Kind<T>, ref: ObjectRef): T {
    const stored = this.#find(kind, ref);
    const subject = `${kind.resource} ${quote(ref.name)}`;
    if (!stored) throw new ClusterError('NotFound', `${subject} not found`);
    if (ref.uid !== undefined && ref.uid !== stored.metadata.uid) {
      throw new ClusterError('Conflict', `${subject} was deleted and made again`);
    }
    return stored;
  }

  #contentsOf(namespace: string): Array<{ resource: string; object: ClusterObject }> {
    return this.#store
      .resourcesIn(namespace)
      .flatMap((resource) => this.#store.list(resource, namespace).map((object) => ({ resource, object })));
  }

  #enforceQuota(kind: Kind, namespace: string): void {
    const resource = `count/${kind.resource}`;
    for (const quota of this.#store.list<ResourceQuota>(kinds.resourceQuota.resource, namespace)) {
      const limit = quota.spec?.hard?.[resource];
      if (limit !== undefined && this.#store.count(kind.resource, namespace) >= (parseQuantity(limit) ?? 0)) {
        throw new ClusterError(
          'QuotaExceeded',
          `exceeded quota: ${quota.metadata.name}, limited: ${resource}=${limit}`,
        );
      }
    }
  }

  #replace<T extends ClusterObject>(stage: Stage, kind: Kind<T>, stored: T, next: T): T {
    const { name, namespace, uid, creationTimestamp, resourceVersion } = stored.metadata;
    if (next.metadata.resourceVersion !== resourceVersion) {
      throw new ClusterError('Conflict', `${kind.resource} ${quote(name)} was changed by someone else`);
    }
    const object = asStored({
      ...next,
      metadata: { ...next.metadata, name, namespace, uid, creationTimestamp },
    });
    return isDeepStrictEqual(object, stored) ? stored : this.#save(stage, kind, object, stored);
  }

  #save<T extends ClusterObject>(
    stage: Stage,
    kind: Kind<T>,
    object: { metadata: DraftMeta } & object,
    previous: T | undefined,
  ): T {
    const { name, labels = {} } = object.metadata;
    const problem = isDnsSubdomain(name) ? labelsProblem(labels) : 'The name is not a DNS subdomain.';
    if (problem) throw new ClusterError('Invalid', `${kind.kind} ${quote(name)} is invalid: ${problem}`);
    return stage({ resource: kind.resource, object: asStored(object) as T, previous, deleted: false }) as T;
  }
}

/** A copy exactly as it will read back from disk. As on an API server, no labels and empty ones are the same. */
function asStored<T extends { metadata: DraftMeta }>(object: T): T {
  const copy = JSON.parse(JSON.stringify(object)) as T;
  for (const field of ['labels', 'annotations'] as const) {
    if (Object.keys(copy.metadata[field] ?? {}).length === 0) delete copy.metadata[field];
  }
  return copy;
}
