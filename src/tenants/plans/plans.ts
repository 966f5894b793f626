import type { Cache } from '../../cluster/cache.ts';
import type { CachedCluster } from '../../cluster/cached-cluster.ts';
import type { Secret } from '../../cluster/objects.ts';
import { quote, refusal } from '../../lib/refusal.ts';
import { OwnSecrets } from '../own-secrets.ts';
import { type Plan, planShape } from './plan.ts';

export interface PlansDeps {
  readonly cluster: CachedCluster;
  readonly ownSecrets: Cache<Secret>;
}

export class Plans {
  readonly #stored: OwnSecrets<Plan>;
  /** The writes under way that put a tenant on a plan. */
  readonly #assignments = new Set<{ readonly plan: string }>();

  constructor(deps: PlansDeps) {
    this.#stored = new OwnSecrets(deps.cluster, deps.ownSecrets, 'plan', planShape);
  }

  get(name: string): Plan | undefined {
    return this.#stored.get(name);
  }

  require(name: string, field: string): Plan {
    const plan = this.get(name);
    if (!plan) throw refusal('NOT_FOUND', `There is no plan named ${quote(name)}.`, field);
    return plan;
  }

  /**
   * Runs `write`, which puts a namespace on a plan. It refuses a plan that does not exist, and the plan cannot
   * be deleted meanwhile. With no name, it only runs `write`.
   */
  async assigning<T>(name: string | null | undefined, field: string, write: () => Promise<T>): Promise<T> {
    if (name === undefined || name === null) return write();
    const assignment = { plan: this.require(name, field).name };
    this.#assignments.add(assignment);
    try {
      return await write();
    } finally {
      this.#assignments.delete(assignment);
    }
  }
}
