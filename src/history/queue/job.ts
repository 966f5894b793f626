// A job as it is stored. Rows outlast releases, so these fields keep their names.

export const jobStatuses = ['QUEUED', 'RUNNING', 'SUCCEEDED', 'DEAD', 'CANCELLED'] as const;
export type JobStatus = (typeof jobStatuses)[number];

export type StoredHeaders = Readonly<Record<string, string | string[]>>;

export interface Attempt {
  /** From 1, and never reused, not even after a retry by hand. */
  readonly number: number;
  /** It also tells the holder of the job's lease from any earlier one. */
  readonly requestId: string;
  readonly startedAt: number;
  readonly endedAt?: number | undefined;
  /** The function's, or the one that an HTTP caller would have got. Missing if it was cut short from our side. */
  readonly status?: number | undefined;
  readonly error?: string | undefined;
}

export interface Job {
  /** Sorts by when it was made. */
  readonly id: string;
  readonly tenant: string;
  readonly tenancy: string;
  readonly functionName: string;
  readonly functionUid: string;
  readonly status: JobStatus;
  readonly createdAt: number;
  /** When its next attempt may begin, or its last one could. */
  readonly dueAt: number;
  /** No attempt begins after this. */
  readonly expiresAt: number;
  readonly maxAgeMs: number;
  readonly endedAt?: number | undefined;
  /** Why it is dead or cancelled, or was not handed on. */
  readonly reason?: string | undefined;
  readonly maxAttempts: number;
  /** The failures that count toward `maxAttempts`. */
  readonly failures: number;
  /** The latest, oldest first. */
  readonly attempts: readonly Attempt[];
  /** Set if an attempt that was cut short must not be made again. */
  readonly atMostOnce?: true | undefined;
  /** Set if it is to end, rather than begin late, when its function cannot run. Only a job of a series can be. */
  readonly isPunctual?: true | undefined;
  readonly key?: string | undefined;
  /** Set if a stranger made it. Such keys are kept apart, so that none can stand in the way of the tenant's own. */
  readonly isPublic?: true | undefined;
  /** Jobs of one series run one after another, in the order of their ids. */
  readonly series?: string | undefined;
  /** Set while it waits for an earlier job of its series. */
  readonly isHeld?: true | undefined;
  readonly schedule?: { readonly name: string; readonly uid: string; readonly slot: number } | undefined;
  /** The job whose end it was made to hear of. */
  readonly parentId?: string | undefined;
  readonly depth: number;
  /** 0 once the request is no longer kept. */
  readonly requestBytes: number;
  readonly answerBytes: number;
}

export interface JobRequest {
  readonly method: string;
  /** With its query. */
  readonly path: string;
  readonly headers: StoredHeaders;
  readonly body: Buffer;
  /** The names of the headers that were left out as credentials. */
  readonly droppedHeaders?: readonly string[] | undefined;
  /** These two are set if it came by a URL. */
  readonly route?: string | undefined;
  readonly approach?:
    | { readonly basePath: string; readonly url: string; readonly isOnTenantHost: boolean }
    | undefined;
}

export interface JobAnswer {
  readonly status: number;
  readonly headers: StoredHeaders;
  /** Only its beginning, if `size` is larger. */
  readonly body: Buffer;
  readonly size: number;
}

export const isUnfinished = ({ status }: Job): boolean => status === 'QUEUED' || status === 'RUNNING';

export const keyOf = ({ key, isPublic }: Pick<Job, 'key' | 'isPublic'>): string | null =>
  key === undefined ? null : `${isPublic ? 'public' : 'own'} ${key}`;

/** About what a job's own row and its index entries take. */
const rowBytes = 500;

export const bytesOf = ({ body, ...head }: JobRequest | JobAnswer): number =>
  rowBytes + JSON.stringify(head).length + body.length;

/** A running job holds its request in memory, so a large one counts as several toward the limits on jobs at once. */
export const placesOf = ({ requestBytes }: Job): number => Math.ceil(requestBytes / 2 ** 17);

/** What a job counts toward its tenant's share of finished jobs. Dead ones count as waiting requests do. */
export const keptBytesOf = ({ status, answerBytes }: Job): number =>
  status === 'SUCCEEDED' || status === 'CANCELLED' ? Math.max(answerBytes, rowBytes) : 0;
