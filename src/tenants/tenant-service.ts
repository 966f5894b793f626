import * as z from 'zod';
import type { Cache } from '../cluster/cache.ts';
import type { Namespace, NamespaceId, Secret } from '../cluster/objects.ts';
import type { Metering } from '../workloads/index.ts';
import { NamespaceWriter, type NamespaceWriterDeps, noSuchTenant, waitMs } from './namespace-writer.ts';
import { Onboarding, type OnboardingDeps } from './onboarding.ts';
import { OwnSecrets } from './own-secrets.ts';
import { type QuotaReport, quotaReport } from './quota.ts';
import { isSettled, type NamespaceRecord } from './record.ts';
import { Retirement, type RetirementDeps } from './retirement.ts';
import { type SettingsDeps, SettingsService } from './settings-service.ts';

export interface TenantServiceDeps extends NamespaceWriterDeps, OnboardingDeps, RetirementDeps, SettingsDeps {
  readonly ownSecrets: Cache<Secret>;
  readonly metering: Metering | undefined;
}

/**
 * What admins do to tenants. It writes to the Namespace, and the manager reacts to that just as it does to
 * `kubectl label`. Only a purge also deletes what the tenant has. `by` names the caller for the timeline.
 */
export class TenantService {
  readonly onboarding: Onboarding;
  readonly retirement: Retirement;
  readonly settings: SettingsService;
  readonly writer: NamespaceWriter;
  readonly #deps: TenantServiceDeps;

  constructor(deps: TenantServiceDeps) {
    const login = z.object({ issuer: z.string(), subject: z.string() });
    /** The owners of purged namespaces, by name, so that logging in does not undo a purge. */
    const tombstones = new OwnSecrets(deps.cluster, deps.ownSecrets, 'tombstone', login);
    this.#deps = deps;
    this.writer = new NamespaceWriter(deps);
    this.onboarding = new Onboarding(deps, this.writer, tombstones);
    this.retirement = new Retirement(deps, this.writer, tombstones);
    this.settings = new SettingsService(deps, this.writer);
  }

  /** Its record, if it is or was a tenant. */
  async recordFor(namespace: Namespace): Promise<NamespaceRecord | undefined> {
    return this.writer.standingOf(namespace) === 'unrelated' ? undefined : this.writer.recordOf(namespace);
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

  resync(name: string): NamespaceRecord {
    const record = this.#deps.manager.records.get(name);
    if (!record || record.phase === 'REMOVED') throw noSuchTenant(name, 'name');
    this.#deps.manager.resync(name);
    return record;
  }
}
