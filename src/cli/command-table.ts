import type { Command } from './syntax/command.ts';

export interface Entry {
  readonly summary: string;
  /** Called only when the command is asked for, so that none pays for another's imports. */
  load(): Promise<Command>;
  /** Left out of the help. */
  readonly internal?: true;
}

function entry<Export extends string>(
  summary: string,
  module: () => Promise<Record<NoInfer<Export>, Command>>,
  name: Export,
): Entry {
  return { summary, load: async () => (await module())[name] };
}

const tenantReads = () => import('./commands/tenant-reads.ts');
const tenantChanges = () => import('./commands/tenant-changes.ts');
const functionReads = () => import('./commands/fn-reads.ts');
const functionChanges = () => import('./commands/fn-changes.ts');
const schedules = () => import('./commands/schedule.ts');
const secrets = () => import('./commands/secret.ts');
const configMaps = () => import('./commands/config.ts');
const fission = () => import('./commands/fission.ts');
const backups = () => import('./commands/backup.ts');
const transfers = () => import('./commands/transfer.ts');
const tokens = () => import('./commands/token.ts');

/** Every command, by its one or two words, in the order of the help. */
export const commands: ReadonlyMap<string, Entry> = new Map(
  Object.entries<Entry>({
    serve: entry('Start the server', () => import('./serve.ts'), 'serve'),

    'tenant list': entry('List the tenants', tenantReads, 'list'),
    'tenant get': entry("Show a tenant's parts, quota and history", tenantReads, 'get'),
    'tenant onboard': entry('Onboard a tenant, and follow its progress', tenantChanges, 'onboard'),
    'tenant retire': entry('Stop serving a tenant', tenantChanges, 'retire'),
    'tenant suspend': entry("Stop a tenant's functions for now", tenantChanges, 'suspend'),
    'tenant resume': entry('End a suspension', tenantChanges, 'resume'),
    'tenant watch': entry(
      'Print changes as they happen',
      () => import('./commands/tenant-watch.ts'),
      'watch',
    ),

    'fn deploy': entry('Deploy a file, folder or zip', () => import('./commands/fn-deploy.ts'), 'deploy'),
    'fn list': entry('List functions', functionReads, 'list'),
    'fn get': entry("Show a function's settings, figures and revisions", functionReads, 'get'),
    'fn invoke': entry('Call a function', () => import('./commands/fn-invoke.ts'), 'invoke'),
    'fn logs': entry("Print or follow a function's output", () => import('./commands/fn-logs.ts'), 'logs'),
    'fn rollback': entry('Go back to an earlier revision', functionChanges, 'rollback'),
    'fn delete': entry('Delete a function, with its routes and schedules', functionChanges, 'remove'),

    'schedule set': entry('Create or change a schedule', schedules, 'set'),
    'schedule list': entry('List schedules, with their last and next runs', schedules, 'list'),
    'schedule delete': entry('Delete a schedule', schedules, 'remove'),

    'secret set': entry('Create a secret, or change some of its keys', secrets, 'set'),
    'secret list': entry('List secrets and their keys', secrets, 'list'),
    'secret delete': entry('Delete a secret', secrets, 'remove'),

    'config set': entry('Create a config map, or change some of its keys', configMaps, 'set'),
    'config list': entry('List config maps and their keys', configMaps, 'list'),
    'config get': entry("Show a config map's values", configMaps, 'get'),
    'config delete': entry('Delete a config map', configMaps, 'remove'),

    'token create': entry('Create a token for one tenant', tokens, 'create'),
    'token list': entry("List a tenant's tokens", tokens, 'list'),
    'token revoke': entry('Revoke a token', tokens, 'revoke'),

    export: entry('Write one tenant, with its code and secrets, to a file', transfers, 'exportTenant'),
    import: entry('Make a tenant from an export, on either backend', transfers, 'importTenant'),
    backup: entry("Write an embedded server's whole state to a file", backups, 'backup'),
    restore: entry('Fill a new data directory from a backup', backups, 'restore'),

    'fission move-archives': entry("Copy archives from Fission's storage service", fission, 'move'),
    'fission move-back': entry('Point packages at that service again', fission, 'moveBack'),

    fetcher: {
      summary: "Fetch a function pod's code",
      load: async () => (await import('../fetcher/index.ts')).runFetcher,
      internal: true,
    },
    'copy-host': {
      summary: "Copy a language's host into a function pod",
      load: async () => (await import('../fetcher/copy-host.ts')).copyHost,
      internal: true,
    },
  }),
);
