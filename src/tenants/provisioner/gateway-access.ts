import type { Cache } from '../../cluster/cache.ts';
import type { CachedCluster } from '../../cluster/cached-cluster.ts';
import { failedWith } from '../../cluster/index.ts';
import { kinds } from '../../cluster/kinds.ts';
import type { RoleBinding } from '../../cluster/objects.ts';
import { backoffDelay } from '../../lib/backoff.ts';
import { type Clock, sleep } from '../../lib/clock.ts';
import { type Account, roleBinding } from './blueprint.ts';
import { type ManagedObject, managedObject } from './managed-object.ts';
import { roles } from './roles.ts';

export interface GatewayAccessDeps {
  readonly cluster: CachedCluster;
  /** Undefined for a gateway whose rights come from elsewhere, such as an admin's kubeconfig. */
  readonly gatewayAccount: Account | undefined;
}

/** An API server judges requests by its caches, which take a moment to show a new label or binding. */
const patienceMs = 3000;

/** The gateway's own rights in a namespace, which it has only through a RoleBinding there. */
export class GatewayAccess {
  readonly #clock: Clock;
  readonly #deps: GatewayAccessDeps;
  readonly #bindings: Cache<RoleBinding>;
  /** Namespaces that keep the binding for now, tenants or not. */
  readonly #held = new Set<string>();

  constructor(clock: Clock, deps: GatewayAccessDeps, bindings: Cache<RoleBinding>) {
    this.#clock = clock;
    this.#deps = deps;
    this.#bindings = bindings;
  }

  /** Applying it resolves only once a new binding is in force, so that whatever waits for it is let in. */
  bindingIn(namespace: string, isTenant: boolean): ManagedObject {
    const { cluster, gatewayAccount } = this.#deps;
    const { name } = roles.gateway;
    const needed = gatewayAccount && (isTenant || this.#held.has(namespace));
    const wanted = needed ? roleBinding(namespace, roles.gateway, gatewayAccount) : undefined;
    const binding = managedObject(cluster, {
      cache: this.#bindings,
      namespace,
      name,
      wanted,
      fields: ['roleRef', 'subjects'],
    });
    return {
      drift: binding.drift,
      apply: async (signal) => {
        const isNew = wanted && binding.drift();
        await binding.apply(signal);
        // Whether there is such a ConfigMap does not matter: only that we may ask.
        const probe = () => cluster.get(kinds.configMap, { namespace, name }, { signal });
        if (isNew) await this.onceAllowed(probe, signal);
      },
    };
  }

  /** Does repeatable work with the binding in place. The caller sees to removing one that is left over. */
  async hold(namespace: string, work: () => Promise<void>, signal: AbortSignal): Promise<void> {
    this.#held.add(namespace);
    try {
      // Bound at each attempt, since a removal that began before ours may still take the binding away.
      await this.onceAllowed(() => this.bindingIn(namespace, false).apply(signal).then(work), signal);
    } finally {
      this.#held.delete(namespace);
    }
  }

  /** Repeats requests that are forbidden, for as long as the right to make them may be on its way. */
  async onceAllowed<T>(requests: () => Promise<T>, signal: AbortSignal): Promise<T> {
    const [clock, { gatewayAccount }] = [this.#clock, this.#deps];
    const giveUpAt = clock.now() + patienceMs;
    for (let failures = 1; ; failures++) {
      try {
        return await requests();
      } catch (error) {
        if (!gatewayAccount || !isForbidden(error) || signal.aborted || clock.now() > giveUpAt) throw error;
      }
      await sleep(clock, backoffDelay({ firstMs: 10, maxMs: 500 }, failures), signal);
    }
  }
}

function isForbidden(error: unknown): boolean {
  return error instanceof Error && [error, error.cause].some((each) => failedWith(each, 'Forbidden'));
}
