import { namespaceMarks } from '../cluster/annotations.ts';
import type { CachedCluster } from '../cluster/cached-cluster.ts';
import type { Caches } from '../cluster/caches.ts';
import { ignoring, type Scope } from '../cluster/index.ts';
import { configurationKinds, type Kind, kinds, unsupportedFissionKinds } from '../cluster/kinds.ts';
import { labels } from '../cluster/markers.ts';
import type { Namespace } from '../cluster/objects.ts';
import type { Clock } from '../lib/clock.ts';
import { quote, type Refusal, refusal } from '../lib/refusal.ts';
import type { Archives } from '../storage/archives/archives.ts';
import { isBeingPurged, purgeTimeIn } from './facts.ts';
import { type Login, ownerOf } from './logins.ts';
import type { NamespaceManager } from './manager.ts';
import {
  isMadeForTenant,
  type NamespaceWriter,
  noSuchTenant,
  patchFor,
  requireTenancy,
  waitMs,
} from './namespace-writer.ts';
import type { OwnSecrets } from './own-secrets.ts';
import type { Provisioner } from './provisioner/provisioner.ts';
import type { NamespaceRecord } from './record.ts';
import { clearingSettings } from './setting-changes.ts';
import type { Tokens } from './tokens.ts';

export interface RetirementDeps {
  readonly clock: Clock;
  readonly cluster: CachedCluster;
  readonly caches: Caches;
  readonly manager: NamespaceManager;
  readonly provisioner: Pick<Provisioner, 'withAccess'>;
  readonly archives: Archives;
  readonly tokens: Tokens;
}

export type RetireMode = 'DETACH' | 'PURGE';

export interface RetirementInput {
  readonly name: string;
  /** Unless given, PURGE if there is a delay, and else DETACH. */
  readonly mode?: RetireMode | undefined;
  readonly purgeAfterSeconds?: number | undefined;
  readonly expectedTenancy?: string | undefined;
  readonly expectRetired?: boolean | undefined;
}

/** In this order, nothing is left that refers to an object which has gone. */
const purgedKinds: readonly Kind[] = [
  ...unsupportedFissionKinds,
  kinds.canaryConfig,
  kinds.httpTrigger,
  kinds.timeTrigger,
  kinds.function,
  kinds.package,
  kinds.environment,
];

/** Detaches tenants and purges them. The latest retirement alone says what becomes of a tenant's data. */
export class Retirement {
  readonly #deps: RetirementDeps;
  readonly #writer: NamespaceWriter;
  readonly #tombstones: OwnSecrets<Login>;

  constructor(deps: RetirementDeps, writer: NamespaceWriter, tombstones: OwnSecrets<Login>) {
    this.#deps = deps;
    this.#writer = writer;
    this.#tombstones = tombstones;
  }

