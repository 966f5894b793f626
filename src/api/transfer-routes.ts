// `POST /export` and `POST /import`. They are not GraphQL, since a tenant's archives must stream.
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { sendJson } from '../lib/http-listener.ts';
import { quote, refusal } from '../lib/refusal.ts';
import { isRetired } from '../tenants/namespace-writer.ts';
import { receiveBody } from './archive-transfer.ts';
import { type Caller, letIn, requireAdmin, tenantMeant } from './auth/caller.ts';
import type { ApiDeps } from './services.ts';
import { settledTenant } from './settled-tenant.ts';

function optionsOf({ url = '' }: IncomingMessage): { name: string | undefined; allowPartial: boolean } {
  const query = new URL(url, 'http://localhost').searchParams;
  const unknown = [...query.keys()].find((key) => key !== 'name' && key !== 'allowPartial');
  if (unknown)
    throw refusal('INVALID', `There is no parameter ${quote(unknown)}. Use name and allowPartial.`);
  return { name: query.get('name') ?? undefined, allowPartial: query.get('allowPartial') === 'true' };
}

export async function serveExport(
  { services, audit }: ApiDeps,
  caller: Caller,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const options = optionsOf(request);
  await audit.run(caller, { action: 'exportTenant', tenant: options.name }, async () => {
    requireAdmin(caller);
    letIn(caller, 'MANAGE');
    const { name, phase, purged } = tenantMeant(services.manager.records, caller, options.name);
    if (phase === 'REMOVED' && !purged) throw isRetired(name);
    const tenant = await settledTenant(services, caller, options.name);
    await services.transfer.export.run(tenant, options, async (path) => {
      const { size } = await stat(path);
      response.writeHead(200, {
        'content-type': 'application/zip',
        'content-length': size,
        'cache-control': 'no-store',
      });
      // The only failure that the peer does not see for itself is its own leaving.
      await pipeline(createReadStream(path), response).catch(() => {});
    });
  });
}

export async function serveImport(
  { services, audit, limits }: ApiDeps,
  caller: Caller,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const options = optionsOf(request);
  // Only the file may tell which tenant it is about.
  const attempt = { action: 'importTenant', tenant: options.name };
  const result = await audit.run(caller, attempt, () => {
    requireAdmin(caller);
    letIn(caller, 'MANAGE');
    return services.spool.withFolder(async (folder) => {
      const path = join(folder, 'import.zip');
      await receiveBody(request, path, limits.maxImportBytes);
      return services.transfer.import.run(path, { ...options, by: caller.name }, (name) => {
        attempt.tenant = name;
      });
    });
  });
  sendJson(response, 200, result);
}
