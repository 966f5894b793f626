import { keepPreviousData, useQuery as useCached, useInfiniteQuery } from '@tanstack/react-query';
import { useEffect, useRef, useState } from 'react';
import { allPages } from '../../client/all-pages.ts';
import { cache } from './cache.ts';
import { type Operation, request } from './requests.ts';
import { useSocket } from './socket.tsx';

export interface Loading<Data> {
  readonly data?: Data;
  readonly error?: Error;
}

interface QueryOptions {
  /** How often a visible tab asks again. 0 for never, as suits a large answer. */
  readonly pollMs?: number;
  /** For an answer that cannot change, such as a revision's code. It is asked for once. */
  readonly constant?: boolean;
  /** Asks again whenever this changes. */
  readonly refreshOn?: unknown;
  /** Keeps the answer for the previous variables on show until the next comes, as a search wants. */
  readonly keepPrevious?: boolean;
  /** False while there is nothing to ask. */
  readonly enabled?: boolean;
}

const defaultPollMs = 5000;

/**
 * A query's latest answer. The page says that it is live, so every query is asked again by itself:
 * regularly, after each mutation, when its tab is shown, and after a reconnection.
 * `previous` tells that `keepPrevious` is at work, and the answer is that for other variables.
 */
export function useQuery<Result, Variables>(
  operation: Operation<Result, Variables>,
  variables: NoInfer<Variables>,
  options: QueryOptions = {},
): Loading<Result> & { previous: boolean; refresh(): Promise<void> } {
  const { data, error, refetch, isPlaceholderData } = useCached(
    {
      ...useFreshness(options),
      queryKey: [String(operation), variables],
      queryFn: () => request(operation, variables),
    },
    cache,
  );
  useRefreshOn(options, refetch);
  return {
    data,
    previous: isPlaceholderData,
    error: error ?? undefined,
    refresh: async () => void (await refetch()),
  };
}

interface Connection<Node> {
  readonly nodes: readonly Node[];
  readonly pageInfo: { readonly hasNextPage: boolean; readonly endCursor: string | null };
}

export interface Pages<Node, Result = unknown> extends Loading<readonly Node[]> {
  /** The first page's whole answer, for what it has beside the nodes, such as a count. */
  readonly first?: Result;
  /** Absent at the end of the list. */
  readonly loadMore?: () => Promise<unknown>;
}

/** Like `useQuery`, for a connection with an `$after` variable. The loaded pages outlast a visit elsewhere. */
export function usePages<Result, Variables extends { after?: string | null }, Node>(
  operation: Operation<Result, Variables>,
  variables: NoInfer<Variables>,
  connectionOf: (result: Result) => Connection<Node> | null | undefined,
  options: QueryOptions = {},
): Pages<Node, Result> {
  const freshness = useFreshness(options);
  const { data, error, refetch, hasNextPage, fetchNextPage } = useInfiniteQuery(
    {
      ...freshness,
      queryKey: [String(operation), variables, 'pages'],
      queryFn: ({ pageParam }) => request(operation, { ...variables, after: pageParam }),
      initialPageParam: null as string | null,
      getNextPageParam(page) {
        const info = connectionOf(page)?.pageInfo;
        return info?.hasNextPage ? info.endCursor : undefined;
      },
      // A poll asks for every loaded page, so a long list polls less often.
      refetchInterval: ({ state }) =>
        freshness.refetchInterval && freshness.refetchInterval * (state.data?.pages.length ?? 1),
    },
    cache,
  );
  useRefreshOn(options, refetch);

  // A refresh takes the place of a page that is on its way, so this asks until the list has grown.
  async function loadMore(): Promise<void> {
    const next = await fetchNextPage({ cancelRefetch: false });
    if (next.hasNextPage && !next.error && next.data?.pages.length === data?.pages.length) await loadMore();
  }

  return {
    data: data?.pages.flatMap((page) => connectionOf(page)?.nodes ?? []),
    first: data?.pages[0],
    error: error ?? undefined,
    loadMore: hasNextPage ? loadMore : undefined,
  };
}

/** Like `usePages`, for a list that is of use only as a whole, as one that is added up is. */
export function useAllPages<Result, Variables extends { after?: string | null }, Node>(
  operation: Operation<Result, Variables>,
  variables: NoInfer<Variables>,
  connectionOf: (result: Result) => (Connection<Node> & { nodes: Node[] }) | undefined,
  options: QueryOptions = {},
): Loading<readonly Node[]> {
  const { data, error } = useCached(
    {
      ...useFreshness(options),
      queryKey: [String(operation), variables, 'all'],
      queryFn: () =>
        allPages<Node>(async (after) => connectionOf(await request(operation, { ...variables, after }))),
    },
    cache,
  );
  return { data, error: error ?? undefined };
}

function useFreshness({ pollMs = defaultPollMs, constant, keepPrevious, enabled = true }: QueryOptions) {
  const offline = useSocket().status === 'reconnecting';
  return {
    enabled: enabled && !offline,
    meta: { constant },
    staleTime: constant ? Number.POSITIVE_INFINITY : 0,
    refetchInterval: !constant && pollMs,
    placeholderData: keepPrevious ? keepPreviousData : undefined,
  };
}

function useRefreshOn({ refreshOn, enabled = true }: QueryOptions, refetch: () => Promise<unknown>): void {
  const seen = useRef(refreshOn);
  // One at a time, since each would discard the last, and a stream of changes would let no answer through.
  const [asking, setAsking] = useState(false);
  useEffect(() => {
    if (asking || Object.is(seen.current, refreshOn)) return;
    seen.current = refreshOn;
    if (!enabled) return;
    setAsking(true);
    void refetch().finally(() => setAsking(false));
  }, [refreshOn, enabled, refetch, asking]);
}
