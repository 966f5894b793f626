import type { ObjectRef } from './index.ts';

export interface LogQuery {
  readonly container: string;
  /** Starts each line with its time in RFC 3339 form and a space. */
  readonly timestamps?: boolean;
  /** RFC 3339. The API server rounds it down to a second. */
  readonly sinceTime?: string;
  readonly tailLines?: number;
  readonly signal: AbortSignal;
}

/** What only a real cluster has. */
export interface PodLogs {
  /** Resolves once the log is open, to its text as it comes. That ends with the container, or the signal. */
  followLog(pod: ObjectRef, query: LogQuery): Promise<AsyncIterable<string>>;
}
