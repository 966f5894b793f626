// Makes and deletes a tenant's contents, only through the services, so that all of their rules hold.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { Caches } from '../../cluster/caches.ts';
import { asRefusal } from '../../cluster/refusals.ts';
import type { CodeInput } from '../../code/code-input.ts';
import { type ConfigurationField, configurationFields } from '../../fetcher/configuration-files.ts';
import type { ConfigurationService } from '../../functions/configuration/configuration-service.ts';
import { automaticName, type EnvironmentService } from '../../functions/environment-service.ts';
import type { FunctionService } from '../../functions/function-service.ts';
import { escapeStars } from '../../functions/routes/route-input.ts';
import { quote, refusal } from '../../lib/refusal.ts';
import { decodeText } from '../../lib/text.ts';
import type { DomainService } from '../../router/domains/domain-service.ts';
import type { Spool } from '../../storage/spool.ts';
import type { Bundle } from '../../storage/zip/bundle.ts';
import { routePrefix } from '../../tenants/logins.ts';
import type { ChangeTarget } from '../../tenants/tenant-changes.ts';
import type { HttpTriggerService } from '../../triggers/http-trigger-service.ts';
import type { TimeTriggerService } from '../../triggers/time-trigger-service.ts';
import type {
  ExportedConfiguration,
  ExportedEnvironment,
  ExportedFunction,
  ExportedRevision,
  ExportedTenant,
} from './format.ts';

export interface ContentDeps {
  readonly caches: Caches;
  readonly spool: Spool;
  readonly configuration: ConfigurationService;
  readonly domains: DomainService;
  readonly environments: EnvironmentService;
  readonly functions: FunctionService;
  readonly httpTriggers: HttpTriggerService;
  readonly timeTriggers: TimeTriggerService;
}

type Files = Pick<Bundle<unknown>, 'file'>;

export async function createContents(
  deps: ContentDeps,
  tenant: ChangeTarget,
  plan: ExportedTenant,
  files: Files,
): Promise<void> {
  const { caches, configuration, environments, httpTriggers, timeTriggers } = deps;
  const set =
    (field: ConfigurationField) =>
    ({ name, data }: ExportedConfiguration) =>
      configuration.set(
        tenant,
        field,
        name,
        Object.entries(data).map(([key, value]) => ({ key, value })),
      );
  // First, since another tenant may take a name meanwhile.
  const domains = (plan.domains ?? []).map((domain) => ({ ...domain, name: domain.host }));
  await each('domain', domains, (domain) => deps.domains.add(tenant, domain));
  await each('secret', plan.secrets, set('secrets'));
  await each('config map', plan.configMaps, set('configmaps'));
  const automatic = plan.environments.filter(isAutomatic);
  const ordinary = plan.environments.filter((environment) => !isAutomatic(environment));
  await each('environment', ordinary, (environment) => environments.create(tenant, environment));
  await each('function', plan.functions, (fn) => createFunction(deps, tenant, fn, automatic, files));
  const made = automatic.filter(({ name }) => caches.environments.get(tenant.name, name));
  // With its language it would no longer be automatic.
  await each('environment', made, ({ language: _, ...environment }) =>
    environments.update(tenant, environment.name, environment),
  );

  // Spelled out, or a path that begins with the tenant's name would be taken to have its prefix already.
  const below = (path: string | undefined): string | undefined =>
    path?.startsWith('/') ? routePrefix(tenant.name) + escapeStars(path) : path;
  await each('route', plan.routes, ({ name, madeFor, route, prefix, ...rest }) =>
    httpTriggers.create(
      tenant,
      name,
      { ...rest, route: below(route), prefix: prefix === '' ? '/*' : below(prefix) },
      caches.functions.get(tenant.name, madeFor ?? ''),
    ),
  );
  await each('schedule', plan.schedules, (schedule) => timeTriggers.create(tenant, schedule));
}

export async function deleteContents(deps: ContentDeps, tenant: ChangeTarget): Promise<void> {
  const { caches, functions, configuration } = deps;
  const kinds = [
    [caches.timeTriggers, deps.timeTriggers],
    [caches.httpTriggers, deps.httpTriggers],
    [caches.functions, functions],
  ] as const;
  for (const [cache, service] of kinds)
    for (const { metadata } of cache.in(tenant.name)) await service.delete(tenant, metadata.name);
  await functions.removeLeftovers(tenant);
  for (const { metadata } of caches.environments.in(tenant.name))
    await deps.environments.delete(tenant, metadata.name);
  for (const field of configurationFields)
    for (const { metadata } of await configuration.list(tenant, field))
      await configuration.delete(tenant, field, metadata.name);
}

function isAutomatic({ automatic, language, name }: ExportedEnvironment): boolean {
  return automatic === true && language !== undefined && name === automaticName(language);
}

/** A refusal says which of the items it is about. */
async function each<Item extends { name: string }>(
  noun: string,
  items: readonly Item[],
  make: (item: Item) => Promise<unknown>,
): Promise<void> {
  for (const item of items) {
    await make(item).catch((error: unknown) => {
      const refused = asRefusal(error);
      if (!refused) throw error;
      const code = refused.code;
      throw refusal(code, `The ${noun} ${quote(item.name)} cannot be imported. ${refused.message}`);
    });
  }
}

function createFunction(
  deps: ContentDeps,
  tenant: ChangeTarget,
  {
    revisions,
    activeRevision,
    nextRevision,
    expiresAt,
    holdsRequests,
    variables,
    environment,
    ...settings
  }: ExportedFunction,
  automatic: readonly ExportedEnvironment[],
  files: Files,
): Promise<unknown> {
  const language = automatic.find(({ name }) => name === environment)?.language;
  const input = {
    ...settings,
    ...(language ? { language } : { environment }),
    variables: Object.entries(variables).map(([name, value]) => ({ name, value })),
  };
  return deps.functions.recreate(tenant, input, {
    activeRevision,
    nextRevision,
    expiresAt,
    holdsRequests,
    revisions: revisions.map((revision) => ({
      number: revision.number,
      entrypoint: revision.entrypoint,
      at: revision.at,
      author: revision.author,
      servedUntil: revision.servedUntil,
      unchecked: revision.unchecked,
      asCanary: revision.asCanary,
      error: revision.error,
      withCode: (use) => withCodeOf(deps, revision, files, use),
    })),
  });
}

async function withCodeOf<T>(
  { spool }: ContentDeps,
  { file, sourceType, filename, style = 'fission', buildSecret }: ExportedRevision,
  files: Files,
  use: (code: CodeInput) => Promise<T>,
): Promise<T> {
  const content = files.file(file).read();
  if (sourceType === 'code')
    return use({ code: decodeText(await buffer(content), quote(file)), style, buildSecret });
  return spool.withFolder(async (folder) => {
    const path = join(folder, 'code.zip');
    await writeFile(path, content);
    return use({ upload: { path, filename }, style, buildSecret, deployedBefore: true });
  });
}
