// Turns what replicas see of tenants' use into one event for each crossing. The store remembers which limits each
// tenant is near or at, so neither a restart nor a second replica tells of a crossing again.
import type { Basics } from '../../lib/index.ts';
import { Listeners } from '../../lib/listeners.ts';
import { addLimitEvents, type LimitEvent, limitEventKinds } from '../events/limit-events.ts';
import type { History } from '../index.ts';
import type { Parcel } from '../outbox.ts';
import type { Chore } from '../pruning.ts';
import type { Read } from '../tables.ts';
import { StateRows } from './state-rows.ts';

export type LimitLevel = LimitEvent['kind'];

export interface Sighting extends Omit<LimitEvent, 'kind'> {
  /** The levels that this use is at count as held until then. */
  readonly holdsUntil: number;
  /** The levels above it count as held no longer than this. Without it, they are left as they are. */
  readonly lapsesAt?: number;
}

/** A limit that has been changed, or with `Infinity` lifted. */
export interface NewLimit extends Pick<LimitEvent, 'tenancy' | 'limit' | 'most'> {
  /** Until then, another replica may report use against the limit before. */
  readonly settledAt?: number;
}

/** A limit that a tenant is near or at, or lately was. */
export interface HighUse extends Omit<LimitEvent, 'kind'> {
  /** Until when each level counts as held, so that to be at it is no news. */
  readonly until: Partial<Record<LimitLevel, number>>;
  /** The limit before a raise, which a replica that is behind may still go by. */
  readonly outdated?: { readonly most: number; readonly until: number } | undefined;
}

export const forever = Number.MAX_SAFE_INTEGER;
/** Use that comes and goes has to stay below a level for this long, before it can cross that level anew. */
export const calmMs = 600_000;
/** While the store is away. */
const mostWaiting = 100_000;

const highUses = new StateRows<HighUse>('limits');
const idOf = ({ tenancy, limit }: NewLimit): string => `${tenancy}/${limit}`;

export function levelOf(used: number, most: number): LimitLevel | undefined {
  if (used >= most) return 'REACHED';
  return used * 5 >= most * 4 ? 'NEARING' : undefined;
}

const isAt = (level: LimitLevel, used: number, most: number): boolean =>
  level === 'REACHED' ? used >= most : levelOf(used, most) !== undefined;

/** The highest level that still counts as held. */
export const heldLevelOf = ({ until }: HighUse, now: number): LimitLevel | undefined =>
  limitEventKinds.findLast((level) => (until[level] ?? 0) > now);

/** A higher limit may leave the tenant below a level, although nobody has seen it there. */
function raised(use: HighUse, most: number): HighUse {
  if (most <= use.most) return use;
  const held = limitEventKinds.filter((level) => isAt(level, use.used, most));
  if (held.length === 0) return { ...use, until: {} };
  return {
    ...use,
    most,
    until: Object.fromEntries(held.map((level) => [level, use.until[level]])),
  };
}

function withNewLimit(use: HighUse, { most, settledAt = 0 }: NewLimit): HighUse {
  if (most > use.most) return { ...raised(use, most), outdated: { most: use.most, until: settledAt } };
  return use.outdated && most <= use.outdated.most ? { ...use, outdated: undefined } : use;
}

function judge(before: HighUse | undefined, sighting: Sighting): { after: HighUse; event?: LimitEvent } {
  const outdated = before?.outdated;
  if (outdated && sighting.most <= outdated.most && sighting.at < outdated.until) return { after: before };
  const { holdsUntil, lapsesAt = forever, ...seen } = sighting;
  const untilBefore = before && raised(before, seen.most).until;
  const until: HighUse['until'] = {};
  let kind: LimitLevel | undefined;
  for (const level of limitEventKinds) {
    const held = untilBefore?.[level] ?? 0;
    const isThere = isAt(level, seen.used, seen.most);
    if (isThere && held <= seen.at) kind = level;
    until[level] = isThere ? holdsUntil : Math.min(held, lapsesAt);
  }
  return { after: { ...seen, until, outdated }, event: kind && { kind, ...seen } };
}

export class LimitCrossings {
  readonly #history: History;
  readonly #listeners: Listeners<[LimitEvent]>;
  #waiting: Array<Sighting | NewLimit> = [];

  constructor({ log }: Basics, history: History) {
    this.#history = history;
    this.#listeners = new Listeners((err) => log.error({ err }, 'a listener to limits failed'));
    history.add({ take: () => this.#take() });
  }

  note(news: Sighting | NewLimit): void {
    if (this.#waiting.length < mostWaiting) this.#waiting.push(news);
    else this.#history.lose('events', 1);
  }

  /** Told of each event that this replica has stored. */
  onEvent(listener: (event: LimitEvent) => void, until?: AbortSignal): void {
    this.#listeners.add(listener, until);
  }

  /** Of one tenancy, or of all. */
  highUses(read: Read, tenancy?: string): AsyncGenerator<HighUse> {
    return highUses.all(read, tenancy === undefined ? '' : `${tenancy}/`);
  }

  pruning(hasEnded: (owner: HighUse) => boolean): Chore {
    return (now, term) =>
      highUses.prune(this.#history, term, (each) => !heldLevelOf(each, now) || hasEnded(each));
  }

  #take(): Parcel | undefined {
    const news = this.#waiting;
    if (news.length === 0) return undefined;
    this.#waiting = [];
    let events: LimitEvent[] = [];
    return {
      kind: 'events',
      size: news.length,
      async write(sql) {
        const known = await highUses.get(sql, [...new Set(news.map(idOf))]);
        events = [];
        for (const each of news) {
          const before = known.get(idOf(each));
          if ('used' in each) {
            const { after, event } = judge(before, each);
            known.set(idOf(each), after);
            if (event) events.push(event);
          } else if (before) known.set(idOf(each), withNewLimit(before, each));
        }
        await highUses.set(sql, known);
        await addLimitEvents(sql, events);
      },
      ended: (stored) => {
        if (stored) for (const event of events) this.#listeners.emit(event);
      },
    };
  }
}
