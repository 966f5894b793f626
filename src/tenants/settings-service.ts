import type { Namespace } from '../cluster/objects.ts';
import { Problems } from '../lib/refusal.ts';
import type { NamespaceManager } from './manager.ts';
import {
  isRetired,
  type NamespaceEdit,
  type NamespaceWriter,
  noSuchTenant,
  requireTenancy,
  type TenantChoice,
  waitMs,
} from './namespace-writer.ts';
import type { Plans } from './plans/plans.ts';
import type { NamespaceRecord } from './record.ts';
import { collectSettingProblems, editFor, type SettingChanges } from './setting-changes.ts';
import { hasUnfinishedImport } from './unfinished-import.ts';

export interface SettingsDeps {
  readonly manager: NamespaceManager;
  readonly plans: Plans;
}

/** Changes live tenants' settings. Each change resolves once the tenant's parts have acted on it. */
export class SettingsService {
  readonly #deps: SettingsDeps;
  readonly #writer: NamespaceWriter;

  constructor(deps: SettingsDeps, writer: NamespaceWriter) {
    this.#deps = deps;
    this.#writer = writer;
  }

  async update(tenant: TenantChoice, changes: SettingChanges, by: string): Promise<NamespaceRecord> {
    const problems = new Problems();
    collectSettingProblems(problems, changes);
    problems.throwIfAny();
    return this.#deps.plans.assigning(changes.plan || undefined, 'plan', () =>
      this.#configure(tenant, by, (namespace) => editFor(namespace, changes)),
    );
  }

  setSuspended(tenant: TenantChoice, suspended: boolean, by: string): Promise<NamespaceRecord> {
    return this.#configure(tenant, by, (namespace) => ({
      marks: {
        suspended: suspended || null,
        // Once it has been in use, what it holds is no longer an import's to delete.
        importing: (suspended && hasUnfinishedImport(namespace)) || null,
      },
    }));
  }

  /** Suspends the tenant for an import. No change comes between `check`, which may refuse, and that. */
  beginImport(
    name: string,
    by: string,
    check: (namespace: Namespace) => Promise<void>,
  ): Promise<NamespaceRecord> {
    return this.#configure({ name }, by, async (namespace) => {
      await check(namespace);
      return { marks: { suspended: true, importing: true, importedFrom: null } };
    });
  }

  finishImport(name: string, by: string, digest: string, suspended: boolean): Promise<NamespaceRecord> {
    return this.#configure({ name }, by, () => ({
      marks: { suspended: suspended || null, importing: null, importedFrom: digest },
    }));
  }

  async #configure(
    tenant: TenantChoice,
    by: string,
    edit: (namespace: Namespace) => NamespaceEdit | Promise<NamespaceEdit>,
  ): Promise<NamespaceRecord> {
    const { name } = tenant;
    const namespace = await this.#writer.change(name, by, async (found) => {
      requireTenancy(found, tenant);
      const standing = found && this.#writer.standingOf(found);
      if (standing === 'former' && !found?.metadata.deletionTimestamp) throw isRetired(name);
      if (!found || standing !== 'wanted') throw noSuchTenant(name, 'name');
      return this.#writer.patch(found, await edit(found));
    });
    await this.#deps.manager.caughtUp(name, waitMs);
    return this.#writer.recordOf(namespace);
  }
}
