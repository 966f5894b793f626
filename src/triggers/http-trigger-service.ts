import type { FissionFunction, HttpTrigger } from '../cluster/fission.ts';
import { kinds } from '../cluster/kinds.ts';
import { type Marked, markAnnotations } from '../cluster/manifest-marks.ts';
import { madeByUs } from '../cluster/markers.ts';
import { nameProblem } from '../cluster/names.ts';
import { byTarget } from '../cluster/references.ts';
import { patchTrigger } from '../functions/changes/writes.ts';
import { madeFor } from '../functions/function-objects.ts';
import { requireFreeRoute, requireSoundCors } from '../functions/routes/function-route.ts';
import { writePendingRoute } from '../functions/routes/route-change.ts';
import { collectRouteProblems, type RouteChanges } from '../functions/routes/route-input.ts';
import { triggerDraft, triggerPatch } from '../functions/routes/trigger-objects.ts';
import { applyMergePatch, combinedPatch } from '../lib/merge-patch.ts';
import { Problems } from '../lib/refusal.ts';
import { createWithinQuota, type QuotaDeps } from '../tenants/quota-gate.ts';
import {
  type ChangeTarget,
  changeTenant,
  existing,
  requireFreeName,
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
    changes: RouteChanges & Marked,
    maker?: FissionFunction,
  ): Promise<HttpTrigger> {
    return changeTenant(this.#deps, tenant, 'refused', () => {
      this.#check(tenant, changes, nameProblem(name));
      const metadata = maker
        ? madeFor(tenant.name, maker.metadata.name, name)
        : { namespace: tenant.name, name, labels: madeByUs };
      const draft = triggerDraft({ ...metadata, annotations: markAnnotations(changes) }, name, changes);
      requireFreeName(this.#deps.caches.httpTriggers, tenant, name);
      requireFreeRoute(this.#deps.caches, draft);
      requireSoundCors(draft, changes);
      return createWithinQuota(this.#deps, kinds.httpTrigger, draft);
    });
  }

  update(tenant: ChangeTarget, name: string, changes: RouteChanges & Marked): Promise<HttpTrigger> {
    return changeTenant(this.#deps, tenant, 'refused', async () => {
      this.#check(tenant, changes, undefined);
      const trigger = await this.#settled(tenant, name);
      const marking = { metadata: { annotations: markAnnotations(changes, trigger) } };
      const patch = combinedPatch(triggerPatch(trigger, changes), marking);
      const after = applyMergePatch(trigger, patch) as HttpTrigger;
      requireFreeRoute(this.#deps.caches, after);
      requireSoundCors(after, changes);
      return patchTrigger(this.#deps, trigger, patch);
    });
  }

  /** Resolves to what is gone. */
  delete(tenant: ChangeTarget, name: string): Promise<HttpTrigger> {
    return changeTenant(this.#deps, tenant, 'allowed', async () => {
      const trigger = await this.#settled(tenant, name);
      await this.#deps.cluster.delete(kinds.httpTrigger, trigger.metadata);
      return trigger;
    });
  }

  /** The trigger with any earlier change that its functions still hold, which would otherwise undo this one. */
  async #settled(tenant: ChangeTarget, name: string): Promise<HttpTrigger> {
    const { functions, httpTriggers } = this.#deps.caches;
    for (const target of byTarget(existing(httpTriggers, tenant, name)))
      await writePendingRoute(this.#deps, functions.get(tenant.name, target));
    return existing(httpTriggers, tenant, name);
  }

  #check(tenant: ChangeTarget, changes: RouteChanges, badName: string | undefined): void {
    checkRoute(tenant.name, changes, badName);
    for (const { name } of changes.functions ?? [])
      existing(this.#deps.caches.functions, tenant, name, 'functions');
  }
}

/** Refuses what is wrong whatever else the tenant has. */
export function checkRoute(namespace: string, changes: RouteChanges, badName: string | undefined): void {
  const problems = new Problems();
  problems.add('name', badName);
  collectRouteProblems(problems, namespace, changes);
  if (changes.replace && !changes.functions) problems.add('functions', 'Give at least one function.');
  problems.throwIfAny();
}
