import type { CallRecord } from '../calls/call.ts';
import type { Labels } from './meter.ts';

export const functionLabelNames = ['function_namespace', 'function_name'] as const;
export const callLabelNames = [...functionLabelNames, 'path', 'method', 'code'] as const;

export type FunctionLabels = Labels<(typeof functionLabelNames)[number]>;
export type CallLabels = Labels<(typeof callLabelNames)[number]>;

/** A tenant chooses its routes and its status codes, and must not be able to fill Prometheus with them. */
export const maxCallSeries = 50;

/** All begin at 0 together, since a counter that appears with its first count would hide that count from `rate`. */
export class JobCounts {
  enqueued = 0;
  readonly attempts = { succeeded: 0, failed: 0, interrupted: 0 };
  readonly ended = { SUCCEEDED: 0, DEAD: 0, CANCELLED: 0 };
}

/** What has been reported of one function, so that it can be bounded, and withdrawn later. */
export class FunctionSeries {
  readonly labels: FunctionLabels;
  /** When each instance that it has now was first seen, by id. */
  readonly instancesSince = new Map<string, number>();
  /** Only once this replica has changed one of its jobs. */
  jobs: JobCounts | undefined;
  readonly #calls = new Map<string, CallLabels>();

  constructor(namespace: string, name: string) {
    this.labels = { function_namespace: namespace, function_name: name };
  }

  get calls(): Iterable<CallLabels> {
    return this.#calls.values();
  }

  /** Past the limit, new kinds of call share one series for each class of status. */
  labelsOf({ route = '', method, status }: CallRecord): CallLabels {
    const known = this.#calls.get(`${method} ${status} ${route}`);
    if (known) return known;
    return this.#calls.size < maxCallSeries
      ? this.#open(route, method, String(status))
      : this.#open('other', 'other', `${Math.floor(status / 100)}xx`);
  }

  #open(path: string, method: string, code: string): CallLabels {
    const labels = { ...this.labels, path, method, code };
    this.#calls.set(`${method} ${code} ${path}`, labels);
    return labels;
  }
}
