import * as z from 'zod';
import type { MarkChanges } from '../cluster/annotation-codec.ts';
import { namespaceMarks } from '../cluster/annotations.ts';
import type { Cache } from '../cluster/cache.ts';
import type { CachedCluster } from '../cluster/cached-cluster.ts';
import type { Caches } from '../cluster/caches.ts';
import { failedWith, ignoring } from '../cluster/index.ts';
import { configurationKinds, type Kind, kinds, unsupportedFissionKinds } from '../cluster/kinds.ts';
import { labels } from '../cluster/markers.ts';
import type { Namespace, NamespaceId, Secret, StringMap } from '../cluster/objects.ts';
import type { Clock } from '../lib/clock.ts';
import { KeyedLock } from '../lib/keyed-lock.ts';
import type { MergePatch } from '../lib/merge-patch.ts';
import { Problems, quote, type Refusal, refusal } from '../lib/refusal.ts';
import type { Archives } from '../storage/archives/archives.ts';
import type { Metering } from '../workloads/index.ts';
import { factsOf, type TenancyPolicy } from './facts.ts';
import { type Login, namespaceOfLogin, ownerMarks, ownerOf } from './logins.ts';
import type { NamespaceManager } from './manager.ts';
import { checkOnboarding, type OnboardingInput } from './onboarding-input.ts';
import { OwnSecrets } from './own-secrets.ts';
import type { Plans } from './plans/plans.ts';
import { explainPolicyDenial } from './policy-denial.ts';
import type { Provisioner } from './provisioner/provisioner.ts';
import {
  collectQuotaProblems,
  type QuotaChanges,
  type QuotaReport,
  quotaOverridesAfter,
  quotaReport,
} from './quota.ts';
import { isLive, isSettled, type NamespaceRecord } from './record.ts';
import type { RecordFeed } from './record-feed.ts';
import type { Tokens } from './tokens.ts';
import { hasUnfinishedImport } from './unfinished-import.ts';

export interface TenantServiceDeps {
  readonly clock: Clock;
  readonly cluster: CachedCluster;
  readonly caches: Caches;
  readonly manager: NamespaceManager;
  readonly provisioner: Pick<Provisioner, 'withAccess'>;
  readonly archives: Archives;
  readonly policy: TenancyPolicy;
  readonly ownNamespace: string;
  readonly ownSecrets: Cache<Secret>;
  readonly tokens: Tokens;
  readonly plans: Plans;
  readonly feed: RecordFeed;
  /** Orders all changes made through the API to one namespace and its contents. */
  readonly locks: KeyedLock;
  /** Why the router could not give this namespace its host or its prefix, if it could not. */
  readonly nameConflict: (namespace: string) => string | undefined;
  readonly metering: Metering | undefined;
}

export type RetireMode = 'DETACH' | 'PURGE';
type Marks = MarkChanges<typeof namespaceMarks>;

const waitMs = 30_000;
/** Each takes a connection of its own, and a batch's thousand handshakes at once would outlast their deadlines. */
const writesAtOnce = 32;
/** Whom the timeline credits with a login's own tenant. A demo login's name is its credential. */
const bySignIn = 'sign-in';
const consoleLabel = 'fission-console';

export function noSuchTenant(name: string, field: string): Refusal {
  return refusal('NOT_FOUND', `${quote(name)} is not a tenant.`, field);
}

/**
 * What admins do to tenants. It writes to the Namespace, and the manager reacts to that just as it does to
 * `kubectl label`. Only a purge also deletes what the tenant has. `by` names the caller for the timeline.
 */
export class TenantService {
  readonly #deps: TenantServiceDeps;
  /** The owners of purged namespaces, by name, so that logging in does not undo a purge. */
  readonly #tombstones: OwnSecrets<Login>;
  readonly #lanes = new KeyedLock();
  #onboardings = 0;

  constructor(deps: TenantServiceDeps) {
    this.#deps = deps;
    const login = z.object({ issuer: z.string(), subject: z.string() });
    this.#tombstones = new OwnSecrets(deps.cluster, deps.ownSecrets, 'tombstone', login);
  }

