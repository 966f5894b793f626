import type { countedResources } from '../cluster/quota-words.ts';
import { quote } from '../lib/refusal.ts';
import { Place } from './findings.ts';
import { claimOf, type Existing, isPrunable, requireNoRival } from './ownership.ts';
import { type ContentKind, contentKinds, type Step } from './steps.ts';
import type { TenantComparison } from './tenant-comparison.ts';

/** One of a tenant's things. */
export interface Ref {
  readonly kind: ContentKind;
  readonly name: string;
  /** Stands for the thing's last step, which nothing waits for. */
  readonly isSequel?: boolean | undefined;
}

export const keyOf = ({ kind, name, isSequel }: Ref): string => `${isSequel ? 'last ' : ''}${kind} ${name}`;
export const inWords = ({ kind, name }: Ref): string => `${contentKinds[kind].noun} ${quote(name)}`;

/** How many more of each thing that a quota counts there are after a step. A deletion has negative numbers. */
export type Room = Readonly<Partial<Record<keyof typeof countedResources, number>>>;

export interface Setting extends Pick<Step, 'mutation' | 'input' | 'changes' | 'needsCode' | 'neededKeys'> {
  readonly room?: Room;
  /** For a secret: all the keys that the manifest gives it. */
  readonly keys?: readonly string[];
}

export interface Removal {
  readonly mutation: string;
  readonly room?: Room;
  /** What refers to it now. It is kept unless each of them is pruned too, or is in the manifest. */
  readonly usedBy?: readonly Ref[];
}

type OwnStep = Omit<Step, 'kind' | 'tenant' | 'name'>;

/** A step that has yet to be put in order. */
export interface Move {
  readonly item: Item;
  readonly step: Step;
  readonly room: Room;
}

/** One of a tenant's things, which the manifest lists, or the server has, or both. */
export class Item extends Place implements Ref {
  readonly kind: ContentKind;
  readonly name: string;
  readonly isSequel: boolean | undefined;
  readonly moves: Move[] = [];
  /** The things whose steps come before its own. */
  readonly awaited: Ref[] = [];
  /** Whether the manifest has it, so that it will refer only to what the manifest says. */
  readonly isListed: boolean;
  /** Set if a prune would remove it. */
  usedBy: readonly Ref[] | undefined;
  readonly #tenant: TenantComparison;
  readonly #found: Existing | undefined;
  readonly #selector: object;

  /** `selector` has the input fields that say which one is meant, and `key` is how the manifest spells its name. */
  constructor(
    tenant: TenantComparison,
    ref: Ref,
    found: Existing | undefined,
    selector: object,
    key = ref.name,
  ) {
    super([...tenant.path, contentKinds[ref.kind].section, key], tenant.found);
    this.kind = ref.kind;
    this.name = ref.name;
    this.isSequel = ref.isSequel;
    this.isListed = tenant.lists({ kind: ref.kind, name: key });
    this.#tenant = tenant;
    this.#found = found;
    this.#selector = { namespace: tenant.name, ...selector };
  }

  /**
   * Says what would create it or make it match. Call it for each thing that the manifest lists. The input gets the
   * tenant, the name, the guard and the mark. There is no step if it exists and nothing changes.
   */
  set({ room = {}, keys, ...step }: Setting): void {
    const { request } = this.#tenant;
    requireNoRival(request, this, `The ${inWords(this)}`, this.#found);
    const { changes, ...claim } = claimOf(request, this.#found, step.changes, keys);
    if (this.#found && changes.length === 0) return;
    const input = { ...step.input, ...claim.input };
    this.add({ ...step, action: this.#found ? 'UPDATE' : 'CREATE', changes, input }, room);
  }

  /** Says what would delete it. Call it for each thing that the manifest does not list. Only a prune acts on it. */
  prune({ mutation, room = {}, usedBy = [] }: Removal): void {
    if (isPrunable(this.#tenant.request, this.#found?.mark))
      this.takeAway({ action: 'DELETE', mutation, changes: [], input: {} }, usedBy, room);
  }

  /** Adds a step that is left out if it would take something from a user that stays as it is. */
  takeAway(step: OwnStep, usedBy: readonly Ref[], room: Room = {}): void {
    this.usedBy = usedBy;
    this.after(...usedBy);
    this.add(step, room);
  }

  /** Adds a step with no mark, after those that it has. */
  add(step: OwnStep, room: Room = {}): void {
    const [{ kind, name }, input] = [this, { ...this.#selector, ...step.input }];
    this.moves.push({ item: this, room, step: { ...step, kind, name, tenant: this.#tenant.name, input } });
  }

  /** For what it can only have once others have changed, which may in turn wait for its earlier steps. */
  sequel(): Item {
    const ref = { kind: this.kind, name: this.name, isSequel: true };
    const sequel = new Item(this.#tenant, ref, this.#found, this.#selector);
    this.#tenant.items.set(keyOf(sequel), sequel);
    sequel.after(this);
    return sequel;
  }

  /** Its steps wait for those of the others, such as one that frees a route. */
  after(...others: readonly Ref[]): void {
    this.awaited.push(...others);
  }

  /** Notes a problem at `field` unless the other thing will exist. Its own steps then wait for that thing's. */
  async refersTo(other: Ref, ...field: readonly string[]): Promise<void> {
    const outlook = await this.#tenant.outlookOf(other);
    if (outlook === 'missing') this.at(...field).problem('NOT_FOUND', `There is no ${inWords(other)}.`);
    else if (outlook === 'pruned')
      this.at(...field).problem(
        'NOT_FOUND',
        `The ${inWords(other)} is no longer in the manifest, and would be pruned.`,
      );
    else this.after(other);
  }
}
