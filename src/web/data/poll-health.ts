import { notifyManager, type QueryFilters } from '@tanstack/react-query';
import { useEffect, useState, useSyncExternalStore } from 'react';
import { cache } from './cache.ts';
import { NoAnswer } from './errors.ts';

const overdueMs = 10_000;
const retryMs = 5000;

/** A query that was refused from the start has nothing out of date to show. */
const failing: QueryFilters = {
  type: 'active',
  predicate: ({ state }) => state.error instanceof NoAnswer || (!!state.error && state.data !== undefined),
};
const waiting: QueryFilters = { type: 'active', fetchStatus: 'fetching' };

// The cache also changes while React draws, when no other component may be told.
const subscribe = (listener: () => void) =>
  cache.getQueryCache().subscribe(notifyManager.batchCalls(listener));
const useAny = (filters: QueryFilters): boolean =>
  useSyncExternalStore(subscribe, () => cache.getQueryCache().findAll(filters).length > 0);

/** Whether a query on show has failed to refresh, or has long been without an answer. */
export function usePollsLag(): boolean {
  const failed = useAny(failing);
  const pending = useAny(waiting);
  const [overdue, setOverdue] = useState(false);

  useEffect(() => {
    if (!pending) return setOverdue(false);
    const timer = setTimeout(setOverdue, overdueMs, true);
    return () => clearTimeout(timer);
  }, [pending]);

  // A query that polls rarely, or never, would keep the warning up after its cause has gone.
  useEffect(() => {
    if (!failed) return;
    const retry = () => document.hidden || cache.refetchQueries(failing, { cancelRefetch: false });
    const timer = setInterval(retry, retryMs);
    return () => clearInterval(timer);
  }, [failed]);

  return failed || overdue;
}
