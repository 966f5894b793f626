import { namespaceMarks } from '../../cluster/annotations.ts';
import { isOurs } from '../../cluster/markers.ts';
import type { ClusterObject, Namespace } from '../../cluster/objects.ts';
import { asRefusal } from '../../cluster/refusals.ts';
import type { CodeLimits } from '../../code/code-input.ts';
import { configurationFields } from '../../fetcher/configuration-files.ts';
import type { Clock } from '../../lib/clock.ts';
import { sha256OfFile } from '../../lib/files.ts';
import { KeyedLock } from '../../lib/keyed-lock.ts';
import { quote, type Refusal, refusal } from '../../lib/refusal.ts';
import { type Bundle, readBundle } from '../../storage/zip/bundle.ts';
import type { TenancyPolicy } from '../../tenants/facts.ts';
import { checkOnboarding } from '../../tenants/onboarding-input.ts';
import { isLive } from '../../tenants/record.ts';
import type { RecordStore } from '../../tenants/record-store.ts';
import { termsGiven } from '../../tenants/setting-changes.ts';
import type { TenantService } from '../../tenants/tenant-service.ts';
import { hasUnfinishedImport } from '../../tenants/unfinished-import.ts';
import type { Languages } from '../../workloads/index.ts';
import { settingsToImport, withoutMissingPlan } from './exported-settings.ts';
import { type ExportedTenant, exportFormat } from './format.ts';
import { type Destination, planImport, requireFit, requireSoundCode } from './import-plan.ts';
import { Omissions } from './omissions.ts';
import { type ContentDeps, createContents, deleteContents } from './tenant-contents.ts';

export interface ImportDeps extends ContentDeps {
  readonly clock: Clock;
  readonly records: RecordStore;
  readonly languages: Languages;
  readonly limits: CodeLimits;
  readonly tenants: TenantService;
  readonly policy: TenancyPolicy;
  readonly ownNamespace: string;
}

export interface ImportOptions {
  /** In place of the name that the tenant had. */
  readonly name?: string | undefined;
  readonly allowPartial: boolean;
}

export interface ImportResult {
  readonly name: string;
  /** False if this very file had been imported there already. */
  readonly changed: boolean;
  readonly suspended: boolean;
  readonly functions: number;
  /** The host names that the file has given it. */
  readonly domains: readonly string[];
  readonly leftOut: readonly string[];
}

/**
 * Makes a tenant from an export. It stays suspended until it is whole, so nothing of it runs early, and
 * nobody can add to it: whatever an unfinished import has left is therefore the next one's to delete.
 */
export class TenantImport {
  readonly #deps: ImportDeps;

  readonly #imports = new KeyedLock();

  constructor(deps: ImportDeps) {
    this.#deps = deps;
  }

  /** `onName` hears which tenant it is about, as soon as that is known. */
  run(
    path: string,
    options: ImportOptions & { readonly by: string },
    onName: (name: string) => void,
  ): Promise<ImportResult> {
    const { clock, caches, languages, functions, domains, policy } = this.#deps;
    return readBundle(path, exportFormat, async (bundle) => {
      const name = options.name ?? bundle.contents.name;
      onName(name);
      const omissions = new Omissions();
      const namespace = caches.namespaces.get('', name);
      const file = withoutMissingPlan(bundle.contents, namespace, policy, omissions.add);
      const memoryQuota = termsGiven(namespace, settingsToImport(file, namespace), policy).quota?.[
        'limits.memory'
      ];
      const destination: Destination = {
        name,
        now: clock.now(),
        languages,
        memoryProblemOf: ({ memory, executor }) =>
          functions.memoryProblemOf({ memory, executor }, memoryQuota),
        domainProblemOf: (host) => domains.refusalOf(name, host)?.message,
      };
      const plan = await planImport(file, destination, omissions.add);
      omissions.requireNone(options);
      const digest = await sha256OfFile(path);
      const outcome = await this.#imports.run(name, () => this.#carryOut(plan, bundle, digest, options.by));
      const hosts = plan.domains?.map(({ host }) => host) ?? [];
      return { name, ...outcome, functions: plan.functions.length, domains: hosts, leftOut: omissions.all };
    });
  }

  async #carryOut(
    plan: ExportedTenant,
    files: Bundle<unknown>,
    digest: string,
    by: string,
  ): Promise<Pick<ImportResult, 'changed' | 'suspended'>> {
    const { caches, tenants, policy, limits, ownNamespace } = this.#deps;
    const { name, owner, suspended } = plan;
    checkOnboarding(plan, ownNamespace);
    const found = caches.namespaces.get('', name);
    // Onboarding refuses one that is being deleted, in its own words.
    const namespace = found?.metadata.deletionTimestamp ? undefined : found;
    if (namespace && (await this.#isTaken(namespace))) {
      // The answer to an earlier try may have been lost.
      if (namespaceMarks.read(namespace, 'importedFrom') !== digest) throw notEmpty(name);
      return { changed: false, suspended: namespaceMarks.read(namespace, 'suspended') === true };
    }
    const settings = settingsToImport(plan, namespace);
    requireFit(plan, termsGiven(namespace, settings, policy).quota ?? {});
    await requireSoundCode(plan, files, limits);

    const { record: tenant } = await tenants.onboarding.onboard({ name, owner, ...settings }, true, by);
    if (tenant.phase !== 'ACTIVE') {
      const reason = tenant.lastError ?? 'it is taking long';
      throw refusal('NOT_READY', `${quote(name)} cannot be onboarded yet: ${reason}`);
    }
    await tenants.settings.beginImport(name, by, async (current) => {
      if (await this.#isTaken(current)) throw notEmpty(name);
    });
    try {
      const target = { name, uid: tenant.uid, byImport: true } as const;
      await deleteContents(this.#deps, target);
      await createContents(this.#deps, target, plan, files);
      await tenants.settings.finishImport(name, by, digest, suspended);
    } catch (error) {
      throw asUnfinished(name, error);
    }
    return { changed: true, suspended };
  }

  /** Whether it holds anything that an import may not delete. It refuses a namespace that is not served. */
  async #isTaken(namespace: Namespace): Promise<boolean> {
    const { caches, records } = this.#deps;
    const { name } = namespace.metadata;
    const tenant = records.get(name);
    // A name in a file is no reason to take a namespace over, and its secrets cannot be seen from outside.
    if (!tenant || !isLive(tenant)) throw notServed(name);
    const cached = [
      caches.functions,
      caches.packages,
      caches.environments,
      caches.httpTriggers,
      caches.timeTriggers,
    ];
    const objects = cached.flatMap((cache): ClusterObject[] => cache.in(name));
    if (hasUnfinishedImport(namespace)) return !objects.every(isOurs);
    for (const field of configurationFields)
      objects.push(...(await this.#deps.configuration.list(tenant, field)));
    return objects.length > 0;
  }
}

function notServed(name: string): Refusal {
  const remedy = 'Onboard it first, or import under another name with --as.';
  return refusal('CONFLICT', `The namespace ${quote(name)} exists, but is not served. ${remedy}`);
}

function notEmpty(name: string): Refusal {
  const remedy = 'Import under another name with --as, or purge it first.';
  return refusal(
    'ALREADY_EXISTS',
    `${quote(name)} is not empty, and an import overwrites nothing. ${remedy}`,
  );
}

function asUnfinished(name: string, error: unknown): unknown {
  const refused = asRefusal(error);
  const state = `${quote(name)} is incomplete, and stays suspended until it is imported again.`;
  return refused ? refusal(refused.code, `${refused.message}\n${state}`) : error;
}
