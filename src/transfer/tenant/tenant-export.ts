import { join } from 'node:path';
import { namespaceMarks } from '../../cluster/annotations.ts';
import type { Cache } from '../../cluster/cache.ts';
import { isPending } from '../../cluster/fission.ts';
import { ignoring } from '../../cluster/index.ts';
import { kinds } from '../../cluster/kinds.ts';
import { makerOf } from '../../cluster/markers.ts';
import type { ClusterObject } from '../../cluster/objects.ts';
import type { ConfigurationField } from '../../fetcher/configuration-files.ts';
import { isUnused } from '../../functions/changes/leftovers.ts';
import type { ConfigurationService } from '../../functions/configuration/configuration-service.ts';
import { quote, refusal } from '../../lib/refusal.ts';
import type { Archives } from '../../storage/archives/archives.ts';
import type { Spool } from '../../storage/spool.ts';
import { type AddFile, writeBundle } from '../../storage/zip/bundle.ts';
import { domainsOf } from '../../tenants/domain-claims.ts';
import { ownerOf } from '../../tenants/logins.ts';
import { noSuchTenant } from '../../tenants/namespace-writer.ts';
import type { QuotaDeps } from '../../tenants/quota-gate.ts';
import type { NamespaceRecord } from '../../tenants/record.ts';
import { changeTenant, type TenantChangeDeps } from '../../tenants/tenant-changes.ts';
import { hasUnfinishedImport } from '../../tenants/unfinished-import.ts';
import { exportCode } from './exported-code.ts';
import * as exported from './exported-objects.ts';
import { exportedTenantSettings } from './exported-settings.ts';
import { type ExportedFunction, type ExportedTenant, exportFormat } from './format.ts';
import { withoutLooseTriggers } from './loose-triggers.ts';
import { type LeaveOut, Omissions } from './omissions.ts';

export interface ExportDeps extends TenantChangeDeps, QuotaDeps {
  readonly archives: Archives;
  readonly spool: Spool;
  readonly configuration: ConfigurationService;
}

/** Writes tenants to files that `TenantImport` reads, on either backend. */
export class TenantExport {
  readonly #deps: ExportDeps;

  constructor(deps: ExportDeps) {
    this.#deps = deps;
  }

  /** Lends `send` the file. Changes through the API wait while it is written, but not while it is sent. */
  run(
    tenant: NamespaceRecord,
    options: { readonly allowPartial: boolean },
    send: (path: string) => Promise<void>,
  ): Promise<void> {
    return this.#deps.spool.withFolder(async (folder) => {
      const path = join(folder, 'export.zip');
      await changeTenant(this.#deps, tenant, 'allowed', () =>
        writeBundle(path, exportFormat, async (add) => {
          const omissions = new Omissions();
          const contents = await this.#describe(tenant, add, join(folder, 'code'), omissions.add);
          omissions.requireNone(options);
          return { ...contents, leftOut: omissions.all };
        }),
      );
      await send(path);
    });
  }

  async #describe(
    tenant: NamespaceRecord,
    add: AddFile,
    scratchFile: string,
    leaveOut: LeaveOut,
  ): Promise<ExportedTenant> {
    const { cluster, caches, archives, clock, configuration } = this.#deps;
    const namespace = caches.namespaces.get('', tenant.name);
    if (!namespace) throw noSuchTenant(tenant.name, 'name');
    if (hasUnfinishedImport(namespace))
      throw refusal('CONFLICT', `The import of ${quote(tenant.name)} has not finished.`);
    // Of two routes that match equally well, the older one wins.
    const oldestFirst = <T extends ClusterObject>(cache: Cache<T>): T[] =>
      cache
        .in(tenant.name)
        .sort(
          ({ metadata: a }, { metadata: b }) =>
            a.creationTimestamp.localeCompare(b.creationTimestamp) || a.name.localeCompare(b.name),
        );
    const listed = async (field: ConfigurationField) =>
      (await configuration.list(tenant, field)).map((each) =>
        exported.exportedConfiguration(field, each, leaveOut),
      );

    const [secrets, configMaps] = [await listed('secrets'), await listed('configmaps')];
    const functions: ExportedFunction[] = [];
    for (const fn of oldestFirst(caches.functions)) {
      const settings = exported.exportedSettings(fn, { secrets, configmaps: configMaps }, leaveOut);
      const codeExport = { cluster, caches, archives, tenant, secrets, scratchFile, add, leaveOut };
      const exportedCode =
        settings.executor === 'container' ? { revisions: [] } : await exportCode(codeExport, fn);
      if (exportedCode) functions.push({ ...settings, ...exportedCode });
    }
    for (const pkg of caches.packages
      .in(tenant.name)
      .filter((each) => !makerOf(each) && isUnused(caches, each)))
      leaveOut(`The package ${quote(pkg.metadata.name)}, which no function uses.`);
    const canaryConfigs = await cluster
      .list(kinds.canaryConfig, { namespace: tenant.name })
      .catch(ignoring('NotServed'));
    for (const { metadata } of canaryConfigs?.items.filter(isPending) ?? [])
      leaveOut(
        `The canary config ${quote(metadata.name)}, which is pending. Its route keeps its present weights.`,
      );

    const contents: ExportedTenant = {
      name: tenant.name,
      exportedAt: new Date(clock.now()).toISOString(),
      owner: ownerOf(namespace),
      ...exportedTenantSettings(namespace),
      suspended: namespaceMarks.read(namespace, 'suspended') === true,
      secrets,
      configMaps,
      environments: oldestFirst(caches.environments).map((each) =>
        exported.exportedEnvironment(each, leaveOut),
      ),
      functions,
      routes: oldestFirst(caches.httpTriggers).flatMap(
        (each) => exported.exportedRoute(each, leaveOut) ?? [],
      ),
      schedules: oldestFirst(caches.timeTriggers).flatMap(
        (each) => exported.exportedSchedule(each, leaveOut) ?? [],
      ),
      domains: domainsOf(namespace),
      leftOut: [],
    };
    return withoutLooseTriggers(contents, leaveOut);
  }
}
