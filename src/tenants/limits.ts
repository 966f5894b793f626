export const limitNames = [
  'requestsPerSecond',
  'concurrentCalls',
  'instances',
  'memoryMiB',
  'timeoutSeconds',
  'logRetentionDays',
  'callsPerMonth',
] as const;
export type LimitName = (typeof limitNames)[number];

/**
 * What a tenant may use, beside the things that its quota counts. `memoryMiB` and `timeoutSeconds` are the most
 * for each function, and the others are for the whole tenant. Where one is missing, the server's setting applies.
 */
export type TenantLimits = Readonly<Partial<Record<LimitName, number>>>;

/** Limits to set; `null` returns one to the plan's, or to the server's. */
export type LimitChanges = Readonly<Partial<Record<LimitName, number | null>>>;

export const noLimits: TenantLimits = Object.freeze({});
