import type { HostProcess } from './host-process.ts';

/**
 * Pre-started hosts of one language. A host holds nothing of any tenant until code is loaded into it, so
 * one small pool serves them all; a pool for each tenant would cost a process or more for each.
 */
export class WarmHosts {
  #start: (() => HostProcess) | undefined;
  readonly #limit: number;
  readonly #hosts = new Set<HostProcess>();
  readonly #asked = new Map<string, number>();
  #totalAsked = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  /** Until it is told how to start a host, the pool only keeps count of what is asked. */
  open(start: () => HostProcess): void {
    this.#start = start;
    this.refill();
  }

  /** Records how many warm hosts a namespace asks for. Resolves when any no longer needed are gone. */
  async ask(namespace: string, count: number): Promise<void> {
    this.#totalAsked += count - (this.#asked.get(namespace) ?? 0);
    if (count > 0) this.#asked.set(namespace, count);
    else this.#asked.delete(namespace);
    this.refill();
    const surplus = [...this.#hosts].slice(this.#size);
    for (const host of surplus) this.#hosts.delete(host);
    await Promise.all(surplus.map((host) => host.stop(0)));
  }

  /** The host that has been starting for longest, if there is any. */
  take(): HostProcess | undefined {
    const [host] = this.#hosts;
    if (host) this.#hosts.delete(host);
    return host;
  }

  // A host that dies is replaced at the next claim and not at once, so one that cannot start cannot loop.
  refill(): void {
    while (this.#start && this.#hosts.size < this.#size) {
      const host = this.#tryToStart(this.#start);
      if (!host) return;
      this.#hosts.add(host);
      void host.exited.then(() => this.#hosts.delete(host));
    }
  }

  /** On a full disk, say. The next claim then starts a host itself, and reports the cause to its caller. */
  #tryToStart(start: () => HostProcess): HostProcess | undefined {
    try {
      return start();
    } catch {
      return undefined;
    }
  }

  get #size(): number {
    return Math.min(this.#totalAsked, this.#limit);
  }
}
