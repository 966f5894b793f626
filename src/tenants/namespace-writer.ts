import type { MarkChanges } from '../cluster/annotation-codec.ts';
import { namespaceMarks } from '../cluster/annotations.ts';
import type { CachedCluster } from '../cluster/cached-cluster.ts';
import type { Caches } from '../cluster/caches.ts';
import { failedWith } from '../cluster/index.ts';
import { kinds } from '../cluster/kinds.ts';
import { labels } from '../cluster/markers.ts';
import type { Namespace } from '../cluster/objects.ts';
import type { KeyedLock } from '../lib/keyed-lock.ts';
import { quote, Refusal, refusal } from '../lib/refusal.ts';
import { standingOf, type TenancyPolicy, tenancyOf } from './facts.ts';
import type { NamespaceManager } from './manager.ts';
import type { NamespaceFacts, NamespaceRecord } from './record.ts';
import type { RecordFeed } from './record-feed.ts';

export interface NamespaceWriterDeps {
  readonly cluster: CachedCluster;
  readonly caches: Caches;
  readonly manager: NamespaceManager;
  readonly policy: TenancyPolicy;
  readonly feed: RecordFeed;
  /** Orders all changes made through the API to one namespace and its contents. */
  readonly locks: KeyedLock;
}

/** In both, `null` removes one. */
export interface NamespaceEdit {
  readonly labels?: Readonly<Record<string, string | null>>;
  readonly marks: MarkChanges<typeof namespaceMarks>;
}

/** How long a caller is kept waiting for a record to follow its namespace. */
export const waitMs = 30_000;
export const consoleLabel = 'fission-console';
const mostAttempts = 8;

export function noSuchTenant(name: string, field: string): Refusal {
  return refusal('NOT_FOUND', `${quote(name)} is not a tenant.`, field);
}

export function isRetired(name: string): Refusal {
  return refusal('NOT_FOUND', `${quote(name)} is retired. Onboard it again first.`, 'name');
}

/** A name outlives its tenant, so a caller can say which tenant of that name it means. */
export interface TenantChoice {
  readonly name: string;
  readonly expectedTenancy?: string | undefined;
}

export function requireTenancy(found: Namespace | undefined, { name, expectedTenancy }: TenantChoice): void {
  if (expectedTenancy === undefined || (found && tenancyOf(found) === expectedTenancy)) return;
  const message = `The tenant ${quote(name)} that you meant is gone, so nothing was changed.`;
  throw refusal('CONFLICT', message, 'expectedTenancy');
}

/** Whether a purge deletes the whole namespace. */
export function isMadeForTenant(namespace: Namespace): boolean {
  const isConsoles = namespace.metadata.labels?.[labels.console] === consoleLabel;
  return isConsoles || namespaceMarks.read(namespace, 'created') === true;
}

export function patchFor({ labels = {}, marks }: NamespaceEdit) {
  return { labels, annotations: namespaceMarks.write(marks) };
}

/** Changes Namespaces, each time on the strength of what the cluster holds and not of what the cache last heard. */
export class NamespaceWriter {
  readonly #deps: NamespaceWriterDeps;

  constructor(deps: NamespaceWriterDeps) {
    this.#deps = deps;
  }

  /**
   * Runs `change` on the cached namespace, and again on the real one whenever its write fails, or it refuses,
   * because what it saw was out of date. `by` names the caller for the timeline.
   */
  change<T>(
    name: string,
    by: string | undefined,
    change: (found: Namespace | undefined) => Promise<T>,
  ): Promise<T> {
    const { locks, caches, cluster, feed } = this.#deps;
    const attempt = async (): Promise<T> => {
      let found = caches.namespaces.get('', name);
      for (let attempts = 1; ; attempts++) {
        try {
          return await change(found);
        } catch (error) {
          const lostRace = failedWith(error, 'AlreadyExists', 'NotFound', 'Conflict');
          if (!(lostRace || error instanceof Refusal) || attempts === mostAttempts) throw error;
          const seen = found;
          found = await cluster.get(kinds.namespace, { name });
          if (!lostRace && found?.metadata.resourceVersion === seen?.metadata.resourceVersion) throw error;
        }
      }
    };
    return locks.run(name, () => (by === undefined ? attempt() : feed.crediting(name, by, attempt)));
  }

  /** Fails with `Conflict` if the namespace has changed since it was read. */
  patch({ metadata }: Namespace, edit: NamespaceEdit): Promise<Namespace> {
    const patch = { metadata: { resourceVersion: metadata.resourceVersion, ...patchFor(edit) } };
    return this.#deps.cluster.patch(kinds.namespace, metadata, patch);
  }

  async recordOf(
    { metadata }: Namespace,
    test: (record: NamespaceRecord) => boolean = () => true,
  ): Promise<NamespaceRecord> {
    const record = await this.#deps.manager.records.waitFor(
      metadata.name,
      (found) => found.uid === metadata.uid && test(found),
      waitMs,
    );
    if (record?.uid === metadata.uid) return record;
    const reason = record?.lastError ?? 'the cluster is slow to answer';
    throw refusal('NOT_READY', `${quote(metadata.name)} exists, but cannot be onboarded yet: ${reason}`);
  }

  standingOf(namespace: Namespace): NamespaceFacts['standing'] {
    return standingOf(namespace, this.#deps.policy).standing;
  }
}
