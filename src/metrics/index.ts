// Prometheus metrics, under Fission's names where it has them. This is loaded only if there is a metrics port.
//
// It listens to the folders below, which know nothing of it. No label takes values that a caller can choose
// without limit, and a function's series go when the function does.

import { collectDefaultMetrics } from 'prom-client';
import type { JobServices } from '../jobs/index.ts';
import { Targets } from '../jobs/targets.ts';
import { type HttpHandlers, pathOf, sendJson } from '../lib/http-listener.ts';
import type { Basics, Module } from '../lib/index.ts';
import type { Archives } from '../storage/archives/archives.ts';
import type { WebhookServices } from '../webhooks/index.ts';
import { measureArchives } from './archives.ts';
import { measureBacklogs } from './backlogs.ts';
import { measureBuilds } from './builds.ts';
import { type FunctionDeps, measureFunctions } from './functions.ts';
import { measureJobs } from './jobs.ts';
import { type LimitDeps, measureLimits } from './limits.ts';
import { Meter } from './meter.ts';
import { type MeasuredPorts, measureRequests } from './requests.ts';
import { measureServer, type ServerDeps } from './server.ts';
import { measureTenants } from './tenants.ts';
import { measureWebhooks } from './webhooks.ts';

export interface MetricsDeps
  extends ServerDeps,
    FunctionDeps,
    WebhookServices,
    LimitDeps,
    Pick<JobServices, 'jobs' | 'jobQueue'> {
  readonly archives: Archives;
  readonly urls: MeasuredPorts;
}

/** Measures, and serves the result at `/metrics`. Call it before the control plane starts. */
export function metricsPort(
  basics: Basics,
  deps: MetricsDeps,
): HttpHandlers & { readonly modules: Module[] } {
  const meter = new Meter(basics);
  const { registry } = meter;
  const targets = new Targets(deps.manager.records, deps.caches);
  const backlogs = measureBacklogs(meter, basics, { jobs: deps.jobs, targets });
  const webhooks = measureWebhooks(meter, basics, deps);
  const modules = [
    meter,
    measureServer(meter, basics, deps),
    measureRequests(meter, deps.urls),
    backlogs,
    webhooks,
  ];
  measureTenants(meter, basics, deps.manager);
  const reported = measureFunctions(meter, basics, deps);
  measureJobs(meter, { jobQueue: deps.jobQueue, targets, reported });
  measureLimits(meter, deps);
  measureBuilds(meter, basics, deps.caches.packages);
  const refreshArchives = measureArchives(meter, basics, deps.archives);

  collectDefaultMetrics({ register: registry });
  // These gauges are named like counters, and each only sums another.
  for (const what of ['handles', 'requests', 'resources'])
    registry.removeSingleMetric(`nodejs_active_${what}_total`);

  return {
    modules,
    async request(request, response) {
      if (pathOf(request.url ?? '/') !== '/metrics')
        return sendJson(response, 404, { error: 'This port serves only /metrics.' });
      if (deps.system.readiness.started)
        await Promise.all([refreshArchives(), backlogs.refresh(), webhooks.refresh()]);
      const text = await registry.metrics();
      response.writeHead(200, { 'content-type': registry.contentType }).end(text);
    },
  };
}
