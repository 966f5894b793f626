import { randomUUID } from 'node:crypto';
import type { Cancel } from '../lib/clock.ts';
import type { Basics } from '../lib/index.ts';
import { KeyedQueue, type Outcome } from '../lib/keyed-queue.ts';
import { Listeners } from '../lib/listeners.ts';
import type { Cache } from './cache.ts';
import type { CachedCluster } from './cached-cluster.ts';
import { ignoring } from './index.ts';
import { kinds } from './kinds.ts';
import { madeByUs } from './markers.ts';
import type { Lease } from './objects.ts';

const name = 'tenantry-leader';
const renewMs = 2000;
/** A leader that could not renew for this long steps down. */
const termMs = 10_000;
/** A follower that has seen no renewal for this long takes over. Each goes by its own clock alone. */
const lapseMs = 15_000;

/** Chooses one leader among the replicas, by a Lease whose holder is the leader's address. */
export class Election {
  /** Set once it stands. */
  ownUrl: string | undefined;
  readonly replicaId = randomUUID();
  readonly #basics: Basics;
  readonly #cluster: CachedCluster;
  readonly #leases: Cache<Lease>;
  readonly #namespace: string;
  readonly #queue: KeyedQueue;
  readonly #termListeners: Listeners<[term: AbortSignal]>;
  readonly #holderListeners: Listeners<[renewed: boolean]>;
  /** Set while it stands for election. */
  #identity: string | undefined;
  #termEndsAt = 0;
  #term: AbortController | undefined;
  #lastRenewalSeenAt = 0;
  #cancelTermEnd: Cancel | undefined;

  constructor(basics: Basics, cluster: CachedCluster, namespace: string) {
    const report = (err: unknown): void => basics.log.error({ err }, 'an election listener failed');
    this.#basics = basics;
    this.#cluster = cluster;
    this.#namespace = namespace;
    this.#termListeners = new Listeners(report);
    this.#holderListeners = new Listeners(report);
    this.#leases = cluster.cache(kinds.lease, { scope: { namespace, name } });
    const backoff = { firstMs: 250, maxMs: 1000 };
    this.#queue = new KeyedQueue(basics, {
      name: 'election',
      concurrency: 1,
      backoff,
      work: () => this.#step(),
    });
    this.#leases.onChange(({ current, previous }) => {
      const holder = current?.spec?.holderIdentity;
      this.#lastRenewalSeenAt = basics.clock.now();
      if (holder !== this.#identity) {
        this.#endTerm();
        this.#queue.add(name);
      }
      this.#holderListeners.emit(Boolean(holder) && holder === previous?.spec?.holderIdentity);
    });
  }

  /** It goes by the clock, and so is right even where the process has stalled past its timers. */
  get leads(): boolean {
    return this.#term !== undefined && this.#basics.clock.now() < this.#termEndsAt;
  }

  /** The API address of the leader, if that is another replica. */
  get leaderUrl(): string | undefined {
    const [url, replicaId] = this.#lease?.spec?.holderIdentity?.split(' ') ?? [];
    return url && replicaId !== this.replicaId ? url : undefined;
  }

  /** Called each time that this replica begins to lead, with a signal that aborts when it steps down. */
  onTerm(listener: (term: AbortSignal) => void): Cancel {
    return this.#termListeners.add(listener);
  }

  /** Called when the Lease changes hands, or is renewed. */
  onHolder(listener: (renewed: boolean) => void): Cancel {
    return this.#holderListeners.add(listener);
  }

  /** Resolves once this replica leads. */
  won(): Promise<void> {
    return new Promise((resolve) => (this.leads ? resolve() : this.onTerm(() => resolve())));
  }

  /** Call it once the caches have synced. Resolves after the first try. */
  stand(ownUrl: string): Promise<void> {
    this.ownUrl = ownUrl;
    this.#identity = `${ownUrl} ${this.replicaId}`;
    this.#queue.add(name);
    return this.#queue.idle();
  }

  /** Steps down for good, and once `lastWords` has ended, frees the Lease so that another takes over at once. */
  async withdraw(lastWords: () => Promise<unknown>): Promise<void> {
    const identity = this.#identity;
    this.#identity = undefined;
    this.#endTerm();
    await Promise.all([this.#queue.idle(), lastWords()]);
    if (identity !== undefined && this.#lease?.spec?.holderIdentity === identity) await this.#write('');
  }

  get #lease(): Lease | undefined {
    return this.#leases.get(this.#namespace, name);
  }

  async #step(): Promise<Outcome> {
    const identity = this.#identity;
    if (identity === undefined) return undefined;
    const askedAt = this.#basics.clock.now();
    const holder = this.#lease?.spec?.holderIdentity;
    const untilLapse = this.#lastRenewalSeenAt + lapseMs - askedAt;
    if (holder && holder !== identity && untilLapse > 0) return { recheckAfterMs: untilLapse };
    if ((await this.#write(identity)) && this.#identity === identity) this.#extendTerm(askedAt + termMs);
    return { recheckAfterMs: renewMs };
  }

  /** On condition that it is as we last saw it, so that of two replicas one wins. */
  #write(holderIdentity: string): Promise<Lease | undefined> {
    const { clock, signal } = this.#basics;
    const renewTime = new Date(clock.now()).toISOString().replace('Z', '000Z');
    const spec = { holderIdentity, leaseDurationSeconds: lapseMs / 1000, renewTime };
    const ref = { namespace: this.#namespace, name };
    const resourceVersion = this.#lease?.metadata.resourceVersion;
    const written = resourceVersion
      ? this.#cluster.patch(kinds.lease, ref, { metadata: { resourceVersion }, spec }, { signal })
      : this.#cluster.create(kinds.lease, { metadata: { ...ref, labels: madeByUs }, spec }, { signal });
    return written.catch(ignoring('Conflict', 'AlreadyExists', 'NotFound'));
  }

  #extendTerm(endsAt: number): void {
    const { clock, log } = this.#basics;
    if (!this.leads) this.#endTerm();
    this.#termEndsAt = endsAt;
    this.#cancelTermEnd?.();
    this.#cancelTermEnd = clock.after(endsAt - clock.now(), () => this.#endTerm());
    if (this.#term || clock.now() >= endsAt) return;
    this.#term = new AbortController();
    log.info('this replica leads');
    this.#termListeners.emit(this.#term.signal);
  }

  #endTerm(): void {
    this.#cancelTermEnd?.();
    const term = this.#term;
    this.#term = undefined;
    if (term) this.#basics.log.info('this replica has stepped down');
    term?.abort();
  }
}
