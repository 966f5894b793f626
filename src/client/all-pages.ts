interface Page<Item> {
  readonly nodes: Item[];
  readonly pageInfo: { readonly hasNextPage: boolean; readonly endCursor: string | null };
}

/** With `enough`, it asks for no further page once it has that many items. A missing page ends the list. */
export async function allPages<Item>(
  fetchPage: (after: string | null) => Promise<Page<Item> | undefined>,
  enough = Number.POSITIVE_INFINITY,
): Promise<Item[]> {
  let page = await fetchPage(null);
  const items = page?.nodes ?? [];
  while (page?.pageInfo.hasNextPage && items.length < enough) {
    page = await fetchPage(page.pageInfo.endCursor);
    items.push(...(page?.nodes ?? []));
  }
  return items;
}

/** The first `limit` items, and whether any are left out. */
export async function firstItems<Item>(
  limit: number,
  fetchPage: (page: { first: number; after: string | null }) => Promise<Page<Item> | undefined>,
  largestPage = 1000,
): Promise<{ items: Item[]; hasMore: boolean }> {
  const first = Math.min(limit + 1, largestPage);
  const items = await allPages((after) => fetchPage({ first, after }), limit + 1);
  return { items: items.slice(0, limit), hasMore: items.length > limit };
}
