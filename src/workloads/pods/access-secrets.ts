// A service's pods read their address and token from a Secret, since far more people may read a pod's spec. One
// Secret serves all of a namespace's services, so that they take no more than one from its quota.
import type { V1PodSpec } from '@kubernetes/client-node';
import type { Cache } from '../../cluster/cache.ts';
import type { FissionFunction } from '../../cluster/fission.ts';
import { type Cluster, failedWith, ignoring } from '../../cluster/index.ts';
import { kinds } from '../../cluster/kinds.ts';
import { isOurs, madeByUs } from '../../cluster/markers.ts';
import type { ResourceQuota, StringMap } from '../../cluster/objects.ts';
import { wordsOf } from '../../cluster/refusals.ts';
import type { Clock } from '../../lib/clock.ts';
import { KeyedLock } from '../../lib/keyed-lock.ts';
import { replacingPatch } from '../../lib/merge-patch.ts';
import { RecentMap } from '../../lib/recent-map.ts';
import { accessVariables, type FunctionAccess } from '../function-access.ts';
import type { Deployable } from '../index.ts';

/** No secret that is made through the API can have a dot in its name. */
export const accessSecretName = 'tenantry.function-tokens';
/** No cache holds tenants' Secrets, so one that was deleted or refused is noticed only by looking again. */
const trustedMs = 60_000;

/** Gives the main container whichever of the variables its pod spec has not set. */
export function withAccess(spec: V1PodSpec, { metadata }: FissionFunction): V1PodSpec {
  const [main, ...others] = spec.containers;
  if (!main) return spec;
  const given = main.env ?? [];
  // Optional, so that a function whose Secret cannot be written still runs.
  const from = (key: string) => ({ secretKeyRef: { name: accessSecretName, key, optional: true } });
  const access = [
    { name: accessVariables.url, valueFrom: from('url') },
    { name: accessVariables.token, valueFrom: from(metadata.uid) },
  ].filter(({ name }) => !given.some((each) => each.name === name));
  // They go first, so that the others can refer to them.
  return { ...spec, containers: [{ ...main, env: [...access, ...given] }, ...others] };
}

export interface AccessSecretDeps {
  readonly clock: Clock;
  readonly cluster: Pick<Cluster, 'get' | 'create' | 'patch' | 'delete'>;
  readonly functions: Cache<FissionFunction>;
  readonly quotas: Cache<ResourceQuota>;
  readonly access: FunctionAccess;
  /** The function's warning has changed. */
  changed(namespace: string, functionName: string): void;
}

export class AccessSecrets {
  readonly #deps: AccessSecretDeps;
  readonly #locks = new KeyedLock();
  /** By function UID. */
  readonly #outcomes = new RecentMap<string, { at: number; room: string; problem: string | undefined }>(
    10_000,
  );
  /** The namespaces in which a service has been planned since the Secret was last removed. */
  readonly #needed = new Set<string>();

  constructor(deps: AccessSecretDeps) {
    this.#deps = deps;
  }

  /** Await it before a pod of the function's service is made. */
  async provide(deployable: Deployable, signal: AbortSignal): Promise<void> {
    const { clock, changed } = this.#deps;
    const { namespace, name, uid } = deployable.fn.metadata;
    const last = this.#outcomes.get(uid);
    const room = this.#roomIn(namespace);
    if (last?.room === room && clock.now() - last.at < trustedMs) return;
    const problem = await this.#locks.run(namespace, () => this.#write(deployable, signal));
    this.#outcomes.set(uid, { at: clock.now(), room, problem });
    if (problem !== last?.problem) changed(namespace, name);
  }

  /** The tenant cannot see the Secret, so it must not keep its place in the quota when the last service has gone. */
  async keepIf(hasServices: boolean, namespace: string, signal: AbortSignal): Promise<void> {
    if (hasServices) this.#needed.add(namespace);
    else if (this.#needed.has(namespace)) await this.remove(namespace, signal);
  }

  remove(namespace: string, signal: AbortSignal): Promise<void> {
    const { cluster, functions } = this.#deps;
    return this.#locks.run(namespace, async () => {
      for (const { metadata } of functions.in(namespace)) this.#outcomes.delete(metadata.uid);
      const ref = { namespace, name: accessSecretName };
      // The server's rights in the namespace may have gone already.
      const found = await cluster.get(kinds.secret, ref, { signal }).catch(ignoring('Forbidden'));
      if (found && isOurs(found)) await cluster.delete(kinds.secret, found.metadata, { signal });
      this.#needed.delete(namespace);
    });
  }

  warningOf({ fn }: Deployable): string | undefined {
    const problem = this.#outcomes.get(fn.metadata.uid)?.problem;
    return problem && `It cannot call other functions, because its token cannot be stored: ${problem}`;
  }

  /** Changes when the quotas' count of secrets or their limits on it do. */
  #roomIn(namespace: string): string {
    const ofSecrets = (amounts: StringMap = {}) => [amounts['count/secrets'], amounts.secrets];
    const quotas = this.#deps.quotas.in(namespace);
    return quotas.map(({ status }) => [ofSecrets(status?.hard), ofSecrets(status?.used)]).join();
  }

  /** Resolves to why the Secret cannot be had, if it cannot. */
  async #write(deployable: Deployable, signal: AbortSignal): Promise<string | undefined> {
    const { cluster, functions, access } = this.#deps;
    const ref = { namespace: deployable.namespace.name, name: accessSecretName };
    const own = { url: btoa(access.url()), [deployable.fn.metadata.uid]: btoa(access.tokenOf(deployable)) };
    try {
      const found = await cluster.get(kinds.secret, ref, { signal });
      if (!found) {
        await cluster.create(kinds.secret, { metadata: { ...ref, labels: madeByUs }, data: own }, { signal });
      } else if (!isOurs(found)) {
        return `The name ${accessSecretName} is taken by another Secret.`;
      } else if (Object.entries(own).some(([key, value]) => found.data?.[key] !== value)) {
        const living = new Set(functions.in(ref.namespace).map(({ metadata }) => metadata.uid));
        const kept = Object.entries(found.data ?? {}).filter(([uid]) => living.has(uid));
        const data = replacingPatch(found.data, { ...Object.fromEntries(kept), ...own }) as StringMap;
        await cluster.patch(kinds.secret, found.metadata, { data }, { signal });
      }
      return undefined;
    } catch (error) {
      if (failedWith(error, 'QuotaExceeded', 'Forbidden', 'Invalid')) return wordsOf(error);
      throw error;
    }
  }
}
