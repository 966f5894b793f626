import type { Follower, Step } from '../history/events/event-log.ts';
import { EventStream, type StreamDeps } from '../history/events/event-stream.ts';
import { Timeline } from '../history/ledgers/timeline.ts';
import type { Basics, Module } from '../lib/index.ts';
import { type Traits, traitsReplaced } from './finding/traits.ts';
import type { NamespaceManager } from './manager.ts';
import { milestonesOf, type TenantMilestone } from './milestones.ts';
import { isSettled, type NamespaceRecord, type Phase, partOf } from './record.ts';
import type { RecordChange } from './record-store.ts';
import { fromStored, type StoredRecord, toStored } from './stored-record.ts';
import { entriesFor, type TimelineEntry } from './timeline.ts';

/** A change that tells by itself, also when it is read from the history, whether it passed a filter before. */
export interface RecordEvent extends RecordChange {
  /** The earlier values of the traits that it changed. Null if the name had no record. */
  readonly was?: Partial<Traits> | null | undefined;
  readonly milestones?: readonly TenantMilestone[] | undefined;
  /** A REMOVED record is no longer listed. Only those who follow such records need to know. */
  readonly forgotten?: true | undefined;
}

export type RecordStep = Step<NamespaceRecord, RecordEvent>;

interface StoredChange {
  readonly milestones?: readonly TenantMilestone[] | undefined;
  readonly kind: RecordChange['kind'];
  readonly record: StoredRecord;
  readonly previousPhase?: Phase | undefined;
  readonly part?: string | undefined;
  readonly was?: RecordEvent['was'];
  readonly forgotten?: RecordEvent['forgotten'];
}

/** Keeps the records' changes and each tenant's timeline in the history, and gives a new leader the last records. */
export class RecordFeed implements Module {
  readonly stream: EventStream<RecordEvent>;
  readonly timeline: Timeline<TimelineEntry>;
  /** By namespace, the caller whose write to it is under way. */
  readonly #writers = new Map<string, string>();
  readonly #onboarders = new Map<string, string>();

  constructor(basics: Basics, deps: StreamDeps, manager: NamespaceManager) {
    this.timeline = new Timeline(deps.history);
    this.stream = new EventStream(basics, deps, {
      name: 'namespaces',
      about: ({ record }) => ({ tenant: record.name, at: record.updatedAt }),
      encode,
      decode,
      isLast: ({ record }) => isSettled(record) && record.phase !== 'DEREGISTERING',
      companion: this.timeline,
      resume: (states) => manager.resume(states?.map(({ record }) => record)),
    });
    manager.records.onChange((change, before) => {
      const { record } = change;
      const was = before ? traitsReplaced(before, record) : null;
      const milestones = milestonesOf(before, record, deps.history.createdAt);
      this.stream.append(record.name, { ...change, was, milestones });
      const onboarder = record.phase === 'DISCOVERED' ? this.#onboarders.get(record.name) : undefined;
      for (const entry of entriesFor(change, before, onboarder ?? this.#writers.get(record.name)))
        this.#note(record.tenancy, record.updatedAt, entry);
    });
    manager.records.onForget((last) => {
      const record = { ...last, updatedAt: basics.clock.now() };
      if (record.phase === 'REMOVED')
        this.stream.append(record.name, { kind: 'UPDATED', record, forgotten: true });
      this.stream.forget(record.name);
    });
  }

  lead(term: AbortSignal): Promise<void> {
    return this.stream.lead(term);
  }

  follow(follower: Follower<NamespaceRecord, RecordEvent>, signal: AbortSignal): AsyncGenerator<RecordStep> {
    return this.stream.follow(follower, signal);
  }

  /** Credits the caller with what the write changes. The write's result reaches the record before it returns. */
  async crediting<T>(namespace: string, by: string, write: () => Promise<T>): Promise<T> {
    this.#writers.set(namespace, by);
    return write().finally(() => this.#writers.delete(namespace));
  }

  /** Credits the caller with the onboarding, which comes only after the write if the name has had a tenant before. */
  async creditingOnboarding<T>(namespace: string, by: string, onboard: () => Promise<T>): Promise<T> {
    this.#onboarders.set(namespace, by);
    return onboard().finally(() => this.#onboarders.delete(namespace));
  }

  /** A static namespace that does not exist yet has no tenancy, and so no timeline. */
  #note(tenancy: string, at: number, entry: TimelineEntry): void {
    if (this.stream.isRecording && tenancy !== '') this.timeline.add(tenancy, at, entry);
  }
}

function encode({ kind, record, previousPhase, part, was, milestones, forgotten }: RecordEvent): string {
  return JSON.stringify({
    kind,
    record: toStored(record),
    previousPhase,
    part: part?.name,
    was,
    milestones,
    forgotten,
  } satisfies StoredChange);
}

function decode(body: string): RecordEvent {
  const { kind, previousPhase, part = '', was, forgotten, ...stored } = JSON.parse(body) as StoredChange;
  const record = fromStored(stored.record);
  return { kind, record, previousPhase, part: partOf(record, part), was, forgotten };
}
