import type { Cache } from '../../cluster/cache.ts';
import type { Namespace } from '../../cluster/objects.ts';
import type { Basics } from '../../lib/index.ts';
import { KeyedQueue } from '../../lib/keyed-queue.ts';
import { Pacer } from '../../lib/pacer.ts';
import type { NamespaceManager } from '../manager.ts';
import { dependsOnPlan, type TermsPolicy } from './terms.ts';

export interface SpreaderDeps {
  readonly namespaces: Cache<Namespace>;
  readonly manager: Pick<NamespaceManager, 'caughtUp'>;
  readonly policy: TermsPolicy;
  /** Tells the manager how the namespace stands now. */
  reportAgain(name: string): void;
}

/** Parts take tenants in order of arrival, so an onboarding waits behind no more than these. */
const tenantsAtOnce = 32;
/** A part that is slow or stuck delays the tenants that follow by no more than this. */
const patienceMs = 1000;

/** Takes a plan's change to its tenants, a few at a time and as fast as their parts act on it. */
export class PlanSpreader {
  readonly #basics: Basics;
  readonly #deps: SpreaderDeps;
  readonly #queue: KeyedQueue;
  /** By plan, its latest change that has yet to reach every tenant. */
  readonly #pending = new Map<string, symbol>();
  #hurried = 0;

  constructor(basics: Basics, deps: SpreaderDeps) {
    this.#basics = basics;
    this.#deps = deps;
    this.#queue = new KeyedQueue(basics, {
      name: 'change of a plan',
      concurrency: 4,
      work: (plan) => this.#spread(plan),
    });
  }

  changed(plan: string): void {
    this.#pending.set(plan, Symbol());
    this.#queue.add(plan);
  }

  isSpreading(plan: string): boolean {
    return this.#pending.has(plan);
  }

  /** Resolves when the plan's changes have reached every tenant. */
  idle(plan: string): Promise<void> {
    return this.#queue.idle(plan);
  }

  /** Takes every change to the records that lack it, with no wait for their parts. */
  async finishAtOnce(): Promise<void> {
    this.#hurried++;
    await this.#queue.idle();
    this.#hurried--;
  }

  async #spread(plan: string): Promise<undefined> {
    const { namespaces, manager, policy, reportAgain } = this.#deps;
    const [change, pacer] = [this.#pending.get(plan), new Pacer()];
    let batch: Array<Promise<void>> = [];
    // A namespace that changes after this snapshot is reported by the watcher, with the plan as it is then.
    for (const namespace of namespaces.all()) {
      // After a newer change, the queue starts again from the first tenant.
      if (this.#basics.signal.aborted || this.#pending.get(plan) !== change) return undefined;
      if (dependsOnPlan(namespace, plan, policy)) {
        reportAgain(namespace.metadata.name);
        if (this.#hurried === 0) batch.push(manager.caughtUp(namespace.metadata.name, patienceMs));
      }
      if (batch.length === tenantsAtOnce) {
        await pacer.restartAfter(Promise.all(batch));
        batch = [];
      }
      await pacer.pause();
    }
    await Promise.all(batch);
    if (this.#pending.get(plan) === change) this.#pending.delete(plan);
    return undefined;
  }
}
