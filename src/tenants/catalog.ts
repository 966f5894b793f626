import type { Cache } from '../cluster/cache.ts';
import type { KeysOf } from '../cluster/object-index.ts';
import type { ClusterObject } from '../cluster/objects.ts';
import { unsupportedFields } from '../cluster/unsupported-fields.ts';
import type { NamespaceRecord } from './record.ts';
import type { RecordStore } from './record-store.ts';
import { noSuchObject } from './tenant-changes.ts';

/** One of a tenant's objects, as the APIs show it. Each kind adds its own fields. */
export class ObjectView<T extends ClusterObject = ClusterObject, Deps = unknown> {
  /** The record that it was read for, which in a replayed event is an old one. */
  readonly tenant: NamespaceRecord;
  /** As it is stored: for a service to act on, and for the console API, which shows it whole. */
  readonly object: T;
  protected readonly deps: Deps;

  constructor(deps: Deps, tenant: NamespaceRecord, object: T) {
    this.deps = deps;
    this.tenant = tenant;
    this.object = object;
  }

  get name(): string {
    return this.object.metadata.name;
  }

  get uid(): string {
    return this.object.metadata.uid;
  }

  get createdAt(): number {
    return Date.parse(this.object.metadata.creationTimestamp);
  }
}

export const byName = (a: ClusterObject, b: ClusterObject): number =>
  a.metadata.name < b.metadata.name ? -1 : 1;

/**
 * Finds tenants' objects of one kind. A record may be old, so every read first checks that its namespace
 * is still the one of that name: nothing of a successor is ever shown through it.
 */
export class Catalog<View extends ObjectView> {
  readonly of: (tenant: NamespaceRecord, object: View['object']) => View;
  readonly #records: RecordStore;
  readonly #cache: Cache<View['object']>;

  constructor(records: RecordStore, cache: Cache<View['object']>, of: Catalog<View>['of']) {
    this.#records = records;
    this.#cache = cache;
    this.of = of;
  }

  get(tenant: NamespaceRecord, name = ''): View | undefined {
    const object = this.#records.serves(tenant) ? this.#cache.get(tenant.name, name) : undefined;
    return object && this.of(tenant, object);
  }

  unsupportedFieldsOf({ object }: ObjectView): string[] {
    return unsupportedFields(this.#cache.kind, object);
  }

  /** Refuses with NOT_FOUND if there is none. */
  require(tenant: NamespaceRecord, name: string): View {
    const view = this.get(tenant, name);
    if (!view) throw noSuchObject(this.#cache.kind, name, 'name');
    return view;
  }

  /** Those with this key, in order of name. */
  find(tenant: NamespaceRecord, keysOf: KeysOf<View['object']>, key: string): View[] {
    const objects = this.#records.serves(tenant) ? this.#cache.find(tenant.name, keysOf, key) : [];
    return objects.sort(byName).map((object) => this.of(tenant, object));
  }

  /** In order of name. */
  list(tenant: NamespaceRecord): View[] {
    const objects = this.#records.serves(tenant) ? this.#cache.in(tenant.name) : [];
    return objects.sort(byName).map((object) => this.of(tenant, object));
  }
}
