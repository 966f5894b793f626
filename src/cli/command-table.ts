import type { Command } from '@commander-js/extra-typings';
import type { Shell } from './shell.ts';

/** Gives a command its arguments, options and action, or a group its commands. */
export type Define = (command: Command, shell: Shell) => void;

export interface Entry {
  /** Starts a section of the help, which goes on until the next. */
  readonly heading?: string;
  /** A command without one is left out of the help. */
  readonly summary?: string;
  /** Called only when the command is asked for, so that none pays for another's imports. */
  load(): Promise<Define>;
}

/** The first word of every command, in the order of the help. */
export const commands: Record<string, Entry> = {
  serve: {
    heading: 'Getting started:',
    summary: 'Start the server',
    load: async () => withOwnParser((await import('./serve.ts')).serve),
  },
  login: {
    summary: "Save a server's address and a token, as a context",
    load: async () => (await import('./commands/login.ts')).loginCommand,
  },
  logout: {
    summary: "Forget a context's token",
    load: async () => (await import('./commands/login.ts')).logoutCommand,
  },
  whoami: {
    summary: 'Show which server commands go to, and as whom',
    load: async () => (await import('./commands/whoami.ts')).whoamiCommand,
  },
  context: {
    summary: 'List, switch, change, rename and delete saved logins',
    load: async () => (await import('./commands/context.ts')).contextCommands,
  },
  init: {
    summary: 'Start a project: a working function, and its manifest',
    load: async () => (await import('./commands/init.ts')).initCommand,
  },
  apply: {
    summary: 'Make the server match a manifest of tenants, functions, secrets and schedules',
    load: async () => (await import('./commands/apply.ts')).applyCommand,
  },
  schema: {
    summary: "Print a manifest's JSON Schema",
    load: async () => (await import('./commands/init.ts')).schemaCommand,
  },
  completion: {
    summary: 'Print the script that completes commands in bash, zsh or fish',
    load: async () => (await import('./completion/scripts.ts')).completionCommand,
  },
  fn: {
    heading: 'Functions:',
    summary: 'Deploy, update, invoke, roll back and delete functions, and read their logs',
    load: async () => (await import('./commands/fn.ts')).functionCommands,
  },
  variable: {
    summary: "Set, list and unset a function's environment variables",
    load: async () => (await import('./commands/variable.ts')).variableCommands,
  },
  secret: {
    summary: 'Set, list and delete secrets',
    load: async () => (await import('./commands/secret.ts')).secretCommands,
  },
  config: {
    summary: 'Set, list, show and delete config maps',
    load: async () => (await import('./commands/config.ts')).configCommands,
  },
  route: {
    summary: 'Set, list, show and delete routes, and split their calls between functions',
    load: async () => (await import('./commands/route.ts')).routeCommands,
  },
  domain: {
    summary: "Add, list and remove tenants' custom domains",
    load: async () => (await import('./commands/domain.ts')).domainCommands,
  },
  schedule: {
    summary: 'Manage schedules, and see their runs',
    load: async () => (await import('./commands/schedule.ts')).scheduleCommands,
  },
  job: {
    summary: 'Enqueue, list, wait for, retry and cancel jobs',
    load: async () => (await import('./commands/job.ts')).jobCommands,
  },
  environment: {
    summary: 'Set, list and delete the runtimes that functions run in',
    load: async () => (await import('./commands/environment.ts')).environmentCommands,
  },
  tenant: {
    heading: 'Tenants:',
    summary: 'List, watch, onboard, update, retire, suspend and resume tenants',
    load: async () => (await import('./commands/tenant.ts')).tenantCommands,
  },
  plan: {
    summary: 'Set, list, show and delete the plans that tenants are on',
    load: async () => (await import('./commands/plan.ts')).planCommands,
  },
  limit: {
    summary: "Show a tenant's use of its limits, and watch tenants near and reach them",
    load: async () => (await import('./commands/limits.ts')).limitCommands,
  },
  token: {
    summary: "Create, list and revoke a tenant's tokens",
    load: async () => (await import('./commands/token.ts')).tokenCommands,
  },
  usage: {
    summary: "Report tenants' calls, execution time and bytes sent, to bill from",
    load: async () => (await import('./commands/usage-report.ts')).usageCommand,
  },
  export: {
    summary: 'Write one tenant, with its code and secrets, to a file',
    load: async () => (await import('./commands/transfer.ts')).exportCommand,
  },
  import: {
    summary: 'Make a tenant from an export, on either backend',
    load: async () => (await import('./commands/transfer.ts')).importCommand,
  },
  status: {
    heading: 'The server:',
    summary: "Show the server's health, and the languages that it can run",
    load: async () => (await import('./commands/status.ts')).statusCommand,
  },
  'admin-token': {
    summary: 'Create, list and revoke named admin tokens',
    load: async () => (await import('./commands/token.ts')).adminTokenCommands,
  },
  webhook: {
    summary: 'Manage webhooks, and list and repeat their deliveries',
    load: async () => (await import('./commands/webhook.ts')).webhookCommands,
  },
  audit: {
    summary: 'List who changed what, newest first',
    load: async () => (await import('./commands/audit.ts')).auditCommand,
  },
  backup: {
    summary: "Write an embedded server's whole state to a file",
    load: async () => (await import('./commands/backup.ts')).backupCommand,
  },
  restore: {
    summary: 'Fill a new data directory from a backup',
    load: async () => (await import('./commands/backup.ts')).restoreCommand,
  },
  fission: {
    summary: 'Check a move from Fission, and move archives out of its storage service or back',
    load: async () => (await import('./commands/fission.ts')).fissionCommands,
  },
  __complete: { load: async () => (await import('./completion/complete.ts')).completeCommand(commands) },
  fetcher: { load: async () => withOwnParser((await import('../fetcher/index.ts')).runFetcher) },
  'copy-host': { load: async () => withOwnParser((await import('../fetcher/copy-host.ts')).copyHost) },
};

/** Other programs call `serve` with their arguments too, and a pod's commands take Go's style of flag. */
function withOwnParser(run: (argv: string[]) => void | Promise<void>): Define {
  return (command) =>
    command
      .helpOption(false)
      .allowUnknownOption()
      .argument('[argv...]')
      .action((argv) => run(argv));
}
