import type { ArgBuilder, ObjectRef } from '@pothos/core';
import { type Refusal, refusal } from '../../../lib/refusal.ts';
import { builder, type Types } from './builder.ts';

export interface PageArgs {
  readonly first?: number | null;
  readonly after?: string | null;
}

export interface Listing<T> {
  /** Identifies an item, and sorts as the list does. */
  readonly keyOf: (item: T) => string;
  /** The items whose key sorts after this one, in order. Only one page of them is read. */
  readonly itemsAfter: (key: string) => Iterable<T>;
}

export interface Page<T> {
  edges: Array<{ cursor: string; node: T }>;
  pageInfo: { hasNextPage: boolean; hasPreviousPage: boolean; startCursor?: string; endCursor?: string };
  totalCount: () => number | Promise<number>;
}

/** The bounds of an argument that says how many items are wanted. */
export interface CountRule {
  readonly usual: number;
  readonly most: number;
}

const pageSize: CountRule = { usual: 50, most: 1000 };
const cursorPrefix = 'after:';

export const cursorOf = (key: string): string => Buffer.from(cursorPrefix + key).toString('base64url');

/** The rule goes with the argument, so that the cost of a query can be told before it runs. */
export function countArg(t: Pick<ArgBuilder<Types>, 'int'>, rule: CountRule) {
  const description = `How many: ${rule.usual} unless given, and at most ${rule.most}.`;
  return t.int({ description, extensions: { countRule: rule } });
}

export function countOf(name: string, given: number | null | undefined, { usual, most }: CountRule): number {
  const count = given ?? usual;
  if (count >= 0 && count <= most) return count;
  throw refusal('INVALID', `${name} must be between 0 and ${most}, not ${count}.`);
}

export const pageArgs = builder.args((t) => ({
  first: countArg(t, pageSize),
  after: t.string({ description: "The previous page's `endCursor`." }),
}));

export function connectionOf<T>(type: ObjectRef<Types, T>): ObjectRef<Types, Page<T>> {
  const Edge = builder.objectRef<Page<T>['edges'][number]>(`${type.name}Edge`).implement({
    description: `A ${type.name} with its place in a list.`,
    fields: (t) => ({
      cursor: t.string({
        description: 'Pass it as `after` to get what follows.',
        resolve: (edge) => edge.cursor,
      }),
      node: t.field({
        type: type as ObjectRef<Types, unknown>,
        description: 'The item.',
        resolve: (edge) => edge.node,
      }),
    }),
  });
  return builder.objectRef<Page<T>>(`${type.name}Connection`).implement({
    description: `One page of a list of ${type.name} items.`,
    fields: (t) => ({
      nodes: t.field({
        type: [type as ObjectRef<Types, unknown>],
        description: 'The items of this page.',
        resolve: ({ edges }) => edges.map((edge) => edge.node),
      }),
      edges: t.field({
        type: [Edge],
        description: 'The items with their cursors.',
        resolve: (page) => page.edges,
      }),
      pageInfo: t.field({
        type: builder.pageInfoRef(),
        description: 'Where this page lies in the whole list.',
        resolve: (page) => page.pageInfo,
      }),
      totalCount: t.int({
        description: 'The number of items on all pages.',
        resolve: (page) => page.totalCount(),
      }),
    }),
  });
}

/** Cursors hold keys and not offsets, so paging neither skips nor repeats when the list changes. */
export function pageOf<T>(args: PageArgs, { keyOf, itemsAfter }: Listing<T>): Page<T> {
  const size = countOf('first', args.first, pageSize);
  const items: T[] = [];
  for (const item of itemsAfter(keyIn(args.after) ?? '')) if (items.push(item) > size) break;
  return pageFrom(args, items, size, keyOf, () => [...itemsAfter('')].length);
}

export interface StoredListing<T> {
  readonly keyOf: (item: T) => string;
  /** The items that follow the one with this key, or the first ones. */
  read(after: string | undefined, limit: number): Promise<T[]>;
  count(): Promise<number>;
}

/** Like `pageOf`, for a list in the history. */
export async function storedPageOf<T>(
  args: PageArgs,
  { keyOf, read, count }: StoredListing<T>,
): Promise<Page<T>> {
  const size = countOf('first', args.first, pageSize);
  let total: Promise<number> | undefined;
  return pageFrom(args, await read(keyIn(args.after), size + 1), size, keyOf, () => (total ??= count()));
}

