import type { FissionFunction, HttpTrigger } from '../cluster/fission.ts';
import { kinds } from '../cluster/kinds.ts';
import { annotations, madeByUs } from '../cluster/markers.ts';
import { nameProblem } from '../cluster/names.ts';
import type { Draft } from '../cluster/objects.ts';
import { applyMergePatch, combinedPatch } from '../lib/merge-patch.ts';
import { Problems } from '../lib/refusal.ts';
import type { NamespaceRecord } from '../tenants/record.ts';
import { madeFor } from './function-objects.ts';
import { createWithinQuota, type QuotaParts } from './quota-gate.ts';
import { collectRouteProblems, type RouteChanges } from './route-input.ts';
import { requireFreeRoute } from './routes.ts';
import { changeTenant, existing, type TenantChangeParts } from './tenant-changes.ts';
import { triggerDraft, triggerPatch } from './trigger-objects.ts';

export async function addTrigger(parts: QuotaParts, draft: Draft<HttpTrigger>): Promise<HttpTrigger> {
  requireFreeRoute(parts.caches, draft);
  return createWithinQuota(parts, kinds.httpTrigger, draft);
}

/** A change that is not `provisional` itself is made to what its caller saw, and so confirms any that was. */
export async function changeTrigger(
  { cluster, caches }: QuotaParts,
  trigger: HttpTrigger,
  changes: RouteChanges,
  provisional: string | null = null,
): Promise<HttpTrigger> {
  const mark = { metadata: { annotations: { [annotations.provisional]: provisional } } };
  const patch = combinedPatch(triggerPatch(trigger, changes), mark);
  requireFreeRoute(caches, applyMergePatch(trigger, patch) as HttpTrigger, trigger);
  return cluster.patch(kinds.httpTrigger, trigger.metadata, patch);
}

/** Creates, updates and deletes HTTP triggers of their own, apart from any function's. */
export class TriggerService {
  readonly #parts: TenantChangeParts & QuotaParts;

  constructor(parts: TenantChangeParts & QuotaParts) {
    this.#parts = parts;
  }

  /** With `maker`, it counts as the route that was made with that function, and goes with it. */
  create(
    tenant: NamespaceRecord,
    name: string,
    changes: RouteChanges,
    maker?: FissionFunction,
  ): Promise<HttpTrigger> {
    return changeTenant(this.#parts, tenant, 'refused', () => {
      this.#check(tenant, changes, nameProblem(name));
      const metadata = maker
        ? madeFor(tenant.name, maker.metadata.name, name)
        : { namespace: tenant.name, name, labels: madeByUs };
      return addTrigger(this.#parts, triggerDraft(metadata, name, changes));
    });
  }

  update(tenant: NamespaceRecord, name: string, changes: RouteChanges): Promise<HttpTrigger> {
    return changeTenant(this.#parts, tenant, 'refused', () => {
      this.#check(tenant, changes, undefined);
      return changeTrigger(this.#parts, existing(this.#parts.caches.httpTriggers, tenant, name), changes);
    });
  }

  async delete(tenant: NamespaceRecord, name: string): Promise<void> {
    const { cluster, caches } = this.#parts;
    await changeTenant(this.#parts, tenant, 'allowed', () =>
      cluster.delete(kinds.httpTrigger, existing(caches.httpTriggers, tenant, name).metadata),
    );
  }

  #check(tenant: NamespaceRecord, changes: RouteChanges, badName: string | undefined): void {
    const problems = new Problems();
    problems.add('name', badName);
    collectRouteProblems(problems, tenant.name, changes);
    problems.throwIfAny();
    for (const { name } of changes.functions ?? [])
      existing(this.#parts.caches.functions, tenant, name, 'functions');
  }
}
