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
