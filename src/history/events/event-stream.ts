import { sleep, systemClock } from '../../lib/clock.ts';
import { messageOf } from '../../lib/errors.ts';
import type { Basics } from '../../lib/index.ts';
import { refusal } from '../../lib/refusal.ts';
import { onAbort, whenAborted } from '../../lib/signals.ts';
import type { History } from '../index.ts';
import type { Outbox } from '../outbox.ts';
import { CursorCodec, newMark, type Place } from './cursor-codec.ts';
import { EventLog, type Follower, type Step } from './event-log.ts';
import { type Claim, EventRows, type StreamFormat } from './event-rows.ts';
import { Recording } from './recording.ts';

export interface StreamDeps {
  readonly history: History;
  /** Its key seals the cursors. */
  readonly installation: { sign(...words: string[]): Buffer };
  /** A lone server has just listed everything. A replica's watches may be behind those of the last leader. */
  readonly isAlone?: boolean;
  /** Brings the caches up to all that an earlier leader can have seen, so that nothing old passes for news. */
  catchUp(term: AbortSignal): Promise<unknown>;
}

export interface StreamOwner<Change> extends StreamFormat<Change> {
  /** Whether it ends a burst of changes, so that nothing is gained by waiting for more to share its commit. */
  isLast?(change: Change): boolean;
  /** What is stored with the events, or not at all. */
  readonly companion?: Outbox;
  /**
   * Called when the stream opens, with the last change of everything that it has as existing. The owner
   * then publishes what differs. It gets nothing if the store is away, and is called again when it is back.
   */
  resume(states: Change[] | undefined): void;
}

export const eventsInMemory = 10_000;
const retryMs = 500;
/** Long enough that the dozen changes of a quick onboarding share one commit. */
const gatherMs = 50;

/**
 * A stream of changes that outlasts its leaders. Followers get a change once it is stored, so a crash takes
 * back nothing that they have seen. Only while the store is away do they get it sooner.
 */
export class EventStream<Change> {
  /** How often a follower has had to start over. */
  resets = 0;
  readonly #basics: Basics;
  readonly #deps: StreamDeps;
  readonly #owner: StreamOwner<Change>;
  readonly #rows: EventRows<Change>;
  #open: { readonly log: EventLog<Change>; readonly recording: Recording<Change> | undefined } | undefined;
  /** It outlasts its term, until what it holds has been stored. */
  #latestRecording: Recording<Change> | undefined;
  #opening: Promise<void> = Promise.resolve();
  #announceOpening = (): void => {};

  constructor(basics: Basics, deps: StreamDeps, owner: StreamOwner<Change>) {
    this.#basics = basics;
    this.#deps = deps;
    this.#owner = owner;
    this.#rows = new EventRows(owner);
    deps.history.add({ take: (isProbe) => this.#latestRecording?.take(isProbe && this.isRecording) });
  }

  get isOpen(): boolean {
    return this.#open !== undefined;
  }

  get isRecording(): boolean {
    return this.#open?.recording !== undefined;
  }

  /** The followers that have caught up and wait for more. */
  get waiting(): number {
    return this.#open?.log.waiting ?? 0;
  }

  /** Resolves once the stream is open, or at once if this replica does not lead. */
  opened(): Promise<void> {
    return this.#opening;
  }

  async lead(term: AbortSignal): Promise<void> {
    const { history, isAlone, catchUp } = this.#deps;
    this.#expectOpening();
    onAbort(term, () => {
      this.#close();
      this.#announceOpening();
    });
    history.onTrouble(() => this.#open?.log.release(this.#open.log.head), term);
    while (!term.aborted) {
      const mark = newMark();
      let claim: Claim<Change> | undefined;
      try {
        await history.flush();
        const found = await history.transaction((sql) => this.#rows.claim(sql, mark));
        if (!isAlone) await catchUp(term);
        claim = found;
      } catch (error) {
        if (!this.#open && !term.aborted)
          this.#basics.log.warn(
            { stream: this.#owner.name, error: messageOf(error) },
            'events are not stored',
          );
      }
      if (term.aborted) return;
      if (claim) await this.#record(mark, claim, term);
      else if (!this.#open) this.#begin(mark, { position: 0, mark }, undefined, undefined);
      await sleep(systemClock, retryMs, term);
    }
  }

  /** Publishes a change of the thing with this id. On a replica that does not lead, it does nothing. */
  append(id: string, change: Change): void {
    if (!this.#open) return;
    const { log, recording } = this.#open;
    const { history } = this.#deps;
    log.append(change);
    recording?.append(change);
    recording?.setState(id, change);
    if (!recording || history.problem) log.release(log.head);
    else history.hurry(this.#owner.isLast?.(change) ? 0 : gatherMs);
  }

  /** The thing no longer exists, so the next leader is not to look for it. */
  forget(id: string): void {
    this.#open?.recording?.setState(id, undefined);
  }

  /** Call it once the stream has opened. It ends when the signal aborts, or this replica stops leading. */
  follow<Item>(follower: Follower<Item, Change>, signal: AbortSignal): AsyncGenerator<Step<Item, Change>> {
    if (!this.#open) throw refusal('UNAVAILABLE', 'The leader is changing. Try again in a moment.');
    return this.#open.log.follow(follower, signal);
  }

  /** Resolves when the store takes no more under this claim, or the term ends. */
  async #record(mark: number, { base, states }: Claim<Change>, term: AbortSignal): Promise<void> {
    const over = new AbortController();
    const recording = new Recording(
      {
        history: this.#deps.history,
        rows: this.#rows,
        companion: this.#owner.companion,
        stored: (position) => this.#open?.recording === recording && this.#open.log.release(position),
        refused: () => over.abort(),
      },
      mark,
      base,
    );
    this.#latestRecording = recording;
    this.#begin(mark, base, recording, states);
    await Promise.race([whenAborted(over.signal), whenAborted(term)]);
    if (term.aborted) return;
    this.#basics.log.warn({ stream: this.#owner.name }, 'the stored events are not as this leader left them');
    this.#close();
    this.#expectOpening();
  }

  #begin(
    mark: number,
    base: Place,
    recording: Recording<Change> | undefined,
    states: Change[] | undefined,
  ): void {
    const cursors = new CursorCodec(this.#deps.installation.sign('cursors', this.#owner.name));
    const onReset = (): void => void this.resets++;
    this.#close();
    const log = new EventLog({ capacity: eventsInMemory, cursors, base, mark, past: recording, onReset });
    this.#open = { log, recording };
    this.#owner.resume(states);
    this.#announceOpening();
  }

  #expectOpening(): void {
    this.#opening = new Promise((resolve) => {
      this.#announceOpening = resolve;
    });
  }

  #close(): void {
    this.#open?.log.close();
    this.#open = undefined;
  }
}
