// Which of a tenant's functions and routes gets each path, and when. One whose path is still another's goes to a
// private path of its own first, and moves once the other has left. So two can swap, and a function that is renamed
// serves until its successor has loaded.
import type { HttpTrigger } from '../../cluster/fission.ts';
import type { Draft } from '../../cluster/objects.ts';
import { clashOf } from '../../functions/routes/function-route.ts';
import { type Pacer, paced } from '../../lib/pacer.ts';
import { compileRoute } from '../../router/route.ts';
import type { Item } from '../item.ts';

type Trigger = Draft<HttpTrigger>;

/** Where something waits, and for whom. */
export interface Detour {
  readonly route: string;
  readonly holders: readonly Item[];
}

export interface PathClaim {
  readonly item: Item;
  /** The trigger that it has now. */
  readonly held: HttpTrigger | undefined;
  /** What that becomes. There are two while a function's style is unknown, the likelier first, and none if it goes. */
  readonly wanted: readonly Trigger[];
  readonly isChanging: boolean;
  readonly needsCode?: boolean;
  /** Gives the item its steps. */
  finish?(detour: Detour | undefined): void;
}

/** Triggers by the requests that they ask for, but for the methods. */
class Table<Holder> {
  readonly #entries = new Map<string, Array<{ trigger: Trigger; holder: Holder }>>();

  add(trigger: Trigger, holder: Holder): void {
    const key = placeOf(trigger);
    if (key === undefined) return;
    const entries = this.#entries.get(key) ?? [];
    entries.push({ trigger, holder });
    this.#entries.set(key, entries);
  }

  clashesWith(draft: Trigger): Array<{ message: string; holder: Holder }> {
    return (this.#entries.get(placeOf(draft) ?? '') ?? []).flatMap(({ trigger, holder }) => {
      const message = clashOf(draft, trigger);
      return message === undefined ? [] : { message, holder };
    });
  }
}

function placeOf(trigger: Trigger): string | undefined {
  const route = compileRoute(trigger);
  return 'problem' in route ? undefined : `${route.host} ${route.pattern.shape}`;
}

export class PathPlan {
  /** The tenant's triggers as they are now, by name. */
  readonly stored: ReadonlyMap<string, HttpTrigger>;
  readonly #claims: PathClaim[] = [];
  readonly #holders = new Map<string, Item>();

  constructor(stored: ReadonlyMap<string, HttpTrigger>) {
    this.stored = stored;
  }

  claim(claim: PathClaim): void {
    this.#claims.push(claim);
    if (claim.held) this.#holders.set(claim.held.metadata.name, claim.item);
  }

  /** The function or route that has claimed the stored trigger of this name. */
  holderOf(name: string): Item | undefined {
    return this.#holders.get(name);
  }

  /** The functions whose style is unknown, and may decide whether they ask for a path that another has or wants. */
  async undecided(pacer: Pacer): Promise<Item[]> {
    const open = this.#claims.filter(({ wanted }) => wanted.length > 1);
    if (open.length === 0) return [];
    const askers = new Map<string | undefined, Set<Item | undefined>>();
    const ask = (trigger: Trigger, item: Item | undefined) => {
      const place = placeOf(trigger);
      askers.set(place, (askers.get(place) ?? new Set<Item | undefined>()).add(item));
    };
    for await (const [name, trigger] of paced(this.stored, pacer)) ask(trigger, this.#holders.get(name));
    for await (const { item, wanted } of paced(this.#claims, pacer))
      for (const trigger of wanted) ask(trigger, item);
    const contested = new Set([...askers.values()].flatMap((items) => (items.size > 1 ? [...items] : [])));
    return open.map(({ item }) => item).filter((item) => contested.has(item));
  }

  /** Notes the paths that would be taken twice, and has each claim finish. */
  async settle(pacer: Pacer): Promise<void> {
    const [staying, leaving] = [new Table<PathClaim | undefined>(), new Table<PathClaim>()];
    for (const [name, trigger] of this.stored) if (!this.#holders.has(name)) staying.add(trigger, undefined);
    for (const claim of this.#claims)
      if (claim.held) (claim.isChanging ? leaving : staying).add(claim.held, claim);

    const blockers = new Map<PathClaim, PathClaim[]>();
    for (const claim of this.#claims.filter(({ isChanging }) => isChanging)) {
      const holders = claim.wanted.flatMap((draft) => leaving.clashesWith(draft)).map(({ holder }) => holder);
      const others = holders.filter((holder) => holder !== claim);
      if (take(staying, claim) && others.length > 0) blockers.set(claim, others);
      await pacer.pause();
    }
    for (const claim of this.#claims) {
      const { item, finish } = claim;
      const holders = blockers.get(claim) ?? [];
      const canWait = holders.every((holder) => !blockers.has(holder) && mayGoFirst(holder, claim));
      if (canWait) item.after(...holders.map((holder) => holder.item));
      const route = `/.moving/${item.kind.toLowerCase()}/${item.name}`;
      finish?.(canWait ? undefined : { route, holders: holders.map((holder) => holder.item) });
      await pacer.pause();
    }
  }
}

function take(staying: Table<PathClaim | undefined>, claim: PathClaim): boolean {
  const [draft] = claim.wanted;
  if (!draft) return false;
  const [route, [clash]] = [compileRoute(draft), staying.clashesWith(draft)];
  const place = claim.item.at(draft.spec.prefix && claim.item.kind === 'ROUTE' ? 'prefix' : 'route');
  if ('problem' in route) place.problem('INVALID', route.problem);
  else if (!clash) staying.add(draft, claim);
  else {
    const isGuess = [claim, clash.holder].some((each) => each && each.wanted.length > 1);
    const advice = isGuess
      ? " If the function's code is of another style than it seems, give its style."
      : '';
    place.problem('CONFLICT', clash.message + advice);
  }
  return !('problem' in route) && !clash;
}

/** It may not if it could be waiting for the taker, or if the taker's code could fail and leave the path unserved. */
function mayGoFirst({ item: holder }: PathClaim, taker: PathClaim): boolean {
  if (taker.needsCode || (holder.kind === 'FUNCTION' && !holder.isListed)) return false;
  return taker.item.kind === 'ROUTE' || holder.awaited.every(({ kind }) => kind !== 'FUNCTION');
}
