import { writeStatus } from '../../builder/package-status.ts';
import { functionMarks } from '../../cluster/annotations.ts';
import type { Caches } from '../../cluster/caches.ts';
import type { FissionFunction, Package } from '../../cluster/fission.ts';
import { kinds } from '../../cluster/kinds.ts';
import type { NamespaceId } from '../../cluster/objects.ts';
import { buildStatusOf, hasContent, isBuilding, isRunnable } from '../../cluster/packages.ts';
import { withoutBulk } from '../../cluster/trim.ts';
import { quote, refusal } from '../../lib/refusal.ts';
import { byName } from '../../tenants/catalog.ts';
import type { QuotaDeps } from '../../tenants/quota-gate.ts';
import {
  type ChangeTarget,
  changeTenant,
  existing,
  type TenantChangeDeps,
} from '../../tenants/tenant-changes.ts';
import { patchFunction } from '../function-writes.ts';
import { activatingPatch, revisionsOf, wantedRevision } from './revisions.ts';

export type RevisionDeps = TenantChangeDeps & QuotaDeps;

export function requireRevision(caches: Caches, fn: FissionFunction, expected: number | undefined): void {
  const actual = wantedRevision(caches, fn)?.number;
  if (expected === undefined || expected === actual) return;
  const state = actual === undefined ? 'has no revisions' : `is at revision ${actual}`;
  throw refusal('CONFLICT', `The function ${state}, not ${expected}. Read it again.`, 'expectedRevision');
}

/** Moves a function between the revisions that it has. */
export class RevisionService {
  readonly #deps: RevisionDeps;

  constructor(deps: RevisionDeps) {
    this.#deps = deps;
  }

  /** Without a number, to the newest one that can run and is older than the one last deployed. */
  rollback(tenant: ChangeTarget, name: string, number: number | undefined): Promise<FissionFunction> {
    const { cluster, caches } = this.#deps;
    return changeTenant(this.#deps, tenant, 'refused', () => {
      const fn = existing(caches.functions, tenant, name);
      const all = revisionsOf(caches, fn);
      const usable = all.filter((each) => isRunnable(caches.packages.get(tenant.name, each.package)));
      const current = wantedRevision(caches, fn)?.number ?? 0;
      const target = usable.findLast((each) =>
        number === undefined ? each.number < current : each.number === number,
      );
      if (!target) {
        const wanted = number === undefined ? 'earlier revision' : `revision ${number}`;
        const choice = usable.map((each) => each.number).join(', ') || 'none';
        throw refusal(
          'NOT_FOUND',
          `There is no ${wanted} to roll back to. Those that can run: ${choice}.`,
          'revision',
        );
      }
      const pkg = existing(caches.packages, tenant, target.package);
      return patchFunction(cluster, fn, activatingPatch(all, target, pkg));
    });
  }

  /** In order of name, with the literals and logs that the cache leaves out. This reads the cluster. */
  async wholePackages(tenant: NamespaceId): Promise<Package[]> {
    const { items } = await this.#deps.cluster.list(kinds.package, { namespace: tenant.name });
    return this.#deps.records.serves(tenant) ? items.map(withoutBulk).sort(byName) : [];
  }

  rebuild(tenant: ChangeTarget, name: string): Promise<Package> {
    return changeTenant(this.#deps, tenant, 'refused', async () => {
      const pkg = existing(this.#deps.caches.packages, tenant, name);
      if (!hasContent(pkg.spec.source))
        throw refusal('INVALID', `The package ${quote(name)} has no source to build.`, 'name');
      return isBuilding(pkg) ? pkg : writeStatus(this.#deps, pkg, { status: 'pending' });
    });
  }

  /** Switches each function whose update has been built over to it. */
  promoteBuilt(tenant: ChangeTarget): Promise<void> {
    const { cluster, caches } = this.#deps;
    return changeTenant(this.#deps, tenant, 'allowed', async () => {
      for (const fn of caches.functions
        .in(tenant.name)
        .filter((each) => functionMarks.read(each, 'nextPackage'))) {
        const next = wantedRevision(caches, fn);
        const pkg = next && caches.packages.get(tenant.name, next.package);
        if (!next || !pkg) {
          await patchFunction(cluster, fn, {
            metadata: { annotations: functionMarks.write({ nextPackage: null }) },
          });
        } else if (buildStatusOf(pkg) === 'succeeded') {
          await patchFunction(cluster, fn, activatingPatch(revisionsOf(caches, fn), next, pkg));
        }
      }
    });
  }
}
