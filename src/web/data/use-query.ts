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
/** A refresh asks for every loaded page, so a list that never stops changing costs about two requests a second. */
const restPerPageMs = 500;
/** How long Back still finds the pages that were loaded, and so the place among them. */
const pagesKeptMs = 3_600_000;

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
  /** True while `keepPrevious` shows the list for other variables. */
  readonly previous?: boolean;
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
  const { data, error, refetch, hasNextPage, fetchNextPage, isRefetching, isPlaceholderData } =
    useInfiniteQuery(
      {
        ...freshness,
        queryKey: [String(operation), variables, 'pages'],
        queryFn: ({ pageParam }) => request(operation, { ...variables, after: pageParam }),
        gcTime: pagesKeptMs,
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
  const loaded = data?.pages.length ?? 1;
  const [growing, setGrowing] = useState(false);
  useRefreshOn(options, refetch, { held: growing, restMs: loaded * restPerPageMs });

  // A refresh and a next page each discard the other. The user waits for the page, so that goes first.
  async function loadMore(): Promise<void> {
    setGrowing(true);
    let next = await fetchNextPage();
    // A mutation's refresh cannot be held back.
    while (next.hasNextPage && !next.error && next.data?.pages.length === loaded)
      next = await fetchNextPage({ cancelRefetch: false });
    setGrowing(false);
    if (isRefetching) void refetch();
  }

  return {
    data: data?.pages.flatMap((page) => connectionOf(page)?.nodes ?? []),
    first: data?.pages[0],
    previous: isPlaceholderData,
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
    meta: { constant, offline },
    staleTime: constant ? Number.POSITIVE_INFINITY : 0,
    refetchInterval: !constant && pollMs,
    placeholderData: keepPrevious ? keepPreviousData : undefined,
  };
}

function useRefreshOn(
  { refreshOn, enabled = true }: QueryOptions,
  refetch: () => Promise<unknown>,
  { held = false, restMs = 0 } = {},
): void {
  const seen = useRef(refreshOn);
  // One at a time, since each would discard the last, and a stream of changes would let no answer through.
  const [asking, setAsking] = useState(false);
  useEffect(() => {
    if (asking || held || Object.is(seen.current, refreshOn)) return;
    seen.current = refreshOn;
    if (!enabled) return;
    setAsking(true);
    void refetch().finally(() => setTimeout(() => setAsking(false), restMs));
  }, [refreshOn, enabled, refetch, asking, held, restMs]);
}
