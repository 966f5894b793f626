import type { Basics } from '../lib/basics.ts';
import { type Cancel, every } from '../lib/clock.ts';
import { TokenBucket } from '../lib/token-bucket.ts';
import { AuthError } from './auth/auth-error.ts';
import type { Caller } from './auth/caller.ts';

export interface ApiLimits {
  readonly maxRequestBytes: number;
  readonly maxQueryTokens: number;
  readonly maxQueryAliases: number;
  readonly maxQueryDepth: number;
  readonly maxQueryCost: number;
  readonly requestsPerSecond: number;
  readonly eventsPerSecond: number;
  readonly subscriptionsPerConnection: number;
  readonly subscriptionsPerTenant: number;
  readonly socketAuthSeconds: number;
  readonly consoleArchiveBytes: number;
}

const burstSeconds = 5;
/** A query counts as one more request for each so much of its cost. */
const costPerRequest = 2000;

export function requestTooLarge({ maxRequestBytes }: ApiLimits): AuthError {
  const message = `The request is over the limit of ${maxRequestBytes} bytes (TENANTRY_MAX_REQUEST_BYTES).`;
  return new AuthError('TOO_LARGE', message);
}

/** What each tenant may ask of the API, over all transports and credentials together. Admins are not counted. */
export class Allowances {
  readonly #basics: Basics;
  readonly #limits: ApiLimits;
  /** By namespace UID, as are the others. */
  readonly #requests = new Map<string, TokenBucket>();
  /** The time up to which its subscriptions have used their share of events. */
  readonly #eventsSpentUntil = new Map<string, number>();
  readonly #subscriptions = new Map<string | object, number>();

  constructor(basics: Basics, limits: ApiLimits) {
    this.#basics = basics;
    this.#limits = limits;
    every(basics.clock, 60_000, basics.signal, () => {
      for (const [uid, bucket] of this.#requests)
        if (bucket.isFull(basics.clock.now())) this.#requests.delete(uid);
      this.#eventsSpentUntil.clear();
    });
  }

  /** Counts one request, and passes the caller on unless it is over its rate. */
  admit(caller: Caller | AuthError): Caller | AuthError {
    if (caller instanceof AuthError || this.#take(caller, 1)) return caller;
    const limit = `${this.#limits.requestsPerSecond} requests a second (TENANTRY_REQUESTS_PER_SECOND)`;
    return new AuthError('RATE_LIMITED', `The tenant is over its limit of ${limit}.`);
  }

  chargeFor(caller: Caller, cost: number): void {
    this.#take(caller, Math.floor(cost / costPerRequest));
  }

  /** Counts one event, and tells how long to hold it back. A stream that is slowed deals with that as with a slow reader. */
  delayOfEvent({ namespace }: Caller): number {
    if (!namespace) return 0;
    const now = this.#basics.clock.now();
    const from = Math.max(this.#eventsSpentUntil.get(namespace.uid) ?? 0, now - 1000);
    this.#eventsSpentUntil.set(namespace.uid, from + 1000 / this.#limits.eventsPerSecond);
    return Math.max(0, from - now);
  }

  /** Returns what gives the place back, which must be called exactly once. */
  holdSubscription({ namespace }: Caller, connection: object | undefined): Cancel | AuthError {
    const { subscriptionsPerConnection, subscriptionsPerTenant } = this.#limits;
    const holders = [
      { key: connection, noun: 'connection', most: subscriptionsPerConnection },
      { key: namespace?.uid, noun: 'tenant', most: subscriptionsPerTenant },
    ];
    const full = holders.find(({ key, most }) => key && (this.#subscriptions.get(key) ?? 0) >= most);
    if (full) {
      const limit = `${full.most} subscriptions (TENANTRY_SUBSCRIPTIONS_PER_${full.noun.toUpperCase()})`;
      return new AuthError('RATE_LIMITED', `The ${full.noun} is at its limit of ${limit}.`);
    }
    const count = (by: number): void => {
      for (const key of holders.flatMap((holder) => holder.key ?? [])) {
        const held = (this.#subscriptions.get(key) ?? 0) + by;
        if (held > 0) this.#subscriptions.set(key, held);
        else this.#subscriptions.delete(key);
      }
    };
    count(1);
    return () => count(-1);
  }

  #take({ namespace }: Caller, requests: number): boolean {
    if (!namespace) return true;
    const rate = this.#limits.requestsPerSecond;
    const bucket = this.#requests.get(namespace.uid) ?? new TokenBucket(rate, rate * burstSeconds);
    this.#requests.set(namespace.uid, bucket);
    return bucket.take(this.#basics.clock.now(), requests) === requests;
  }
}
