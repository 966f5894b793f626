import type { FissionFunction, HttpTrigger } from '../cluster/fission.ts';
import { kinds } from '../cluster/kinds.ts';
import { madeByUs } from '../cluster/markers.ts';
import { nameProblem } from '../cluster/names.ts';
import { madeFor } from '../functions/function-objects.ts';
import { addTrigger, changeTrigger } from '../functions/routes/function-route.ts';
import { collectRouteProblems, type RouteChanges } from '../functions/routes/route-input.ts';
import { triggerDraft } from '../functions/routes/trigger-objects.ts';
import { Problems } from '../lib/refusal.ts';
import type { QuotaDeps } from '../tenants/quota-gate.ts';
import {
  type ChangeTarget,
  changeTenant,
  existing,
  type TenantChangeDeps,
} from '../tenants/tenant-changes.ts';

/** Creates, updates and deletes HTTP triggers of their own, apart from any function's. */
export class HttpTriggerService {
  readonly #deps: TenantChangeDeps & QuotaDeps;

  constructor(deps: TenantChangeDeps & QuotaDeps) {
    this.#deps = deps;
  }

  /** With `maker`, it counts as the route that was made with that function, and goes with it. */
  create(
    tenant: ChangeTarget,
    name: string,
    changes: RouteChanges,
    maker?: FissionFunction,
  ): Promise<HttpTrigger> {
    return changeTenant(this.#deps, tenant, 'refused', () => {
      this.#check(tenant, changes, nameProblem(name));
      const metadata = maker
        ? madeFor(tenant.name, maker.metadata.name, name)
        : { namespace: tenant.name, name, labels: madeByUs };
      return addTrigger(this.#deps, triggerDraft(metadata, name, changes));
    });
  }

  update(tenant: ChangeTarget, name: string, changes: RouteChanges): Promise<HttpTrigger> {
    return changeTenant(this.#deps, tenant, 'refused', () => {
      this.#check(tenant, changes, undefined);
      return changeTrigger(this.#deps, existing(this.#deps.caches.httpTriggers, tenant, name), changes);
    });
  }

  async delete(tenant: ChangeTarget, name: string): Promise<void> {
    const { cluster, caches } = this.#deps;
    await changeTenant(this.#deps, tenant, 'allowed', () =>
      cluster.delete(kinds.httpTrigger, existing(caches.httpTriggers, tenant, name).metadata),
    );
  }

  #check(tenant: ChangeTarget, changes: RouteChanges, badName: string | undefined): void {
    const problems = new Problems();
    problems.add('name', badName);
    collectRouteProblems(problems, tenant.name, changes);
    problems.throwIfAny();
    for (const { name } of changes.functions ?? [])
      existing(this.#deps.caches.functions, tenant, name, 'functions');
  }
}
