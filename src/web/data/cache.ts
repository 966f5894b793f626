import { QueryClient } from '@tanstack/react-query';
import { credential } from './credential.ts';
import { RequestError } from './errors.ts';

/** The answers to queries. An error is shown at once, and the next poll is its retry. */
export const cache = new QueryClient({
  // The browser calls itself offline without a network, though a server on this machine still answers.
  defaultOptions: { queries: { retry: false, networkMode: 'always' } },
});
// No provider does this, and without it nothing is asked again when the tab is shown.
cache.mount();

let token = credential.get().token;
credential.subscribe(() => {
  if (credential.get().token !== token) cache.clear();
  token = credential.get().token;
});

/** Asks again for all that is on show, and resolves once the answers are drawn. It never rejects. */
export async function refreshAll(): Promise<void> {
  await cache.invalidateQueries({ predicate: ({ meta }) => !meta?.constant });
  // The cache tells its components in a task of its own.
  await new Promise((resolve) => setTimeout(resolve));
}

/** Other errors are answers, such as that the history is away, and say nothing against the rest of the page. */
const isUnanswered = (error: Error | null): boolean =>
  error instanceof RequestError && (error.code === 'NO_ANSWER' || error.code === 'RATE_LIMITED');

/** Like `refreshAll`, before a change that could undo another if it were made from an outdated page. */
export async function requireFresh(): Promise<void> {
  await refreshAll();
  const outdated = cache.getQueryCache().find({
    queryKey: [],
    exact: false,
    predicate: (query) =>
      !query.meta?.constant &&
      (query.observers.some(({ options }) => options.meta?.offline) ||
        (query.isActive() && isUnanswered(query.state.error))),
  });
  if (outdated)
    throw new Error('Nothing was changed, since this page may be out of date. Try again when it is live.');
}