  /** Creates or labels the namespace. With `wait`, resolves once the tenant is ACTIVE or FAILED. */
  async onboard(input: OnboardingInput, wait: boolean, by: string): Promise<NamespaceRecord> {
    checkOnboarding(input, this.#deps.ownNamespace);
    return this.#deps.feed.creditingOnboarding(input.name, by, () => this.#onboard(input, wait, by));
  }

  async #onboard(input: OnboardingInput, wait: boolean, by: string): Promise<NamespaceRecord> {
    const namespace = await this.#change(input.name, by, async (found) => {
      if (found?.metadata.deletionTimestamp) return found;
      const owner = input.owner ?? this.#tombstones.get(input.name);
      const made = await this.#lanes
        .run(String(this.#onboardings++ % writesAtOnce), () =>
          found ? this.#label(found, input) : this.#create({ ...input, owner }),
        )
        .catch(explainPolicyDenial);
      await this.#tombstones.delete(input.name);
      return made;
    });
    // Checked on the result, since the cache may not have heard of the deletion yet.
    if (namespace.metadata.deletionTimestamp) {
      const message = `${quote(input.name)} is still being deleted. Onboard it again once it is gone.`;
      throw refusal('CONFLICT', message, 'name');
    }
    // Not the phase alone: a static tenant that was missing stays FAILED, with no error, while it registers.
    const hasResult = ({ phase, lastError }: NamespaceRecord): boolean =>
      phase === 'ACTIVE' || (phase === 'FAILED' && lastError !== undefined);
    return this.#recordOf(namespace, (record) => isLive(record) && (!wait || hasResult(record)));
  }

  /** A login's new namespace, or whatever proves to have that name already. */
  createFor(owner: Login): Promise<Namespace> {
    const name = namespaceOfLogin(owner);
    return this.#change(name, bySignIn, async (found) => found ?? this.#create({ name, owner }));
  }

  /** Gives the namespace to the login, provided that it is a tenant and has no owner. */
  claim({ metadata: { name } }: Namespace, login: Login): Promise<Namespace> {
    return this.#change(name, bySignIn, async (found) => {
      if (!found) throw noSuchTenant(name, 'name');
      if (ownerOf(found) || this.#standingOf(found) === 'unrelated') return found;
      const metadata = {
        resourceVersion: found.metadata.resourceVersion,
        annotations: namespaceMarks.write(ownerMarks(login)),
      };
      return this.#deps.cluster.patch(kinds.namespace, found.metadata, { metadata });
    });
  }

  /** Whether it was a login's, and an admin has purged it and not onboarded it again. */
  wasPurged(name: string): boolean {
    return this.#tombstones.get(name) !== undefined;
  }

  /** Its record, if it is or was a tenant. */
  async recordFor(namespace: Namespace): Promise<NamespaceRecord | undefined> {
    return this.#standingOf(namespace) === 'unrelated' ? undefined : this.#recordOf(namespace, () => true);
  }

  /** The record once its registration has had a first result, or after 30 s. */
  async settled(record: NamespaceRecord): Promise<NamespaceRecord> {
    const { manager } = this.#deps;
    if (manager.isSettingUp(record.name)) await manager.caughtUp(record.name, waitMs);
    const later = await manager.records.waitFor(record.name, isSettled, waitMs);
    return later?.uid === record.uid ? later : record;
  }

  quotaOf(tenant: NamespaceId): QuotaReport[] {
    const { manager, caches, metering } = this.#deps;
    return manager.records.serves(tenant) ? quotaReport(caches, tenant.name, metering) : [];
  }

  /** With `wait`, resolves once the tenant is REMOVED and nothing of it is still being deleted. */
  async retire(name: string, mode: RetireMode, wait: boolean, by: string): Promise<NamespaceRecord> {
    const { manager, caches } = this.#deps;
    const record = manager.records.get(name);
    if (!record) throw noSuchTenant(name, 'name');
    if (record.source === 'ENV') {
      const settings = 'FISSION_RESOURCE_NAMESPACES and FISSION_DEFAULT_NAMESPACE';
      throw refusal(
        'CONFLICT',
        `${quote(name)} is a static tenant. Take it out of ${settings} first.`,
        'name',
      );
    }
    await this.#change(name, by, async (found) => {
      const ours = found?.metadata.uid === record.uid && this.#standingOf(found) !== 'unrelated';
      if (!ours || found.metadata.deletionTimestamp) return;
      await (mode === 'PURGE' ? this.#purge(found) : this.#detach(found));
    });
    const done = (later: NamespaceRecord): boolean =>
      later.uid !== record.uid ||
      (later.phase === 'REMOVED' && !caches.namespaces.get('', name)?.metadata.deletionTimestamp);
    return (await manager.records.waitFor(name, wait ? done : () => true, waitMs)) ?? record;
  }

  resync(name: string): NamespaceRecord {
    const record = this.#deps.manager.records.get(name);
    if (!record || record.phase === 'REMOVED') throw noSuchTenant(name, 'name');
    this.#deps.manager.resync(name);
    return record;
  }

  setSuspended(name: string, suspended: boolean, by: string): Promise<NamespaceRecord> {
    return this.#configure(name, by, (namespace) => ({
      suspended: suspended || null,
      // Once it has been in use, what it holds is no longer an import's to delete.
      importing: (suspended && hasUnfinishedImport(namespace)) || null,
    }));
  }

  /** Suspends the tenant for an import. No change comes between `check`, which may refuse, and that. */
  beginImport(
    name: string,
    by: string,
    check: (namespace: Namespace) => Promise<void>,
  ): Promise<NamespaceRecord> {
    return this.#configure(name, by, async (namespace) => {
      await check(namespace);
      return { suspended: true, importing: true, importedFrom: null };
    });
  }

  finishImport(name: string, by: string, digest: string, suspended: boolean): Promise<NamespaceRecord> {
    return this.#configure(name, by, () => ({
      suspended: suspended || null,
      importing: null,
      importedFrom: digest,
    }));
  }

  async updateQuota(name: string, changes: QuotaChanges, by: string): Promise<NamespaceRecord> {
    const problems = new Problems();
    collectQuotaProblems(problems, changes);
    problems.throwIfAny();
    return this.#configure(name, by, (namespace) => ({ quota: quotaOverridesAfter(namespace, changes) }));
  }

  /** Changes a live tenant's settings, and resolves once its parts have acted on them. */
  async #configure(
    name: string,
    by: string,
    marksFor: (namespace: Namespace) => Marks | Promise<Marks>,
  ): Promise<NamespaceRecord> {
    const { manager } = this.#deps;
    const namespace = await this.#change(name, by, async (found) => {
      if (!found || this.#standingOf(found) !== 'wanted') throw noSuchTenant(name, 'name');
      return this.#patch(found, {}, await marksFor(found));
    });
    await manager.caughtUp(name, waitMs);
    return this.#recordOf(namespace, () => true);
  }

  /** Works from the cached namespace, and once more from the real one if the cache proves to be behind. */
  #change<T>(name: string, by: string, change: (found: Namespace | undefined) => Promise<T>): Promise<T> {
    const { locks, caches, cluster, feed } = this.#deps;
    const attempt = async (): Promise<T> => {
      try {
        return await change(caches.namespaces.get('', name));
      } catch (error) {
        if (!failedWith(error, 'AlreadyExists', 'NotFound', 'Conflict')) throw error;
        return change(await cluster.get(kinds.namespace, { name }));
      }
    };
    return locks.run(name, () => feed.crediting(name, by, attempt));
  }

  #create({ owner, ...input }: OnboardingInput): Promise<Namespace> {
    this.#requireRoutableName(input.name);
    return this.#deps.cluster.create(kinds.namespace, {
      metadata: {
        name: input.name,
        labels: {
          ...input.labels,
          ...(owner && { [labels.console]: consoleLabel }),
          [labels.managed]: 'true',
        },
        annotations: namespaceMarks.write({
          ...ownerMarks(owner),
          created: true,
          onboarded: this.#deps.clock.now(),
          quota: quotaOverridesAfter(undefined, input.quota ?? {}),
        }),
      },
    });
  }

  async #label(namespace: Namespace, input: OnboardingInput): Promise<Namespace> {
    const { name } = namespace.metadata;
    if (this.#standingOf(namespace) !== 'wanted') this.#requireRoutableName(name);
    if (input.owner && (ownerOf(namespace) ?? input.owner).issuer !== input.owner.issuer)
      throw refusal('CONFLICT', `${quote(name)} belongs to a login of another issuer.`, 'owner');
    const labelled = await this.#patch(
      namespace,
      { ...input.labels, [labels.managed]: 'true' },
      {
        ...ownerMarks(input.owner),
        detached: null,
        onboarded: namespaceMarks.read(namespace, 'onboarded') ?? this.#deps.clock.now(),
        quota: input.quota && quotaOverridesAfter(namespace, input.quota),
      },
    );
    if (input.quota && this.#standingOf(namespace) === 'wanted')
      await this.#deps.manager.caughtUp(name, waitMs);
    return labelled;
  }

  #requireRoutableName(name: string): void {
    const conflict = this.#deps.nameConflict(name);
    if (conflict) throw refusal('CONFLICT', conflict, 'name');
  }

  #detach(namespace: Namespace): Promise<Namespace> {
    const detached = namespaceMarks.read(namespace, 'detached') ?? this.#deps.clock.now();
    return this.#patch(namespace, { [labels.managed]: null }, { onboarded: null, detached });
  }

  async #purge(namespace: Namespace): Promise<void> {
    const { cluster, archives, tokens, provisioner } = this.#deps;
    const { metadata } = namespace;
    const owner = ownerOf(namespace);
    if (owner && !this.wasPurged(metadata.name)) await this.#tombstones.add(metadata.name, owner);
    if (namespaceMarks.read(namespace, 'created') || metadata.labels?.[labels.console] === consoleLabel) {
      // First, since the rest follows from it even if we get no further.
      await cluster.delete(kinds.namespace, metadata);
      await tokens.revokeAll(metadata.uid);
      return archives.discardAll(metadata.uid);
    }
    await tokens.revokeAll(metadata.uid);
    // The right to touch these ended with the tenancy, if it was detached earlier.
    await provisioner.withAccess(metadata.name, () => this.#deleteConfiguration(metadata.name));
    // Detached first and unmarked last: a purge that is cut short leaves a tenant that can be purged again.
    const detached = await this.#detach(namespace);
    const { httpTrigger, timeTrigger, environment } = kinds;
    const doomed: Kind[] = [
      ...unsupportedFissionKinds,
      kinds.canaryConfig,
      httpTrigger,
      timeTrigger,
      kinds.function,
      kinds.package,
      environment,
    ];
    for (const kind of doomed) {
      const listing = await cluster.list(kind, { namespace: metadata.name }).catch(ignoring('NotServed'));
      for (const object of listing?.items ?? []) await cluster.delete(kind, object.metadata);
    }
    await archives.discardAll(metadata.uid);
    const unmarked = { detached: null, suspended: null, quota: null, importing: null, importedFrom: null };
    await this.#patch(detached, {}, { ...unmarked, purged: this.#deps.clock.now() });
  }

  async #deleteConfiguration(namespace: string): Promise<void> {
    const { cluster } = this.#deps;
    const scope = { namespace, labels: { [labels.configuration]: 'true' } };
    for (const kind of Object.values(configurationKinds)) {
      for (const object of (await cluster.list(kind, scope)).items)
        await cluster.delete(kind, object.metadata);
    }
  }

  #patch({ metadata }: Namespace, labelChanges: MergePatch<StringMap>, marks: Marks): Promise<Namespace> {
    const patch = { metadata: { labels: labelChanges, annotations: namespaceMarks.write(marks) } };
    return this.#deps.cluster.patch(kinds.namespace, metadata, patch);
  }

  async #recordOf(
    { metadata }: Namespace,
    test: (record: NamespaceRecord) => boolean,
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

  #standingOf(namespace: Namespace): string | undefined {
    return factsOf(namespace.metadata.name, namespace, this.#deps.policy)?.standing;
  }
}
