import type { Cache } from '../cluster/cache.ts';
import { markOn } from '../cluster/manifest-marks.ts';
import type { ClusterObject, ConfigMap } from '../cluster/objects.ts';
import { isSettled, type NamespaceRecord } from '../tenants/record.ts';
import type { Terms } from '../tenants/tenant-settings.ts';
import { Place } from './findings.ts';
import { Item, keyOf, type Ref } from './item.ts';
import { type Existing, isPrunable } from './ownership.ts';
import type { ManifestDeps, Request } from './request.ts';
import { type ContentKind, contentKinds } from './steps.ts';
import type { WantedTenant } from './wanted.ts';

/** Compares one kind of a tenant's contents, by making an `Item` of each and saying what to do with it. */
export type CompareKind = (tenant: TenantComparison) => Promise<void>;

export const configurationFieldOf = { SECRET: 'secrets', CONFIG_MAP: 'configmaps' } as const;
export type ConfigurationKind = keyof typeof configurationFieldOf;

const cacheOf = {
  ENVIRONMENT: 'environments',
  FUNCTION: 'functions',
  ROUTE: 'httpTriggers',
  SCHEDULE: 'timeTriggers',
} as const;

/** What is known of a tenant before its contents are compared. */
export interface Outset {
  /** Undefined unless it is served now. Its contents are then checked as those of an empty tenant. */
  readonly live: NamespaceRecord | undefined;
  /** What it may use once the manifest's plans and its own settings are applied. */
  readonly terms: Terms;
  /** It is retired, or a namespace to adopt, so its secrets and config maps cannot be read yet. */
  readonly isClosed: boolean;
}

/** One tenant's part of a comparison. */
export class TenantComparison extends Place implements Outset {
  readonly request: Request;
  readonly deps: ManifestDeps;
  readonly name: string;
  /** Empty for a tenant that the manifest no longer lists. */
  readonly wanted: WantedTenant;
  readonly live: NamespaceRecord | undefined;
  readonly terms: Terms;
  readonly isClosed: boolean;
  readonly items = new Map<string, Item>();
  /** How many secrets and config maps the namespace has in all, where one is to be created. */
  readonly uncachedCounts = new Map<string, number>();
  readonly #configuration = new Map<ConfigurationKind, Promise<ReadonlyMap<string, ConfigMap>>>();

  constructor(request: Request, place: Place, name: string, wanted: WantedTenant, outset: Outset) {
    super(place.path, place.found);
    this.request = request;
    this.deps = request.deps;
    this.name = name;
    this.wanted = wanted;
    this.live = outset.live;
    this.terms = outset.terms;
    this.isClosed = outset.isClosed;
  }

  /** Call it once for each thing, with its stored object if it has one. It lets other work run now and then. */
  item(kind: ContentKind, name: string, stored: ClusterObject | undefined): Promise<Item> {
    const guard = stored && { expectedId: this.request.idOf(contentKinds[kind].type, this.name, stored) };
    return this.itemSelectedBy({ kind, name }, stored && { mark: markOn(stored) }, { name, ...guard });
  }

  async itemSelectedBy(ref: Ref, found: Existing | undefined, selector: object, key?: string): Promise<Item> {
    const item = new Item(this, ref, found, selector, key);
    this.items.set(keyOf(ref), item);
    await this.request.pacer.pause();
    return item;
  }

  /** Its stored objects of one kind, by name. */
  stored<T extends ClusterObject>(cache: Cache<T>): ReadonlyMap<string, T> {
    return new Map(this.live && cache.in(this.name).map((object) => [object.metadata.name, object]));
  }

  lists({ kind, name }: Ref): boolean {
    return Object.hasOwn(this.wanted[contentKinds[kind].section] ?? {}, name);
  }

  /** Whether something other than a domain will exist after the apply, and if not, why. */
  async outlookOf(ref: Ref): Promise<'present' | 'missing' | 'pruned'> {
    const { kind, name } = ref;
    if (kind === 'DOMAIN' || this.lists(ref)) return 'present';
    const isConfiguration = kind === 'SECRET' || kind === 'CONFIG_MAP';
    if (isConfiguration && this.isClosed) return 'present';
    const stored = isConfiguration
      ? (await this.configuration(kind)).get(name)
      : this.deps.caches[cacheOf[kind]].get(this.name, name);
    if (!stored) return 'missing';
    return isPrunable(this.request, markOn(stored)) ? 'pruned' : 'present';
  }

  /** Those that were made through the API, by name. No cache holds them, so the first call asks the cluster. */
  configuration(kind: ConfigurationKind): Promise<ReadonlyMap<string, ConfigMap>> {
    const read = async () => {
      if (!this.live) return new Map<string, ConfigMap>();
      // The right to read them comes with its registration, which an apply that was cut short may have just begun.
      if (!isSettled(this.live)) await this.deps.tenants.settled(this.live);
      const listed = await this.deps.configuration.list(this.live, configurationFieldOf[kind]);
      return new Map(listed.map((object) => [object.metadata.name, object]));
    };
    const reading = this.#configuration.get(kind) ?? read();
    this.#configuration.set(kind, reading);
    return reading;
  }
}
