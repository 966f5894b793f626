import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { StartError } from '../../lib/errors.ts';
import { packageFile } from '../../lib/package-root.ts';
import type { App } from '../../server/index.ts';
import type { Config } from '../../settings/index.ts';
import { Api } from '../api/api.ts';
import * as operations from '../api/generated/operations.ts';
import { type DemoTenant, demoTenants } from './content.ts';

/** The same settings, with a data directory that goes when the process ends. */
export function demoConfig(config: Config, flags: Record<string, string | undefined>): Config {
  if (config.backend !== 'embedded')
    throw new StartError('--demo needs the embedded backend: on a cluster its tenants would stay behind.');
  if (flags['data-dir'])
    throw new StartError('--demo makes a data directory of its own. Leave out --data-dir.');
  const dataDir = mkdtempSync(join(tmpdir(), 'tenantry-demo-'));
  process.once('exit', () => rmSync(dataDir, { recursive: true, force: true, maxRetries: 3 }));
  return { ...config, dataDir };
}

/** Fills the server through its API, and returns what to tell the user. */
export async function fillDemo({ urls, adminToken, dataDir }: App): Promise<string> {
  const api = new Api(() => ({ url: urls.api, token: adminToken, tokenSource: 'the server' }));
  const { languages } = await api.query(operations.LanguagesDocument, {});
  const available = languages.filter((each) => each.available).map(({ language }) => language);
  await Promise.all(demoTenants.map((tenant) => addTenant(api, tenant, available)));
  return [
    `This is a demo, with the tenants ${demoTenants.map(({ name }) => name).join(', ')}. Nothing is kept when it stops.`,
    'Try, in a second terminal:',
    '',
    `  curl '${urls.router}/acme/hello?name=Ada'`,
    `  export TENANTRY_DATA_DIR='${dataDir.path}'`,
    `  alias tenantry="'${packageFile('dist/main.js')}'"`,
    '  tenantry fn list',
    '  tenantry fn logs inventory --tenant globex --follow',
    '',
  ].join('\n');
}

async function addTenant(api: Api, tenant: DemoTenant, languages: operations.Language[]): Promise<void> {
  const { name: namespace, secrets = [], configMaps = [] } = tenant;
  await api.change(operations.OnboardTenantDocument, { name: namespace, wait: true });
  for (const secret of secrets) await api.change(operations.SetSecretDocument, { namespace, ...secret });
  for (const configMap of configMaps)
    await api.change(operations.SetConfigMapDocument, { namespace, ...configMap });
  for (const { schedule, ...fn } of tenant.functions.filter(({ language }) => languages.includes(language))) {
    await api.change(operations.CreateFunctionDocument, { namespace, ...fn });
    if (schedule)
      await api.change(operations.CreateScheduleDocument, { namespace, functionName: fn.name, ...schedule });
  }
  if (tenant.suspended) await api.change(operations.SuspendTenantDocument, { name: namespace });
}
