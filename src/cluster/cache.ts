import type { Logger } from 'pino';
import type { Cancel } from '../lib/clock.ts';
import { Listeners } from '../lib/listeners.ts';
import { inScope, type Listing, type ObjectRef, type Scope, type WatchEvent } from './index.ts';
import type { Kind } from './kinds.ts';
import { type KeysOf, ObjectIndex } from './object-index.ts';
import type { ClusterObject } from './objects.ts';
import { withoutBulk } from './trim.ts';

/** At least one of `current` and `previous` is set; `object` is the newer of them. */
export interface Change<T> {
  readonly object: T;
  readonly current: T | undefined;
  readonly previous: T | undefined;
}

export interface CacheOptions<T> {
  readonly scope?: Scope;
  /** Drops what no reader needs. A trimmed object must never be written back whole. */
  readonly trim?: (object: T) => T;
}

/** Stands for an object in a keyed queue or a map. `Cache.at` finds the object again. */
export const keyOf = ({ namespace = '', name }: ObjectRef): string => `${namespace}/${name}`;

/** So few objects are searched faster than an index of them is kept, and most tenants have no more. */
const mostUnindexed = 20;

/** A version is a decimal integer of any length, which a `number` would round. */
const versionOf = (object: { metadata: { resourceVersion: string } }): bigint =>
  BigInt(object.metadata.resourceVersion);

/**
 * The objects of one kind, indexed by namespace and shared by all tenants. A watch feeds it, and so do
 * the results of our own writes, which lets a writer read its write at once. Resource versions keep the
 * two in order: an object never goes back to an older state.
 */
export class Cache<T extends ClusterObject> {
  readonly kind: Kind<T>;
  readonly scope: Scope;
  readonly #trim: (object: T) => T;
  readonly #namespaces = new Map<string, Map<string, T>>();
  /** By namespace. Each is made when it is first asked. */
  readonly #indexes = new Map<string, Map<KeysOf<T>, ObjectIndex<T>>>();
  readonly #listeners: Listeners<[Change<T>]>;
  /** The version up to which the watch has told us everything. */
  #watched = 0n;
  #hasListed = false;
  /** UIDs that we deleted and the watch has yet to: its older news of them must not revive them. */
  readonly #deleted = new Set<string>();
  /** Namespaces listed on their own, ahead of the watch, with the version of that list. */
  readonly #listedAhead = new Map<string, bigint>();
  /** For each list under way, the UIDs that we have written since it began. */
  readonly #writtenDuringList = new Set<Set<string>>();

  constructor(kind: Kind<T>, log: Logger, options: CacheOptions<T> = {}) {
    this.kind = kind;
    this.scope = options.scope ?? {};
    this.#trim = (object) => withoutBulk(options.trim?.(object) ?? object);
    this.#listeners = new Listeners((err) => log.error({ err, kind: kind.kind }, 'a cache listener failed'));
  }

  /** Until it has, an object that it lacks may well exist. */
  get hasListed(): boolean {
    return this.#hasListed;
  }

  /** Objects that have no namespace are under `''`. */
  get(namespace: string, name: string): T | undefined {
    return this.#namespaces.get(namespace)?.get(name);
  }

  /** By the key that `keyOf` gives. */
  at(key: string): T | undefined {
    const [namespace = '', name = ''] = key.split('/');
    return this.get(namespace, name);
  }

