import { setImmediate } from 'node:timers/promises';
import { type Clock, sleep } from '../../lib/clock.ts';
import { FairSlots } from '../../lib/fair-slots.ts';
import type { Basics } from '../../lib/index.ts';
import { KeyedLock } from '../../lib/keyed-lock.ts';
import { RecentMap } from '../../lib/recent-map.ts';
import { TokenBucket } from '../../lib/token-bucket.ts';

/** Whom work is counted against: a tenant by its namespace's UID, or all admins, or all strangers. */
export interface Party {
  readonly key: string;
  readonly isTenant: boolean;
}

/** While calls are being made, one tenant's long work may have a tenth of the thread's time. */
const busyMs = { perSecond: 100, burst: 5 };
const callsRememberedMs = 1000;
/** A turn that is no longer than this holds no call up for long. */
const harmlessMs = 5;
/** Beyond that, a tenant may hold up calls for under a hundredth of the time. */
export const overrunMs = { perSecond: 8, burst: 250 };
/** A long collection of garbage may fall into anybody's turn. */
export const mostCountedMs = 150;

export interface CallCount {
  readonly endedCalls: number;
}

interface Account {
  readonly busy: TokenBucket;
  readonly overruns: TokenBucket;
}

function processorMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/**
 * Shares the thread that also routes calls. Each round of the event loop has one turn at the API's work, and
 * the parties that wait get it in rotation. A tenant that has had its part of the time rests. It rests far
 * longer if its turns keep running over, since some steps cannot be cut short, such as validating a document.
 */
export class ThreadTurns {
  readonly #clock: Clock;
  readonly #stopped: AbortSignal;
  readonly #slot = new FairSlots({ total: 1, perTenant: 1 });
  readonly #accounts = new RecentMap<string, Account>(10_000);
  /** One turn of each party's waits for the thread or rests, and the others wait behind it. */
  readonly #lines = new KeyedLock();
  readonly #calls: CallCount;
  #lastSeen = { endedCalls: 0, at: Number.NEGATIVE_INFINITY };

  constructor({ clock, signal }: Pick<Basics, 'clock' | 'signal'>, calls: CallCount) {
    this.#stopped = signal;
    this.#clock = clock;
    this.#calls = calls;
  }

  /** The turn lasts until the work that follows waits for anything but a promise. Its first `freeMs` are not counted. */
  take(party: Party, freeMs = 0): Promise<void> {
    return new Promise((begin) => void this.#lines.run(party.key, () => this.#give(party, freeMs, begin)));
  }

  /** Counts work that has held the thread for so long without a break. */
  noteBusy({ key, isTenant }: Party, ms: number, freeMs = 0): void {
    if (!isTenant) return;
    const account = this.#accounts.get(key) ?? {
      busy: new TokenBucket(busyMs.perSecond, busyMs.burst),
      overruns: new TokenBucket(overrunMs.perSecond, overrunMs.burst),
    };
    this.#accounts.set(key, account);
    const [now, counted] = [this.#clock.now(), Math.min(ms, mostCountedMs)];
    if (this.#hasRecentCalls(now)) account.busy.charge(now, Math.max(0, counted - freeMs));
    account.overruns.charge(now, Math.max(0, counted - harmlessMs));
  }

  #hasRecentCalls(now: number): boolean {
    const { endedCalls } = this.#calls;
    if (endedCalls !== this.#lastSeen.endedCalls) this.#lastSeen = { endedCalls, at: now };
    return now - this.#lastSeen.at < callsRememberedMs;
  }

  async #give(party: Party, freeMs: number, begin: () => void): Promise<void> {
    const { busy, overruns } = this.#accounts.get(party.key) ?? {};
    const now = this.#clock.now();
    const restMs = Math.max(busy?.charge(now, 0) ?? 0, overruns?.charge(now, 0) ?? 0);
    if (restMs > 0) await sleep(this.#clock, restMs, this.#stopped);
    const release = await this.#slot.acquire(party.key);
    const [startedAt, usedBefore] = [performance.now(), processorMs()];
    begin();
    // The time also counts other processes, and the processor's time other threads.
    process.nextTick(() =>
      this.noteBusy(party, Math.min(performance.now() - startedAt, processorMs() - usedBefore), freeMs),
    );
    await setImmediate();
    release();
  }
}
