import type { CallRecord } from '../calls/call.ts';
import type { Labels } from './meter.ts';

export const functionLabelNames = ['function_namespace', 'function_name'] as const;
export const callLabelNames = [...functionLabelNames, 'path', 'method', 'code'] as const;

export type FunctionLabels = Labels<(typeof functionLabelNames)[number]>;
export type CallLabels = Labels<(typeof callLabelNames)[number]>;

/** A tenant chooses its routes and its status codes, and must not be able to fill Prometheus with them. */
export const maxCallSeries = 50;

/** What has been reported of one function, so that it can be bounded, and withdrawn later. */
export class FunctionSeries {
  readonly labels: FunctionLabels;
  /** When each instance that it has now was first seen, by id. */
  readonly instancesSince = new Map<string, number>();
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
