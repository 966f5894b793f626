import type { UserErrorCode } from '../generated/operations.ts';

const nouns = { 'http trigger': 'route', 'time trigger': 'schedule' };

/** `createHttpTrigger` as `Create route`. It is a rule and no list, since the log outlives versions. */
export function actionInWords(action: string): string {
  const words = action
    .replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)
    .replace(/(http|time) trigger/, (noun) => nouns[noun as keyof typeof nouns])
    .replace('fission', 'Fission');
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** The actions that the log can hold, given the names of the API's mutations. */
export function loggedActions(mutations: readonly string[]): string[] {
  // Calls count as usage, and tenants that are onboarded together get an entry each.
  const unlogged = ['invokeFunction', 'enqueueJob', 'onboardTenants'];
  return [
    ...mutations.filter((name) => !unlogged.includes(name)),
    'exportTenant',
    'importTenant',
    'purgeTenant',
  ];
}

export const outcomeNames: Record<string, string> = {
  OK: 'Done',
  UNKNOWN: 'Unknown',
  FORBIDDEN: 'Not allowed',
  INVALID: 'Invalid',
  ALREADY_EXISTS: 'Name in use',
  NOT_FOUND: 'Not found',
  CONFLICT: 'Conflict',
  LOAD_FAILED: 'Code failed to load',
  NOT_READY: 'Not ready',
  QUOTA_EXCEEDED: 'Over quota',
  RATE_LIMITED: 'Too many requests',
  SUSPENDED: 'Tenant suspended',
  TOO_LARGE: 'Too large',
  UNSUPPORTED: 'Not supported',
  UNAVAILABLE: 'Unavailable',
  INTERNAL_SERVER_ERROR: 'Server error',
} satisfies Record<UserErrorCode | 'OK' | 'UNKNOWN' | 'FORBIDDEN' | 'INTERNAL_SERVER_ERROR', string>;
