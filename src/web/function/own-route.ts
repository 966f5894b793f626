import type { FunctionDetailFragment } from '../generated/operations.ts';

/** Whether `fn.url` needs no token. `fn.public` does not tell, since any other route can make that true. */
export function isOwnRoutePublic(fn: FunctionDetailFragment): boolean {
  return fn.httpTriggers.some((trigger) => trigger.public && trigger.url === fn.url);
}
