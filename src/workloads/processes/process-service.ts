import type { Cancel } from '../../lib/clock.ts';
import { messageOf } from '../../lib/errors.ts';
import type { Basics } from '../../lib/index.ts';
import { settingsOf } from '../function-settings.ts';
import { type Deployable, type Instance, type Instances, type Service, WorkloadError } from '../index.ts';
import { StartAttempts } from '../start-attempts.ts';

export interface ServiceHost extends Pick<Instances, 'claim' | 'in'> {
  /** The instance gets `callsMs` for its calls, on top of its grace time. */
  stop(instance: Instance, callsMs: number): void;
  /** Asks for the namespace's plan to be applied again. */
  changed(namespace: string): void;
}

/** Keeps a number of processes of one spec running: what a Deployment does for pods. */
export class ProcessService {
  readonly #basics: Basics;
  readonly #host: ServiceHost;
  readonly #deployable: Deployable;
  readonly #attempts: StartAttempts;
  #cancelRetry: Cancel | undefined;

  constructor(basics: Basics, host: ServiceHost, deployable: Deployable) {
    this.#basics = basics;
    this.#host = host;
    this.#deployable = deployable;
    this.#attempts = new StartAttempts(basics.clock);
  }

  get problem(): WorkloadError | undefined {
    const { failure, waitMs } = this.#attempts;
    // There may be room again by now, and only another attempt can tell.
    if (failure instanceof WorkloadError && failure.stage === 'limit' && waitMs === 0) return undefined;
    if (failure === undefined || failure instanceof WorkloadError) return failure;
    return new WorkloadError('start', messageOf(failure));
  }

  scaleTo({ replicas, idle, draining }: Service): void {
    const { namespace, specHash, fn } = this.#deployable;
    const running = this.#host
      .in(namespace.name)
      .filter((instance) => instance.specHash === specHash && !draining.includes(instance.id));
    // Unless the service is idle, a call may have just arrived at one of these.
    const callsMs = idle ? 0 : settingsOf(fn).timeoutSeconds * 1000;
    for (const surplus of running.slice(replicas)) this.#host.stop(surplus, callsMs);

    this.#cancelRetry?.();
    const missing = replicas - running.length - this.#attempts.pending;
    const changed = (): void => this.#host.changed(namespace.name);
    if (missing > 0 && this.#attempts.waitMs > 0) {
      this.#cancelRetry = this.#basics.clock.after(this.#attempts.waitMs, changed);
      return;
    }
    for (let count = 0; count < missing; count++) {
      void this.#attempts
        .run(this.#deployable, (signal) => this.#host.claim(this.#deployable, signal))
        .then(changed);
    }
  }

  /** Starts no more processes. Those that run are the executor's to release, once they have drained. */
  close(): void {
    this.#cancelRetry?.();
    this.#attempts.abort();
  }
}