  in(namespace: string): T[] {
    return [...(this.#namespaces.get(namespace)?.values() ?? [])];
  }

  /** A namespace's objects that have this key, however many others it has. `keysOf` must be a constant. */
  find(namespace: string, keysOf: KeysOf<T>, key: string): T[] {
    return [...this.#lookUp(namespace, keysOf, key)];
  }

  /** Whether `find` would find any, however many that is. */
  has(namespace: string, keysOf: KeysOf<T>, key: string): boolean {
    const [first] = this.#lookUp(namespace, keysOf, key);
    return first !== undefined;
  }

  countIn(namespace: string): number {
    return this.#namespaces.get(namespace)?.size ?? 0;
  }

  all(): T[] {
    return [...this.#namespaces.keys()].flatMap((namespace) => this.in(namespace));
  }

  /** The listener runs synchronously, after the change is visible. */
  onChange(listener: (change: Change<T>) => void, until?: AbortSignal): Cancel {
    return this.#listeners.add(listener, until);
  }

  /** Like `onChange`, but first reports each object that is there as if it had just been created. */
  track(listener: (change: Change<T>) => void, until: AbortSignal): void {
    this.onChange(listener, until);
    for (const object of this.all()) listener({ object, current: object, previous: undefined });
  }

  applyEvent(event: WatchEvent<T>): void {
    const version = versionOf(event.object);
    if (event.type !== 'BOOKMARK') {
      const { namespace = '', name, uid } = event.object.metadata;
      const known = this.get(namespace, name);
      if (event.type === 'DELETED') {
        this.#deleted.delete(uid);
        if (known && versionOf(known) <= version) this.#remove(known);
      } else if (!this.#deleted.has(uid) && version > this.#knownUpTo(namespace)) {
        this.#putIfNewer(event.object);
      }
    }
    this.#advanceTo(version);
  }

  applyWrite(object: T): void {
    const { namespace = '', uid } = object.metadata;
    if (versionOf(object) <= this.#knownUpTo(namespace)) return;
    if (inScope(object, this.scope)) {
      for (const written of this.#writtenDuringList) written.add(uid);
      this.#deleted.delete(uid);
      this.#putIfNewer(object);
    } else {
      this.applyDeletion(object.metadata);
    }
  }

  applyDeletion({ namespace = '', name, uid }: ObjectRef): void {
    const known = this.get(namespace, name);
    if (!known || known.metadata.uid !== uid) return;
    this.#deleted.add(uid);
    this.#remove(known);
  }

  /** Replaces everything with a fresh list, reporting what differs. Resolves to the list's version. */
  async reload(list: () => Promise<Listing<T>>): Promise<string> {
    // This list supersedes those of single namespaces before it, but not one that overtakes it.
    this.#listedAhead.clear();
    return this.#withListing(list, ({ items, resourceVersion }, written) => {
      const version = BigInt(resourceVersion);
      const covered = ({ metadata }: T): boolean =>
        (this.#listedAhead.get(metadata.namespace ?? '') ?? 0n) <= version;
      const listed = new Set(items.map((item) => item.metadata.uid));
      for (const uid of this.#deleted) if (!listed.has(uid) && !written.has(uid)) this.#deleted.delete(uid);
      this.#replace(this.all().filter(covered), items.filter(covered), version, written);
      this.#hasListed = true;
      this.#advanceTo(version);
    });
  }

  /** Brings one namespace up to date now, however far behind the watch may be. */
  async reloadNamespace(namespace: string, list: () => Promise<Listing<T>>): Promise<void> {
    await this.#withListing(list, ({ items, resourceVersion }, written) =>
      this.#replaceAhead(namespace, items, BigInt(resourceVersion), written),
    );
  }

  /** Brings everything up to date now, while the watch goes on. */
  async catchUp(list: () => Promise<Listing<T>>): Promise<void> {
    await this.#withListing(list, ({ items, resourceVersion }, written) => {
      const byNamespace = new Map([...this.#namespaces.keys()].map((namespace) => [namespace, [] as T[]]));
      for (const item of items) {
        const { namespace = '' } = item.metadata;
        if (!byNamespace.get(namespace)?.push(item)) byNamespace.set(namespace, [item]);
      }
      for (const [namespace, listed] of byNamespace)
        this.#replaceAhead(namespace, listed, BigInt(resourceVersion), written);
    });
  }

  #lookUp(namespace: string, keysOf: KeysOf<T>, key: string): Iterable<T> {
    if (this.countIn(namespace) <= mostUnindexed)
      return this.in(namespace).filter((object) => keysOf(object).includes(key));
    const indexes = this.#indexes.get(namespace) ?? new Map<KeysOf<T>, ObjectIndex<T>>();
    const index = indexes.get(keysOf) ?? new ObjectIndex(keysOf, this.in(namespace));
    this.#indexes.set(namespace, indexes.set(keysOf, index));
    return index.at(key);
  }

  #replaceAhead(namespace: string, items: T[], version: bigint, written: Set<string>): void {
    if (version <= this.#knownUpTo(namespace)) return;
    this.#listedAhead.set(namespace, version);
    this.#replace(this.in(namespace), items, version, written);
  }

  async #withListing(
    list: () => Promise<Listing<T>>,
    apply: (listing: Listing<T>, written: Set<string>) => void,
  ): Promise<string> {
    const written = new Set<string>();
    this.#writtenDuringList.add(written);
    try {
      const listing = await list();
      apply(listing, written);
      return listing.resourceVersion;
    } finally {
      this.#writtenDuringList.delete(written);
    }
  }

  #replace(held: T[], items: T[], version: bigint, written: Set<string>): void {
    const listed = new Set(items.map((item) => item.metadata.uid));
    // Only a write that raced the list outranks it. Otherwise the list wins even with a lower version,
    // as after a restore of the cluster's database.
    const outranks = (known: T): boolean => written.has(known.metadata.uid) && versionOf(known) > version;
    for (const known of held) {
      if (!listed.has(known.metadata.uid) && !outranks(known)) this.#remove(known);
    }
    for (const item of items) {
      const known = this.get(item.metadata.namespace ?? '', item.metadata.name);
      const keep = known && (outranks(known) || versionOf(known) === versionOf(item));
      if (!keep && !this.#deleted.has(item.metadata.uid)) this.#put(item, known);
    }
  }

  #knownUpTo(namespace: string): bigint {
    return this.#listedAhead.get(namespace) ?? this.#watched;
  }

  #advanceTo(version: bigint): void {
    this.#watched = version;
    for (const [namespace, listed] of this.#listedAhead)
      if (listed <= version) this.#listedAhead.delete(namespace);
  }

  #putIfNewer(object: T): void {
    const known = this.get(object.metadata.namespace ?? '', object.metadata.name);
    if (!known || versionOf(known) < versionOf(object)) this.#put(object, known);
  }

  #put(whole: T, known: T | undefined): void {
    // A successor of the same name is reported as a deletion and a creation.
    const previous = known?.metadata.uid === whole.metadata.uid ? known : undefined;
    if (known && !previous) this.#remove(known);
    const object = this.#trim(whole);
    const { namespace = '', name } = object.metadata;
    this.#namespaces.set(
      namespace,
      (this.#namespaces.get(namespace) ?? new Map<string, T>()).set(name, object),
    );
    for (const index of this.#indexes.get(namespace)?.values() ?? []) {
      if (previous) index.delete(previous);
      index.add(object);
    }
    this.#listeners.emit({ object, current: object, previous });
  }

  #remove(object: T): void {
    const { namespace = '', name } = object.metadata;
    this.#namespaces.get(namespace)?.delete(name);
    for (const index of this.#indexes.get(namespace)?.values() ?? []) index.delete(object);
    if (this.countIn(namespace) === 0)
      for (const map of [this.#namespaces, this.#indexes]) map.delete(namespace);
    this.#listeners.emit({ object, current: undefined, previous: object });
  }
}