export interface TwoWayPageArgs extends PageArgs {
  readonly last?: number | null;
  readonly before?: string | null;
}

export const twoWayPageArgs = {
  ...pageArgs,
  ...builder.args((t) => ({
    last: t.int({
      description: `In place of \`first\`, how many from the end: at most ${pageSize.most}.`,
      extensions: { countRule: pageSize },
    }),
    before: t.string({ description: "The next page's `startCursor`." }),
  })),
};

export interface CursorFormat<Place> {
  encode(place: Place): string;
  /** Nothing if the key is of another list, or of another order. */
  decode(key: string): Place | undefined;
}

export interface TwoWayListing<T, Place> {
  readonly cursors: CursorFormat<Place>;
  placeOf(item: T): Place;
  /** The items between two places, starting beside `from`. A missing place is the end of the list. */
  read(range: { from: Place | undefined; to: Place | undefined; backward: boolean }, limit: number): T[];
  count(): number;
}

/** Like `pageOf`, for a list that can also be paged from its end. */
export function twoWayPageOf<T, Place>(
  args: TwoWayPageArgs,
  { cursors, placeOf, read, count }: TwoWayListing<T, Place>,
): Page<T> {
  const [hasFirst, hasLast] = [typeof args.first === 'number', typeof args.last === 'number'];
  if (hasFirst && hasLast) throw refusal('INVALID', 'Give first or last, not both.');
  const backward = hasLast || (!hasFirst && Boolean(args.before) && !args.after);
  const size = backward ? countOf('last', args.last, pageSize) : countOf('first', args.first, pageSize);
  const [from, to] = (backward ? (['before', 'after'] as const) : (['after', 'before'] as const)).map(
    (name) => {
      const key = keyIn(args[name], name);
      const place = key === undefined ? undefined : cursors.decode(key);
      if (key === undefined || place !== undefined) return place;
      throw refusal('INVALID', `${name} is not a cursor of this list in this order.`);
    },
  );

  const items = read({ from, to, backward }, size + 1);
  const ahead = items.length > size;
  // The range has nothing nearer than its first item, so what lies on this side of that is outside it.
  const nearest = items[0] === undefined ? to : placeOf(items[0]);
  const behind =
    from !== undefined && read({ from: nearest, to: undefined, backward: !backward }, 1).length > 0;
  const page = items.slice(0, size);
  return pageWith(backward ? page.reverse() : page, (item) => cursors.encode(placeOf(item)), count, {
    hasNextPage: backward ? behind : ahead,
    hasPreviousPage: backward ? ahead : behind,
  });
}

export const notACursor = (name = 'after'): Refusal =>
  refusal('INVALID', `${name} is not a cursor of this list.`);

function keyIn(cursor: string | null | undefined, name?: string): string | undefined {
  if (!cursor) return undefined;
  const decoded = Buffer.from(cursor, 'base64url').toString();
  if (!decoded.startsWith(cursorPrefix)) throw notACursor(name);
  return decoded.slice(cursorPrefix.length);
}

/** `items` has one more than the page if another page follows. */
function pageFrom<T>(
  { after }: PageArgs,
  items: T[],
  size: number,
  keyOf: (item: T) => string,
  totalCount: Page<T>['totalCount'],
): Page<T> {
  const around = { hasNextPage: items.length > size, hasPreviousPage: Boolean(after) };
  return pageWith(items.slice(0, size), keyOf, totalCount, around);
}

function pageWith<T>(
  items: T[],
  keyOf: (item: T) => string,
  totalCount: Page<T>['totalCount'],
  around: Pick<Page<T>['pageInfo'], 'hasNextPage' | 'hasPreviousPage'>,
): Page<T> {
  const edges = items.map((node) => ({
    node,
    cursor: cursorOf(keyOf(node)),
  }));
  return {
    edges,
    pageInfo: { ...around, startCursor: edges[0]?.cursor, endCursor: edges.at(-1)?.cursor },
    totalCount,
  };
}

/** Case-insensitive; no search text matches everything. */
export function matchesSearch(
  search: string | null | undefined,
  ...texts: Array<string | undefined>
): boolean {
  const wanted = search?.trim().toLowerCase();
  return !wanted || texts.some((text) => text?.toLowerCase().includes(wanted));
}
