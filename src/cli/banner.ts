import { packageVersion } from '../lib/package-root.ts';
import { missingSandboxOf } from '../server/exposure.ts';
import type { App } from '../server/index.ts';
import type { Config } from '../settings/index.ts';

export function banner(
  config: Config,
  { urls, adminToken, dataDir, sandboxProblem, readiness }: App,
): string {
  const token = config.adminToken ? '<your admin token>' : adminToken;
  const rows: Array<[string, string] | false> = [
    // A browser sends no fragment to a server, so the token reaches no access log.
    ['Dashboard', config.adminToken ? `${urls.api}/` : `${urls.api}/#token=${adminToken}`],
    ['GraphQL', `${urls.api}/graphql  (open it in a browser for GraphiQL)`],
    ['Functions', `${urls.router}/<tenant>/<function>`],
    urls.operator !== undefined && ['Operator', `${urls.operator}  (FISSION_ROUTER_URL for Fission's CLI)`],
    urls.metrics !== undefined && ['Metrics', `${urls.metrics}/metrics`],
    ['Sign in', `Authorization: Bearer ${token}`],
    !config.adminToken && ['', `The token is kept in ${dataDir.adminTokenPath}`],
    config.demoAuth && ['', 'Demo logins are on: any token of 6 or more characters gets a tenant.'],
    sandboxProblem !== undefined && ['Sandbox', `Functions are not fully isolated: ${sandboxProblem}.`],
    sandboxProblem !== undefined && [
      '',
      missingSandboxOf(config, sandboxProblem)
        ? 'So only admins and demo logins can deploy.'
        : 'Deploy only code that you trust.',
    ],
    ...readiness.problems.map((problem): [string, string] => ['Not ready', problem]),
  ];
  const lines = rows.filter((row) => row !== false).map(([label, text]) => `  ${label.padEnd(11)}${text}`);
  return ['', `Tenantry ${packageVersion()} on the ${config.backend} backend`, '', ...lines, ''].join('\n');
}
