import type { HostProcess } from './host-process.ts';

export interface StoppingLimits {
  readonly maxInstances: number;
  readonly instancesPerTenant: number;
}

/**
 * Hosts within their grace time. They count as instances no longer, so quick redeploys could pile them up.
 * As many may be stopping as may run, and beyond that the one that has had the longest is ended.
 */
export class StoppingHosts {
  readonly #limits: StoppingLimits;
  /** The namespace of each, oldest first. */
  readonly #hosts = new Map<HostProcess, string>();

  constructor(limits: StoppingLimits) {
    this.#limits = limits;
  }

  add(namespace: string, host: HostProcess): void {
    this.#hosts.set(host, namespace);
    void host.exited.then(() => this.#hosts.delete(host));
    const own = [...this.#hosts].flatMap(([each, owner]) => (owner === namespace ? each : []));
    this.#keepWithin(own, this.#limits.instancesPerTenant);
    this.#keepWithin([...this.#hosts.keys()], this.#limits.maxInstances);
  }

  #keepWithin(hosts: readonly HostProcess[], limit: number): void {
    for (const host of hosts.slice(0, -limit)) {
      this.#hosts.delete(host);
      host.process.kill('too many instances were stopping at once');
    }
  }
}
