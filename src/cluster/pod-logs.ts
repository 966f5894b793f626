import type { ObjectRef } from './index.ts';

export interface LogQuery {
  readonly container: string;
  /** Starts each line with its time in RFC 3339 form and a space. */
  readonly timestamps?: boolean;
  /** RFC 3339. The API server rounds it down to a second. */
  readonly sinceTime?: string | undefined;
  readonly tailLines?: number;
  /** That of the run before the container's latest restart. It fails with `Invalid` if there is none. */
  readonly previous?: boolean;
  readonly signal: AbortSignal;
}

/** What only a real cluster has. */
export interface PodLogs {
  /** Resolves once the log is open, to the text that it has so far. */
  readLog(pod: ObjectRef, query: LogQuery): Promise<AsyncIterable<string>>;
  /** Like `readLog`, but goes on until the container ends. Meanwhile it takes one of the node's inotify instances. */
  followLog(pod: ObjectRef, query: LogQuery): Promise<AsyncIterable<string>>;
}
