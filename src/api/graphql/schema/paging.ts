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
  /** Given where there is a quicker way than to go through them all. */
  readonly count?: (() => number) | undefined;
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
export function pageOf<T>(args: PageArgs, { keyOf, itemsAfter, count }: Listing<T>): Page<T> {
  const size = countOf('first', args.first, pageSize);
  const items: T[] = [];
  for (const item of itemsAfter(keyIn(args) ?? '')) if (items.push(item) > size) break;
  return pageFrom(args, items, size, keyOf, count ?? (() => [...itemsAfter('')].length));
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
  return pageFrom(args, await read(keyIn(args), size + 1), size, keyOf, () => (total ??= count()));
}

export const notACursor = (): Refusal => refusal('INVALID', 'after is not a cursor of this list.');

function keyIn({ after }: PageArgs): string | undefined {
  if (!after) return undefined;
  const decoded = Buffer.from(after, 'base64url').toString();
  if (!decoded.startsWith(cursorPrefix)) throw notACursor();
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
  const edges = items
    .slice(0, size)
    .map((node) => ({ node, cursor: Buffer.from(cursorPrefix + keyOf(node)).toString('base64url') }));
  return {
    edges,
    pageInfo: {
      hasNextPage: items.length > size,
      hasPreviousPage: Boolean(after),
      startCursor: edges[0]?.cursor,
      endCursor: edges.at(-1)?.cursor,
    },
    totalCount,
  };
}

export function* filtered<T>(items: Iterable<T>, test: (item: T) => boolean): Generator<T> {
  for (const item of items) if (test(item)) yield item;
}

/** Case-insensitive; no search text matches everything. */
export function matchesSearch(
  search: string | null | undefined,
  ...texts: Array<string | undefined>
): boolean {
  const wanted = search?.trim().toLowerCase();
  return !wanted || texts.some((text) => text?.toLowerCase().includes(wanted));
}