  /** With `wait`, resolves once the tenant is REMOVED and nothing of it is still being deleted. */
  async retire(input: RetirementInput, wait: boolean, by: string): Promise<NamespaceRecord> {
    const { manager, caches, clock } = this.#deps;
    const { name, mode, purgeAfterSeconds: delay, expectRetired } = input;
    requireSoundDelay(input);
    const record = manager.records.get(name);
    if (!record) throw noSuchTenant(name, 'name');
    const refused = retirementRefusalOf(record);
    if (refused) throw refused;
    await this.#writer.change(name, by, async (found) => {
      requireTenancy(found, input);
      if (expectRetired && found && this.#writer.standingOf(found) === 'wanted')
        throw refusal(
          'CONFLICT',
          `${quote(name)} is a live tenant, so nothing was changed.`,
          'expectRetired',
        );
      const ours = found?.metadata.uid === record.uid && this.#writer.standingOf(found) !== 'unrelated';
      if (!ours || found.metadata.deletionTimestamp) return;
      // Only the commitment notices an onboarding that the cache has yet to hear of.
      if (mode === 'PURGE' && delay === undefined)
        return this.#purge(
          isMadeForTenant(found) && !expectRetired ? found : await this.#commitToPurge(found),
        );
      if (isBeingPurged(found))
        throw refusal('CONFLICT', `The purge of ${quote(name)} has begun, and cannot be put off.`, 'name');
      await this.#detach(found, {
        purgeAt: delay === undefined ? null : clock.now() + delay * 1000,
        purging: null,
      });
    });
    const done = (later: NamespaceRecord): boolean =>
      later.uid !== record.uid ||
      (later.phase === 'REMOVED' && !caches.namespaces.get('', name)?.metadata.deletionTimestamp);
    return (await manager.records.waitFor(name, wait ? done : () => true, waitMs)) ?? record;
  }

  /** When the namespace is to be purged, if it is. A purge that has begun is due at once. */
  purgeTimeOf(namespace: Namespace): number | undefined {
    if (namespace.metadata.deletionTimestamp || this.#writer.standingOf(namespace) !== 'former')
      return undefined;
    return isBeingPurged(namespace) ? 0 : purgeTimeIn(namespace);
  }

  /** Tells whether it has purged the tenant. */
  purgeIfDue(name: string): Promise<boolean> {
    return this.#writer.change(name, undefined, async (found) => {
      if (!found || (this.purgeTimeOf(found) ?? Number.POSITIVE_INFINITY) > this.#deps.clock.now())
        return false;
      await this.#purge(await this.#commitToPurge(found));
      return true;
    });
  }

  /** Calls off the purge that `live` shows, unless a retirement has set another since. */
  cancelPurge(live: Namespace): Promise<void> {
    const dateOn = (namespace: Namespace) =>
      namespace.metadata.annotations?.[namespaceMarks.fields.purgeAt.key];
    return this.#writer.change(live.metadata.name, undefined, async (found) => {
      if (found?.metadata.uid === live.metadata.uid && dateOn(found) === dateOn(live))
        await this.#writer.patch(found, { marks: { purgeAt: null } });
    });
  }

  /** Whether it was a login's, and an admin has purged it and not onboarded it again. */
  wasPurged(name: string): boolean {
    return this.#tombstones.get(name) !== undefined;
  }

  #detach(
    namespace: Namespace,
    marks: { purgeAt?: number | null; purging: true | null },
  ): Promise<Namespace> {
    const detached = namespaceMarks.read(namespace, 'detached') ?? this.#deps.clock.now();
    return this.#writer.patch(namespace, {
      labels: { [labels.managed]: null },
      marks: { ...marks, detached, onboarded: null, domains: null },
    });
  }

  /**
   * The point of no return. It fails if the namespace has changed since it was read, so an onboarding that came
   * first wins. From here on none can bring back half a tenant, and a leader finishes what is cut short.
   */
  #commitToPurge(namespace: Namespace): Promise<Namespace> {
    if (!isBeingPurged(namespace)) return this.#detach(namespace, { purging: true });
    // Still a write, since the purge may have ended, and a new tenant come, unseen by the cache.
    return this.#writer.patch(namespace, { marks: { purging: true } });
  }

  async #purge(namespace: Namespace): Promise<void> {
    const { cluster, archives, tokens, provisioner, clock } = this.#deps;
    const { metadata } = namespace;
    const owner = ownerOf(namespace);
    if (owner && !this.wasPurged(metadata.name)) await this.#tombstones.add(metadata.name, owner);
    if (isMadeForTenant(namespace)) {
      // First, since the rest follows from it even if we get no further.
      await cluster.delete(kinds.namespace, metadata);
      await tokens.revokeAll(metadata.uid);
      return archives.discardAll(metadata.uid);
    }
    await tokens.revokeAll(metadata.uid);
    // The right to touch these ends with the tenancy.
    await provisioner.withAccess(metadata.name, () =>
      this.#deleteAll(Object.values(configurationKinds), {
        namespace: metadata.name,
        labels: { [labels.configuration]: 'true' },
      }),
    );
    await this.#deleteAll(purgedKinds, { namespace: metadata.name });
    await archives.discardAll(metadata.uid);
    const cleared = clearingSettings(namespace);
    const ended = { detached: null, purgeAt: null, purging: null, importing: null, importedFrom: null };
    const patch = patchFor({ ...cleared, marks: { ...cleared.marks, ...ended, purged: clock.now() } });
    // Not conditional, since the tenant's phase is being written there meanwhile.
    await cluster.patch(kinds.namespace, metadata, { metadata: patch });
  }

  async #deleteAll(doomed: readonly Kind[], scope: Scope): Promise<void> {
    const { cluster } = this.#deps;
    for (const kind of doomed) {
      const listing = await cluster.list(kind, scope).catch(ignoring('NotServed'));
      for (const object of listing?.items ?? []) await cluster.delete(kind, object.metadata);
    }
  }
}

/** Why the tenant cannot be retired, if it cannot. */
export function retirementRefusalOf({ name, source }: NamespaceRecord): Refusal | undefined {
  if (source !== 'ENV') return undefined;
  const settings = 'FISSION_RESOURCE_NAMESPACES and FISSION_DEFAULT_NAMESPACE';
  return refusal('CONFLICT', `${quote(name)} is a static tenant. Take it out of ${settings} first.`, 'name');
}

function requireSoundDelay({ mode, purgeAfterSeconds: delay }: RetirementInput): void {
  if (delay === undefined) return;
  const field = 'purgeAfterSeconds';
  if (mode === 'DETACH') throw refusal('INVALID', 'DETACH keeps the data, so it takes no delay.', field);
  if (delay < 1) throw refusal('INVALID', `The delay must be at least 1 second, not ${delay}.`, field);
}
