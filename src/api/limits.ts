import { type Cancel, every } from '../lib/clock.ts';
import type { Basics, Module } from '../lib/index.ts';
import { TokenBucket } from '../lib/token-bucket.ts';
import { AuthError } from './auth/auth-error.ts';
import type { Caller } from './auth/caller.ts';

export interface ApiLimits {
  readonly maxRequestBytes: number;
  readonly maxAnswerBytes: number;
  readonly maxBufferedBytes: number;
  /** Of a GraphQL document, and of any value that is no code, archive or body. */
  readonly maxTextLength: number;
  readonly maxQueryTokens: number;
  readonly maxQueryAliases: number;
  readonly maxQueryDepth: number;
  readonly maxQueryCost: number;
  readonly requestsPerSecond: number;
  readonly eventsPerSecond: number;
  readonly subscriptionsPerConnection: number;
  readonly subscriptionsPerTenant: number;
  readonly socketAuthSeconds: number;
  readonly clientTimeoutSeconds: number;
  readonly consoleArchiveBytes: number;
  readonly maxImportBytes: number;
}

export interface BodyLimit {
  readonly maxBytes: number;
  tooLarge(): Error;
  /** Told how many bytes were read, however that ended. */
  onRead?(bytes: number): void;
}

const burstSeconds = 5;
const costPerRequest = 2000;
const bytesPerRequest = 64 * 1024;
const costPerEvent = 500;

interface Buckets {
  readonly requests: TokenBucket;
  readonly events: TokenBucket;
}

export function requestTooLarge({ maxRequestBytes }: ApiLimits): AuthError {
  const message = `The request is over the limit of ${maxRequestBytes} bytes (TENANTRY_MAX_REQUEST_BYTES).`;
  return new AuthError('TOO_LARGE', message);
}

/** What each tenant may ask of the API, over all transports and credentials together. An admin is no tenant. */
export class Allowances implements Module {
  readonly #basics: Basics;
  readonly #limits: ApiLimits;
  /** By namespace UID. */
  readonly #buckets = new Map<string, Buckets>();
  /** By namespace UID, and by connection. */
  readonly #subscriptions = new Map<string | object, number>();
  #openSubscriptions = 0;

  constructor(basics: Basics, limits: ApiLimits) {
    this.#basics = basics;
    this.#limits = limits;
  }

  run(signal: AbortSignal): void {
    const { clock } = this.#basics;
    every(clock, 60_000, signal, () => {
      const now = clock.now();
      for (const [uid, { requests, events }] of this.#buckets)
        if (requests.isFull(now) && events.isFull(now)) this.#buckets.delete(uid);
    });
  }

  /** Those of admins too. */
  get openSubscriptions(): number {
    return this.#openSubscriptions;
  }

  /** Counts one request, and passes the caller on unless it is over its rate. */
  admit(caller: Caller | AuthError): Caller | AuthError {
    if (caller instanceof AuthError || this.#bucketsOf(caller)?.requests.take(this.#basics.clock.now()) !== 0)
      return caller;
    const limit = `${this.#limits.requestsPerSecond} requests a second (TENANTRY_REQUESTS_PER_SECOND)`;
    return new AuthError('RATE_LIMITED', `The tenant is over its limit of ${limit}.`);
  }

  /** A request that proves costly or large counts as several, and may leave the tenant in debt for a while. */
  chargeFor(caller: Caller | AuthError | undefined, { cost = 0, bytes = 0 }): void {
    if (!caller || caller instanceof AuthError) return;
    const requests = Math.floor(cost / costPerRequest + bytes / bytesPerRequest);
    if (requests > 0) this.#bucketsOf(caller)?.requests.charge(this.#basics.clock.now(), requests);
  }

  bodyLimitOf(caller: Caller | AuthError): BodyLimit {
    return {
      maxBytes: this.#limits.maxRequestBytes,
      tooLarge: () => requestTooLarge(this.#limits),
      onRead: (bytes) => this.chargeFor(caller, { bytes }),
    };
  }

  /** Counts one event, and tells how long to hold it back. A stream deals with that as with a slow reader. */
  delayOfEvent(caller: Caller, cost: number): number {
    return (
      this.#bucketsOf(caller)?.events.charge(this.#basics.clock.now(), Math.ceil(cost / costPerEvent)) ?? 0
    );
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
      this.#openSubscriptions += by;
      for (const key of holders.flatMap((holder) => holder.key ?? [])) {
        const held = (this.#subscriptions.get(key) ?? 0) + by;
        if (held > 0) this.#subscriptions.set(key, held);
        else this.#subscriptions.delete(key);
      }
    };
    count(1);
    return () => count(-1);
  }

  #bucketsOf({ namespace }: Caller): Buckets | undefined {
    if (!namespace) return undefined;
    const { requestsPerSecond, eventsPerSecond } = this.#limits;
    const buckets = this.#buckets.get(namespace.uid) ?? {
      requests: new TokenBucket(requestsPerSecond, requestsPerSecond * burstSeconds),
      events: new TokenBucket(eventsPerSecond, eventsPerSecond),
    };
    this.#buckets.set(namespace.uid, buckets);
    return buckets;
  }
}
