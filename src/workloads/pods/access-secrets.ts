// A service's pods read their address and token from a Secret, since far more people may read a pod's spec. One
// Secret serves all of a namespace's services, so that they take no more than one from its quota.
import type { V1EnvVar } from '@kubernetes/client-node';
import type { Cache } from '../../cluster/cache.ts';
import type { FissionFunction } from '../../cluster/fission.ts';
import { type Cluster, failedWith, ignoring } from '../../cluster/index.ts';
import { kinds } from '../../cluster/kinds.ts';
import { isOurs, madeByUs } from '../../cluster/markers.ts';
import type { StringMap } from '../../cluster/objects.ts';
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

/** Optional, so that a function whose Secret cannot be written still runs. */
export function accessEnvOf({ metadata }: FissionFunction): V1EnvVar[] {
  const from = (key: string) => ({ secretKeyRef: { name: accessSecretName, key, optional: true } });
  return [
    { name: accessVariables.url, valueFrom: from('url') },
    { name: accessVariables.token, valueFrom: from(metadata.uid) },
  ];
}

export interface AccessSecretDeps {
  readonly clock: Clock;
  readonly cluster: Pick<Cluster, 'get' | 'create' | 'patch' | 'delete'>;
  readonly functions: Cache<FissionFunction>;
  readonly access: FunctionAccess;
  /** The function's warning has changed. */
  changed(namespace: string, functionName: string): void;
}

export class AccessSecrets {
  readonly #deps: AccessSecretDeps;
  readonly #locks = new KeyedLock();
  /** By function UID. */
  readonly #outcomes = new RecentMap<string, { at: number; problem: string | undefined }>(10_000);

  constructor(deps: AccessSecretDeps) {
    this.#deps = deps;
  }

  /** Await it before a pod of the function's service is made. */
  async provide(deployable: Deployable, signal: AbortSignal): Promise<void> {
    const { clock, changed } = this.#deps;
    const { namespace, name, uid } = deployable.fn.metadata;
    const last = this.#outcomes.get(uid);
    if (last && clock.now() - last.at < trustedMs) return;
    const problem = await this.#locks.run(namespace, () => this.#write(deployable, signal));
    this.#outcomes.set(uid, { at: clock.now(), problem });
    if (problem !== last?.problem) changed(namespace, name);
  }

  async remove(namespace: string, signal: AbortSignal): Promise<void> {
    const { cluster, functions } = this.#deps;
    for (const { metadata } of functions.in(namespace)) this.#outcomes.delete(metadata.uid);
    const ref = { namespace, name: accessSecretName };
    // The server's rights in the namespace may have gone already.
    const found = await cluster.get(kinds.secret, ref, { signal }).catch(ignoring('Forbidden'));
    if (found && isOurs(found)) await cluster.delete(kinds.secret, found.metadata, { signal });
  }

  warningOf({ fn }: Deployable): string | undefined {
    const problem = this.#outcomes.get(fn.metadata.uid)?.problem;
    return problem && `It cannot call other functions, because its token cannot be stored: ${problem}`;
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
      if (failedWith(error, 'QuotaExceeded', 'Forbidden', 'Invalid')) return error.message;
      throw error;
    }
  }
}
