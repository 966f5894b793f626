// What the commands that talk to a server share: their options, the connection and the output.
import { type Command, type CommandUnknownOpts, Option } from '@commander-js/extra-typings';
import { Api } from '../api/api.ts';
import { chooseServer, currentContextName, type Server, type ServerFlags } from '../api/connection.ts';
import { ViewerDocument } from '../api/generated/operations.ts';
import type { Define } from '../command-table.ts';
import { Failure } from '../failure.ts';
import type { Shell } from '../shell.ts';
import { Output } from '../terminal/output.ts';
import { dim } from '../terminal/text.ts';
import type { Parse } from './values.ts';

export interface Client {
  readonly api: Api;
  readonly out: Output;
  readonly shell: Shell;
  /** Chosen on first use, so that a command that needs no server reads no saved login. */
  server(): Server;
}

export interface Group extends Client {
  command(name: string, summary: string): Command;
  /**
   * Adds a command that works within one tenant, whose name it gets as the option `tenant`. With the option
   * that `offlineWith` names, the server is not asked for that name, so it may be missing.
   */
  commandInTenant(
    name: string,
    summary: string,
    how?: { offlineWith: string },
  ): Command<[], { tenant: string }>;
  /** Adds a command that covers every tenant unless one is named. */
  commandAcrossTenants(name: string, summary: string): Command<[], { tenant?: string }>;
}

/** A command of one word. */
export function clientCommand(define: (command: Command, client: Client) => void): Define {
  return (command, shell) => {
    let options: ServerFlags & { json?: boolean } = {};
    command.hook('preAction', (_, running) => {
      options = running.opts();
    });
    let chosen: Server | undefined;
    const client: Client = {
      api: new Api(() => client.server().connection(), shell.signal),
      out: new Output(shell, () => options.json),
      shell,
      server() {
        if (!chosen) {
          chosen = chooseServer(shell, options);
          announce(client, chosen);
        }
        return chosen;
      },
    };
    define(command, client);
    // Added last, so that a command's own options come first in its help.
    for (const each of command.commands.length > 0 ? command.commands : [command]) addClientOptions(each);
  };
}

/** Commands that share their first word. */
export function clientGroup(define: (group: Group) => void): Define {
  return clientCommand((parent, client) => {
    const command = (name: string, summary: string) => parent.command(name).summary(summary);
    define({
      ...client,
      command,
      commandInTenant: (name, summary, how) =>
        withTenant(command(name, summary), 'The tenant').hook('preAction', async (running) => {
          if (how && running.getOptionValue(how.offlineWith)) return;
          // The empty word of an unset shell variable must not stand for the default tenant.
          const tenant = running.opts().tenant ?? defaultTenant(client);
          running.setOptionValue('tenant', tenant || (await tenantOfToken(client.api)));
        }) as Command<[], { tenant: string }>,
      commandAcrossTenants: (name, summary) => acrossTenants(command(name, summary), client),
    });
  });
}

/** Makes a command cover every tenant unless one is named. `parse` may refuse the name. */
export function acrossTenants(
  command: Command,
  client: Client,
  parse?: Parse<string>,
): Command<[], { tenant?: string }> {
  return withTenant(command, "Only this tenant's", parse)
    .addOption(new Option('-A, --all-tenants', 'Ignore any default tenant').conflicts('tenant'))
    .description("Without a tenant, an admin gets every tenant's.")
    .hook('preAction', (running) => {
      const { tenant, allTenants } = running.opts();
      if (tenant === undefined && !allTenants) running.setOptionValue('tenant', defaultTenant(client));
    });
}

function withTenant(
  command: Command,
  help: string,
  parse: Parse<string> = String,
): Command<[], { tenant?: string }> {
  const defaults = "Default: TENANTRY_TENANT, the context's, or the token's own";
  return command.option('-t, --tenant <name>', `${help}. ${defaults}`, parse);
}

/** The tenant that stands for a missing --tenant. A context's applies only where its token is used. */
export function defaultTenant({ shell, server }: Pick<Client, 'shell' | 'server'>): string | undefined {
  const { context, chosenBy } = server();
  const variable = shell.env.TENANTRY_TENANT || undefined;
  return chosenBy === '--context' ? (context?.tenant ?? variable) : (variable ?? context?.tenant);
}

function addClientOptions(command: CommandUnknownOpts): void {
  const context = new Option('--context <name>', 'A saved login, in place of any variables or local server');
  command
    .option('--json', 'Print the result as JSON')
    .addOption(context.conflicts(['url', 'dataDir']))
    .option('--url <url>', "The server's API address, in place of TENANTRY_URL")
    .option('--data-dir <folder>', "A local server's data directory, in place of TENANTRY_DATA_DIR");
}

/** Says where a command goes when its user may have another server in mind. */
function announce({ out, shell }: Client, { chosenBy, context }: Server): void {
  if (context && !chosenBy) {
    const tenant = context.tenant ? `, default tenant ${context.tenant}` : '';
    out.remark(dim(`Using the context ${context.name} (${context.url}${tenant}).`));
  } else if (
    shell.stderr.isTTY &&
    chosenBy &&
    chosenBy !== 'TENANTRY_CONTEXT' &&
    !chosenBy.startsWith('--')
  ) {
    const current = currentContextName(shell);
    if (current && current !== context?.name)
      out.remark(dim(`Using ${chosenBy}, and not the context ${current}.`));
  }
}

export async function tenantOfToken(api: Api): Promise<string> {
  const { namespaceName } = (await api.query(ViewerDocument, {})).viewer;
  if (!namespaceName) throw new Failure('usage', 'Name the tenant, with --tenant or TENANTRY_TENANT.');
  return namespaceName;
}
