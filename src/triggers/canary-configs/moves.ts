// The writes of a CanaryConfig's rollout. A config and its trigger cannot be written at once, so the order is
// what makes a crash harmless:
//
// - A step goes to the trigger first. A weight that the config has not noted then starts a new step, in full.
// - A failure goes to the config first, and that mark stays until the status is no longer pending. So a weight
//   that was rolled back to 0 is never taken for one that has yet to get its first increment.
import type { MarkChanges } from '../../cluster/annotation-codec.ts';
import { canaryConfigMarks } from '../../cluster/annotations.ts';
import type { Cache } from '../../cluster/cache.ts';
import type { CanaryConfig } from '../../cluster/fission.ts';
import { kinds } from '../../cluster/kinds.ts';
import type { ClusterObject, NamespaceId } from '../../cluster/objects.ts';
import { patchTrigger, refreshed, type Store } from '../../functions/changes/writes.ts';
import type { Basics } from '../../lib/index.ts';
import { changeTenant, type TenantChangeDeps } from '../../tenants/tenant-changes.ts';
import type { Split } from './plan.ts';

export type Move =
  | { readonly kind: 'note'; readonly marks: MarkChanges<typeof canaryConfigMarks> }
  | { readonly kind: 'step up'; readonly split: Split; readonly weight: number }
  /** Without a split, the trigger no longer has two functions to choose between. */
  | { readonly kind: 'roll back'; readonly split: Split | undefined; readonly reason: string }
  | { readonly kind: 'end'; readonly status: 'succeeded' | 'aborted'; readonly reason?: string };

export interface MoveDeps extends Store, TenantChangeDeps {
  readonly configs: Cache<CanaryConfig>;
  readonly term: AbortSignal;
}

export const stepBegins = (weight: number, now: number): Extract<Move, { kind: 'note' }> => ({
  kind: 'note',
  marks: { step: { weight, since: new Date(now).toISOString() }, lastError: null },
});

export class Mover {
  readonly #basics: Basics;
  readonly #deps: MoveDeps;

  constructor(basics: Basics, deps: MoveDeps) {
    this.#basics = basics;
    this.#deps = deps;
  }

  /** Makes the move that `decide` asks for, unless the config or its trigger was no longer as it was seen. */
  async make(
    tenant: NamespaceId,
    config: CanaryConfig,
    decide: () => Promise<Move | undefined>,
  ): Promise<void> {
    const { caches, configs, term } = this.#deps;
    const trigger = caches.httpTriggers.get(tenant.name, config.spec.trigger);
    const move = await decide();
    if (!move) return;
    await changeTenant(this.#deps, tenant, 'refused', async () => {
      // A watch may be behind, and each write is conditional on only one of the two objects.
      if (!(await this.#isCurrent(configs, config))) return;
      if (trigger && !(await this.#isCurrent(caches.httpTriggers, trigger))) return;
      if (!term.aborted) await this.#write(config, move);
    });
  }

  async #isCurrent<T extends ClusterObject>(cache: Cache<T>, { metadata }: T): Promise<boolean> {
    const current = await refreshed(this.#deps.cluster, cache, metadata);
    return current?.metadata.resourceVersion === metadata.resourceVersion;
  }

  async #write(config: CanaryConfig, move: Move): Promise<unknown> {
    switch (move.kind) {
      case 'note':
        return this.#patch(config, move.marks);
      case 'step up': {
        const weight = await this.#weigh(config, move.split, move.weight);
        return this.#write(config, stepBegins(weight, this.#basics.clock.now()));
      }
      case 'roll back':
        if (move.split?.newWeight) await this.#weigh(config, move.split, 0);
        return this.#end(config, 'failed', move.reason);
      case 'end':
        return this.#end(config, move.status, move.reason);
    }
  }

  /** Resolves to the weight that the new function got, which is at most what the two have together. */
  async #weigh(
    { spec }: CanaryConfig,
    { trigger, oldWeight, newWeight }: Split,
    wanted: number,
  ): Promise<number> {
    const both = oldWeight + newWeight;
    const weight = Math.min(wanted, both);
    const functionweights = { [spec.oldfunction]: both - weight, [spec.newfunction]: weight };
    await patchTrigger(this.#deps, trigger, { spec: { functionref: { functionweights } } });
    return weight;
  }

  async #end(config: CanaryConfig, status: string, reason: string | undefined): Promise<void> {
    const written = await this.#patch(config, { lastError: reason ?? null }, { status });
    const { namespace, name, resourceVersion } = written.metadata;
    if (written.status?.status !== status) {
      // A CRD that has a status subresource takes a status only through that.
      const patch = { metadata: { resourceVersion }, status: { status } };
      await this.#deps.cluster.patch(kinds.canaryConfig, written.metadata, patch, { subresource: 'status' });
    }
    this.#basics.log.info({ tenant: namespace, canaryConfig: name, status, reason }, 'canary config ended');
  }

  #patch(
    { metadata }: CanaryConfig,
    marks: MarkChanges<typeof canaryConfigMarks>,
    status?: CanaryConfig['status'],
  ): Promise<CanaryConfig> {
    return this.#deps.cluster.patch(kinds.canaryConfig, metadata, {
      metadata: { resourceVersion: metadata.resourceVersion, annotations: canaryConfigMarks.write(marks) },
      status,
    });
  }
}
