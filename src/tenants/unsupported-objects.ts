import type { CachedCluster } from '../cluster/cached-cluster.ts';
import { ignoring } from '../cluster/index.ts';
import { unsupportedFissionKinds } from '../cluster/kinds.ts';
import type { Basics, Module } from '../lib/index.ts';
import { KeyedQueue } from '../lib/keyed-queue.ts';

/**
 * Finds Fission's objects that nothing acts on any more. They are listed now and then, for all tenants at
 * once, since a watch would need their CRDs to exist.
 */
export class UnsupportedObjects implements Module {
  readonly #basics: Basics;
  readonly #cluster: CachedCluster;
  readonly #intervalMs: number;
  readonly #changed: (namespace: string) => void;
  #warnings = new Map<string, string[]>();

  constructor(
    basics: Basics,
    cluster: CachedCluster,
    intervalMs: number,
    changed: (namespace: string) => void,
  ) {
    this.#basics = basics;
    this.#cluster = cluster;
    this.#intervalMs = intervalMs;
    this.#changed = changed;
  }

  warningsFor(namespace: string): string[] {
    return this.#warnings.get(namespace) ?? [];
  }

  lead(term: AbortSignal): void {
    const intervalMs = this.#intervalMs;
    // On a cluster that has never had Fission there is nothing to find, and an idle server stays silent.
    const work = async () => ((await this.#count()).anyServed ? { recheckAfterMs: intervalMs } : undefined);
    const backoff = { firstMs: intervalMs, maxMs: 2 * intervalMs };
    new KeyedQueue(this.#basics, {
      name: 'unsupported objects',
      concurrency: 1,
      until: term,
      backoff,
      work,
    }).add('all');
  }

  async #count(): Promise<{ anyServed: boolean }> {
    let anyServed = false;
    const warnings = new Map<string, string[]>();
    for (const kind of unsupportedFissionKinds) {
      const listing = await this.#cluster
        .list(kind, {}, { signal: this.#basics.signal })
        .catch(ignoring('NotServed'));
      anyServed ||= listing !== undefined;
      for (const namespace of new Set(listing?.items.map(({ metadata }) => metadata.namespace))) {
        const warning = `It has ${kind.resource}, which Tenantry does not act on.`;
        warnings.set(namespace, [...(warnings.get(namespace) ?? []), warning]);
      }
    }
    const affected = new Set([...this.#warnings.keys(), ...warnings.keys()]);
    this.#warnings = warnings;
    for (const namespace of affected) this.#changed(namespace);
    return { anyServed };
  }
}
