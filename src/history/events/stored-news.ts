import { every, sleep, systemClock } from '../../lib/clock.ts';
import type { Basics } from '../../lib/index.ts';
import { Refusal } from '../../lib/refusal.ts';
import { onAbort } from '../../lib/signals.ts';
import type { History } from '../index.ts';
import type { Place } from './cursor-codec.ts';
import type { EventReader } from './event-rows.ts';

export interface NewsDeps<Item> {
  readonly history: History;
  readonly rows: EventReader<Item>;
  /** Tells of this server's own commits. */
  onStored(listener: () => void, until: AbortSignal): void;
}

/** How soon another replica's events are seen. The wait is for the store, so it goes by the real clock. */
const pollMs = 250;
/** This server's own commits prompt a look, and those of a burst share one. */
const gatherMs = 10;

export const isSamePlace = (a: Place, b: Place | undefined): boolean =>
  a.position === b?.position && a.mark === b.mark;

/** Watches the end of a stream for all of its followers, and wakes only those whose tenant has news. */
export class StoredNews {
  readonly #rows: EventReader<unknown>;
  readonly #history: History;
  /** By tenant. Those under `undefined` follow every tenant. All of them have seen what there is up to the head. */
  readonly #sleepers = new Map<string | undefined, Set<(seen: Place) => void>>();
  #head: Place | undefined;
  #lastLook: Promise<unknown> = Promise.resolve();
  #nextLook: Promise<Place> | undefined;

  constructor({ log }: Basics, { history, rows, onStored }: NewsDeps<unknown>, until: AbortSignal) {
    this.#history = history;
    this.#rows = rows;
    let isPrompted = false;
    const prompt = async (): Promise<void> => {
      if (isPrompted) return;
      isPrompted = true;
      await sleep(systemClock, gatherMs, until);
      isPrompted = false;
      if (until.aborted) return;
      await this.look().catch((err: unknown) => {
        if (!(err instanceof Refusal)) log.error({ err }, 'stored events could not be read');
      });
    };
    every(systemClock, pollMs, until, prompt);
    onStored(prompt, until);
  }

  /** The last event, at the last look. */
  get head(): Place | undefined {
    return this.#head;
  }

  /** Resolves to a head that is no older than this call. */
  look(): Promise<Place> {
    if (this.#nextLook) return this.#nextLook;
    this.#nextLook = this.#lastLook.then(() => {
      this.#nextLook = undefined;
      return this.#look();
    });
    this.#lastLook = this.#nextLook.catch(() => {});
    return this.#nextLook;
  }

  /** For a follower that is at the head. Resolves to the place before its tenant's news, or to nothing if it leaves. */
  wait(tenant: string | undefined, signal: AbortSignal): Promise<Place | undefined> {
    return new Promise((resolve) => {
      const sleepers = this.#sleepers.get(tenant) ?? new Set();
      const wake = (seen?: Place): void => {
        signal.removeEventListener('abort', leave);
        if (sleepers.delete(wake) && sleepers.size === 0) this.#sleepers.delete(tenant);
        resolve(seen);
      };
      const leave = (): void => wake();
      this.#sleepers.set(tenant, sleepers.add(wake));
      onAbort(signal, leave);
    });
  }

  async #look(): Promise<Place> {
    const seen = this.#head;
    const head = await this.#history.readStored((sql) => this.#rows.last(sql));
    if (seen && !isSamePlace(seen, head)) {
      const tenants = await this.#history.readStored((sql) => this.#rows.tenantsAfter(sql, seen, head));
      // Where events are gone, each follower has to find out for itself.
      for (const tenant of tenants ? [undefined, ...tenants] : this.#sleepers.keys())
        for (const wake of this.#sleepers.get(tenant) ?? []) wake(seen);
    }
    this.#head = head;
    return head;
  }
}
