import type { NamespaceId } from '../cluster/objects.ts';
import type { Cancel } from '../lib/clock.ts';
import type { Basics } from '../lib/index.ts';
import { Listeners } from '../lib/listeners.ts';
import type { Filter } from './finding/filter.ts';
import { RecordIndex, type Selection } from './finding/record-index.ts';
import { type Summary, summarize } from './finding/summary.ts';
import { isLive, type NamespaceRecord, type Part, type Phase } from './record.ts';

export interface RecordChange {
  readonly kind: 'PHASE_CHANGED' | 'PART_CHANGED' | 'UPDATED';
  readonly record: NamespaceRecord;
  readonly previousPhase?: Phase | undefined;
  readonly part?: Part | undefined;
}

type ChangeListener = (change: RecordChange, before: NamespaceRecord | undefined) => void;

/** The records, with their index. Only the manager writes here. */
export class RecordStore {
  readonly #basics: Basics;
  readonly #records = new RecordIndex();
  readonly #listeners: Listeners<Parameters<ChangeListener>>;
  readonly #forgetListeners: Listeners<[NamespaceRecord]>;
  readonly #resumeListeners: Listeners<[NamespaceRecord]>;
  /** Told of forgotten records too, which changes the counts although it is no event. */
  readonly #countWatchers: Listeners<[RecordChange]>;
  readonly #waiters = new Map<string, Set<() => void>>();

  constructor(basics: Basics) {
    this.#basics = basics;
    const report = (err: unknown): void => basics.log.error({ err }, 'a record listener failed');
    this.#listeners = new Listeners(report);
    this.#forgetListeners = new Listeners(report);
    this.#resumeListeners = new Listeners(report);
    this.#countWatchers = new Listeners(report);
    basics.signal.addEventListener('abort', () => {
      for (const name of this.#waiters.keys()) this.#wakeWaiters(name);
    });
  }

  get(name: string): NamespaceRecord | undefined {
    return this.#records.get(name);
  }

  /** Whether this very namespace is a tenant that is being served, or on its way to that. */
  serves({ name, uid }: NamespaceId): boolean {
    const record = this.get(name);
    return record?.uid === uid && isLive(record);
  }

  /** In order of name. */
  after(name?: string): Iterable<NamespaceRecord> {
    return this.#records.after(name);
  }

  select(filter: Filter): Selection {
    return this.#records.select(filter);
  }

  summary(): Summary {
    return summarize(this);
  }

  /** The listener runs synchronously, after the change is visible. */
  onChange(listener: ChangeListener, until?: AbortSignal): Cancel {
    return this.#listeners.add(listener, until);
  }

  onForget(listener: (record: NamespaceRecord) => void): Cancel {
    return this.#forgetListeners.add(listener);
  }

  /** Told of each record that is taken over from the history, which is no change of the tenant's. */
  onResume(listener: (record: NamespaceRecord) => void, until?: AbortSignal): Cancel {
    return this.#resumeListeners.add(listener, until);
  }

  /** Everything that is waiting on these records just now: listeners and waiters. */
  get audience(): number {
    return this.#listeners.size + this.#countWatchers.size + this.#waiters.size;
  }

  /** Resolves to the record once it passes the test, or as it stands when the time is up. */
  waitFor(
    name: string,
    test: (record: NamespaceRecord) => boolean,
    limitMs: number,
  ): Promise<NamespaceRecord | undefined> {
    return new Promise((resolve) => {
      const waiters = this.#waiters.get(name) ?? new Set();
      const finish = (): void => {
        cancel();
        waiters.delete(check);
        if (waiters.size === 0) this.#waiters.delete(name);
        resolve(this.get(name));
      };
      const check = (): void => {
        const record = this.get(name);
        if (this.#basics.signal.aborted || (record && test(record))) finish();
      };
      const cancel = this.#basics.clock.after(limitMs, finish);
      this.#waiters.set(name, waiters.add(check));
      check();
    });
  }

  /** Resolves when a record that passes the test changes or is forgotten, or when the signal aborts. */
  nextChange(test: (change: RecordChange) => boolean, signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const finish = (): void => {
        stopListening();
        signal.removeEventListener('abort', finish);
        resolve();
      };
      const stopListening = this.#countWatchers.add((change) => test(change) && finish());
      signal.addEventListener('abort', finish);
    });
  }

  publish(change: RecordChange): void {
    this.#listeners.emit(change, this.#put(change.record));
    this.#countWatchers.emit(change);
    this.#wakeWaiters(change.record.name);
  }

  resume(record: NamespaceRecord): void {
    this.#put(record);
    this.#resumeListeners.emit(record);
    this.#countWatchers.emit({ kind: 'UPDATED', record });
    this.#wakeWaiters(record.name);
  }

  forget(name: string): void {
    const record = this.get(name);
    if (!record) return;
    this.#records.delete(name);
    this.#forgetListeners.emit(record);
    this.#countWatchers.emit({ kind: 'UPDATED', record });
  }

  /** Returns the record that it replaces. */
  #put(record: NamespaceRecord): NamespaceRecord | undefined {
    const before = this.get(record.name);
    this.#records.set(record);
    return before;
  }

  #wakeWaiters(name: string): void {
    for (const check of this.#waiters.get(name) ?? []) check();
  }
}
