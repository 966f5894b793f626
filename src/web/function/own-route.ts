import type { FunctionDetailFragment } from '../generated/operations.ts';

/** Whether `fn.url` needs no token. `fn.public` does not tell, since any other route can make that true. */
export function isOwnRoutePublic(fn: Pick<FunctionDetailFragment, 'url' | 'httpTriggers'>): boolean {
  return fn.httpTriggers.some((trigger) => trigger.public && trigger.url === fn.url);
}
