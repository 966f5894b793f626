import { type ManifestMark, namespaceMarks } from '../cluster/annotations.ts';
import type { Cache } from '../cluster/cache.ts';
import type { Caches } from '../cluster/caches.ts';
import { markOn } from '../cluster/manifest-marks.ts';
import type { ClusterObject, Namespace } from '../cluster/objects.ts';
import { isLive, type NamespaceRecord } from '../tenants/record.ts';

const makersIn = (...marks: Array<ManifestMark | undefined>): string[] =>
  marks.flatMap((mark) => mark?.madeBy ?? []);

const makersOf = (object: ClusterObject): string[] => makersIn(markOn(object));

/** A Namespace also speaks for its domains, secrets and config maps. */
function manifestsAt(namespace: Namespace): string[] {
  const domains = namespaceMarks.read(namespace, 'domains') ?? [];
  return [
    ...makersIn(markOn(namespace), ...domains.map(({ manifest }) => manifest)),
    ...(namespaceMarks.read(namespace, 'configuredBy') ?? []),
  ];
}

/** The tenants in which each manifest owns something, kept up to date so that asking reads no object. */
export class Reach {
  /** By manifest and then by namespace, how many cached objects say so. */
  readonly #counts = new Map<string, Map<string, number>>();

  constructor({ namespaces, environments, functions, httpTriggers, timeTriggers }: Caches) {
    this.#follow(namespaces, manifestsAt);
    this.#follow(environments, makersOf);
    this.#follow(functions, makersOf);
    this.#follow(httpTriggers, makersOf);
    this.#follow(timeTriggers, makersOf);
  }

  /** The live ones of these tenants that the manifest made, or made something in. */
  *among(manifest: string, tenants: Iterable<NamespaceRecord>): Generator<NamespaceRecord> {
    const reached = this.#counts.get(manifest);
    if (!reached) return;
    for (const tenant of tenants) if (reached.has(tenant.name) && isLive(tenant)) yield tenant;
  }

  #follow<T extends ClusterObject>(cache: Cache<T>, manifestsOf: (object: T) => readonly string[]): void {
    cache.onChange(({ object: { metadata }, previous, current }) => {
      const tenant = metadata.namespace || metadata.name;
      for (const manifest of current ? manifestsOf(current) : []) this.#count(manifest, tenant, 1);
      for (const manifest of previous ? manifestsOf(previous) : []) this.#count(manifest, tenant, -1);
    });
  }

  #count(manifest: string, tenant: string, by: number): void {
    const counts = this.#counts.get(manifest) ?? new Map<string, number>();
    const count = (counts.get(tenant) ?? 0) + by;
    if (count > 0) counts.set(tenant, count);
    else counts.delete(tenant);
    if (counts.size > 0) this.#counts.set(manifest, counts);
    else this.#counts.delete(manifest);
  }
}
