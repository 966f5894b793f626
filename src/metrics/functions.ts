import type { CallRecord } from '../calls/call.ts';
import type { Invoker } from '../calls/index.ts';
import type { Caches } from '../cluster/caches.ts';
import type { NamespaceId } from '../cluster/objects.ts';
import type { Executor } from '../executor/index.ts';
import type { Basics } from '../lib/index.ts';
import type { NamespaceManager } from '../tenants/manager.ts';
import { isLive } from '../tenants/record.ts';
import { callLabelNames, FunctionSeries, functionLabelNames } from './function-series.ts';
import type { Meter } from './meter.ts';

export interface FunctionDeps {
  readonly caches: Caches;
  readonly manager: NamespaceManager;
  readonly executor: Executor;
  readonly invoker: Invoker;
}

export interface ReportedFunctions {
  /** Nothing for a function that is gone. */
  of(tenant: NamespaceId, name: string): FunctionSeries | undefined;
  all(): Iterable<FunctionSeries>;
}

/** Calls and instances, under Fission's names. A function's series go when it or its tenant does. */
export function measureFunctions(meter: Meter, { clock }: Basics, deps: FunctionDeps): ReportedFunctions {
  const { caches, executor } = deps;
  const { records } = deps.manager;
  const byCall = {
    calls: meter.counter('fission_function_calls_total', 'Calls that have ended.', callLabelNames),
    errors: meter.counter(
      'fission_function_errors_total',
      'Calls with a status of 400 or above.',
      callLabelNames,
    ),
    latency: meter.summary(
      'fission_function_overhead_seconds',
      "How long calls took, the function's own time included.",
      callLabelNames,
    ),
  };
  const byFunction = {
    coldStarts: meter.counter(
      'fission_function_cold_starts_total',
      'Calls that waited for a new instance.',
      functionLabelNames,
    ),
    startErrors: meter.counter(
      'fission_function_cold_start_errors_total',
      'Calls for which no instance could be started or loaded.',
      functionLabelNames,
    ),
    lifetimes: meter.summary(
      'fission_function_running_seconds',
      'How long the instances that have stopped had run.',
      functionLabelNames,
    ),
  };
  /** By namespace, then by name. */
  const reported = new Map<string, Map<string, FunctionSeries>>();

  /** Nothing for a function that is gone, so that a call that outlasts it does not bring its series back. */
  function seriesOf(tenant: NamespaceId, name: string): FunctionSeries | undefined {
    if (!records.serves(tenant) || !caches.functions.get(tenant.name, name)) return undefined;
    const functions = reported.get(tenant.name) ?? new Map<string, FunctionSeries>();
    const series = functions.get(name) ?? new FunctionSeries(tenant.name, name);
    reported.set(tenant.name, functions.set(name, series));
    return series;
  }

  function withdraw(namespace: string, name: string): void {
    const functions = reported.get(namespace);
    const series = functions?.get(name);
    if (!functions || !series) return;
    for (const labels of series.calls) for (const metric of Object.values(byCall)) metric.remove(labels);
    for (const metric of Object.values(byFunction)) metric.remove(series.labels);
    functions.delete(name);
    if (functions.size === 0) reported.delete(namespace);
  }

  function count(call: CallRecord): void {
    const series = seriesOf(call.tenant, call.functionName);
    if (!series) return;
    const labels = series.labelsOf(call);
    byCall.calls.inc(labels);
    byCall.latency.observe(labels, call.latencyMs / 1000);
    if (call.status >= 400) byCall.errors.inc(labels);
    if (call.coldStart) byFunction.coldStarts.inc(series.labels);
    if (call.failure === 'load-failed' || call.failure === 'unavailable')
      byFunction.startErrors.inc(series.labels);
  }

  function timeInstances(tenant: NamespaceId, name: string): void {
    const running = new Set(executor.instancesOf(tenant, name).map(({ instance }) => instance.id));
    const series = running.size > 0 ? seriesOf(tenant, name) : reported.get(tenant.name)?.get(name);
    if (!series) return;
    const { instancesSince, labels } = series;
    for (const id of running) if (!instancesSince.has(id)) instancesSince.set(id, clock.now());
    for (const [id, since] of instancesSince) {
      if (running.has(id)) continue;
      instancesSince.delete(id);
      byFunction.lifetimes.observe(labels, (clock.now() - since) / 1000);
    }
  }

  deps.invoker.onCall(count);
  executor.onChange((namespace, names) => {
    const tenant = records.get(namespace);
    if (tenant) for (const name of names) timeInstances(tenant, name);
  });
  caches.functions.onChange(({ object: { metadata }, current }) => {
    if (!current) withdraw(metadata.namespace, metadata.name);
  });
  records.onChange(({ record }) => {
    if (!isLive(record))
      for (const name of reported.get(record.name)?.keys() ?? []) withdraw(record.name, name);
  });
  return {
    of: seriesOf,
    *all() {
      for (const functions of reported.values()) yield* functions.values();
    },
  };
}
