export function messageOf(error: unknown): string {
  // A failed connection to a name with several addresses has its causes only in `errors`.
  if (error instanceof AggregateError && !error.message) return error.errors.map(messageOf).join('; ');
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

/** Something that the operator must put right before the server can start. Shown as one line. */
export class StartError extends Error {}
