import { collectDefaultMetrics } from 'prom-client';
import type { ApiDeps } from '../api/services.ts';
import { type HttpHandlers, pathOf, sendJson } from '../lib/http-listener.ts';
import type { Basics } from '../lib/index.ts';
import { measureArchives } from './archives.ts';
import { measureBuilds } from './builds.ts';
import { measureFunctions } from './functions.ts';
import { Meter } from './meter.ts';
import { type MeasuredPorts, measureRequests } from './requests.ts';
import { measureServer, type ServerDeps } from './server.ts';
import { measureTenants } from './tenants.ts';

export interface MetricsDeps extends ServerDeps, Pick<ApiDeps, 'services'> {
  readonly urls: MeasuredPorts;
}

/** Starts measuring, and serves the result at `/metrics`. Call it before the control plane starts. */
export function metricsPort(basics: Basics, deps: MetricsDeps): HttpHandlers {
  const meter = new Meter(basics);
  const { registry } = meter;
  const { services } = deps;
  measureServer(meter, basics, deps);
  measureTenants(meter, basics, services.manager);
  measureFunctions(meter, basics, services);
  measureBuilds(meter, basics, services.caches.packages);
  measureRequests(meter, basics, deps.urls);
  const refreshArchives = measureArchives(meter, basics, services.archives);

  collectDefaultMetrics({ register: registry });
  // These gauges are named like counters, and each only sums another.
  for (const what of ['handles', 'requests', 'resources'])
    registry.removeSingleMetric(`nodejs_active_${what}_total`);

  return {
    async request(request, response) {
      if (pathOf(request.url ?? '/') !== '/metrics')
        return sendJson(response, 404, { error: 'This port serves only /metrics.' });
      if (deps.system.readiness.started) await refreshArchives();
      const text = await registry.metrics();
      response.writeHead(200, { 'content-type': registry.contentType }).end(text);
    },
  };
}
