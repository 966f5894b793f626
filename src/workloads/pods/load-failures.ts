import type { Pod } from '../../cluster/workload-objects.ts';
import { type Backoff, backoffDelay } from '../../lib/backoff.ts';
import type { Cancel, Clock } from '../../lib/clock.ts';
import { type Instance, WorkloadError } from '../index.ts';

interface Failure {
  readonly error: WorkloadError;
  readonly count: number;
  readonly cancelReplacement: Cancel;
  /** The pods that failed and are waiting to be replaced. */
  readonly pods: Map<string, Pod>;
}

const replacement: Backoff = { firstMs: 5000, maxMs: 300_000 };

/**
 * Specs of services whose code fails to load. Such a pod never recovers, and a new one will probably
 * fail too, so it is replaced only after a back-off. The reason stands until some pod succeeds.
 */
export class LoadFailures {
  readonly #clock: Clock;
  readonly #replace: (pod: Pod) => void;
  /** By namespace, then spec hash. */
  readonly #failures = new Map<string, Map<string, Failure>>();

  constructor(clock: Clock, replace: (pod: Pod) => void) {
    this.#clock = clock;
    this.#replace = replace;
  }

  get(namespace: string, specHash: string): WorkloadError | undefined {
    return this.#failures.get(namespace)?.get(specHash)?.error;
  }

  /** Returns whether this is a new failure, and not one more sight of the last. */
  note(pod: Pod, specHash: string, message: string): boolean {
    const { namespace, uid } = pod.metadata;
    const failures = this.#failures.get(namespace) ?? new Map<string, Failure>();
    const last = failures.get(specHash);
    if (last?.pods.size) {
      last.pods.set(uid, pod);
      return false;
    }

    const count = (last?.count ?? 0) + 1;
    const pods = new Map([[uid, pod]]);
    const cancelReplacement = this.#clock.after(backoffDelay(replacement, count), () => {
      for (const failed of pods.values()) this.#replace(failed);
      pods.clear();
    });
    failures.set(specHash, { error: new WorkloadError('load', message), count, cancelReplacement, pods });
    this.#failures.set(namespace, failures);
    return true;
  }

  succeeded({ namespace, specHash }: Instance): void {
    const failures = this.#failures.get(namespace);
    if (failures?.get(specHash)?.pods.size === 0) failures.delete(specHash);
  }

  /** Forgets the spec hashes of a namespace that are not among these. */
  keepOnly(namespace: string, specHashes: ReadonlySet<string>): void {
    const failures = this.#failures.get(namespace);
    for (const [specHash, failure] of failures ?? []) {
      if (specHashes.has(specHash)) continue;
      failure.cancelReplacement();
      failures?.delete(specHash);
    }
    if (failures?.size === 0) this.#failures.delete(namespace);
  }

  close(): void {
    for (const namespace of this.#failures.keys()) this.keepOnly(namespace, new Set());
  }
}
