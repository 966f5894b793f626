import { requestIdOf } from '../../calls/headers.ts';
import { parseTarget } from '../../calls/paths.ts';
import { CallError } from '../../executor/call-error.ts';
import { type HttpHandlers, sendJson } from '../../lib/http-listener.ts';
import type { Routed } from '../../router/index.ts';
import { proxyTo, sendCallError } from '../../router/proxy.ts';
import { letIn, requireAdmin } from '../auth/caller.ts';
import { answeringRefusals } from '../refusal-answers.ts';
import type { ApiDeps, Services } from '../services.ts';
import { serveCliStorage } from './cli-storage.ts';

/** The version of Fission whose CLI this port serves. */
const fissionVersion = 'v1.22.0';

/** What Fission's CLI expects of a server: its version, storage, and for an admin every function by name. */
export function operatorPort({ services, system, authenticator }: ApiDeps): HttpHandlers {
  return {
    async request(request, response) {
      const url = request.url ?? '/';
      const { raw, query } = parseTarget(url);
      if (raw === '/_version') {
        const now = new Date(services.clock.now()).toISOString();
        const Build = { GitCommit: `tenantry-${system.version}`, BuildDate: '', Version: fissionVersion };
        return sendJson(response, 200, { Build, ServerTime: { Timezone: 'UTC', CurrentTime: now } });
      }
      if (raw === '/v1/archive') {
        // It asks for no token, which is safe only where functions run in pods, away from this loopback.
        if (!system.isolatesLoopback)
          return sendJson(response, 404, { error: 'Only the Kubernetes backend serves this path.' });
        if (!system.readiness.started) return sendJson(response, 503, { error: 'The server is not ready.' });
        return serveCliStorage(services, query, request, response);
      }
      return answeringRefusals(response, async () => {
        // Function code can reach loopback too, so being local proves nothing.
        requireAdmin(letIn(await authenticator.authenticate(request.headers), 'CALL'));
        const found = system.readiness.started ? functionAt(services, raw) : undefined;
        const routed = found && { ...found, path: found.path + query };
        if (routed)
          return proxyTo(
            services,
            { authenticated: true, seesCauses: true },
            routed,
            { basePath: '', url, isOnTenantHost: false },
            request,
            response,
          );
        const error = new CallError(system.readiness.started ? 'no-route' : 'not-ready');
        sendCallError(response, error, requestIdOf(request.headers), true);
      });
    },
  };
}

/** `/fission-function/<namespace>/<name>/…`, where the CLI leaves out the namespace if it is `default`. */
function functionAt({ manager, views }: Services, path: string): Routed | undefined {
  const [, root, ...segments] = path.split('/');
  if (root !== 'fission-function') return undefined;
  for (const [namespace = '', functionName = '', ...rest] of [segments, ['default', ...segments]]) {
    const tenant = manager.records.get(namespace);
    if (tenant && views.functions.get(tenant, functionName)) {
      return { tenant, functionName, path: `/${rest.join('/')}`, params: [] };
    }
  }
  return undefined;
}
