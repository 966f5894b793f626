// What the commands that talk to a server share: their options, the connection and the output.
import type { Command, CommandUnknownOpts } from '@commander-js/extra-typings';
import { Api } from '../api/api.ts';
import { findConnection } from '../api/connection.ts';
import { ViewerDocument } from '../api/generated/operations.ts';
import type { Define } from '../command-table.ts';
import { Failure } from '../failure.ts';
import type { Shell } from '../shell.ts';
import { Output } from '../terminal/output.ts';
import type { Parse } from './values.ts';

export interface Client {
  readonly api: Api;
  readonly out: Output;
  readonly shell: Shell;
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
    let options: { json?: boolean; url?: string; dataDir?: string } = {};
    command.hook('preAction', (_, running) => {
      options = running.opts();
    });
    const api = new Api(() => findConnection(shell, options), shell.signal);
    define(command, { api, out: new Output(shell, () => options.json), shell });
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
        withTenant(command(name, summary), client.shell, 'The tenant').hook('preAction', async (running) => {
          if (how && running.getOptionValue(how.offlineWith)) return;
          if (!running.opts().tenant) running.setOptionValue('tenant', await tenantOfToken(client.api));
        }) as Command<[], { tenant: string }>,
      commandAcrossTenants: (name, summary) => acrossTenants(command(name, summary), client.shell),
    });
  });
}

/** Makes a command cover every tenant unless one is named. `parse` may refuse the name. */
export function acrossTenants(
  command: Command,
  shell: Shell,
  parse?: Parse<string>,
): Command<[], { tenant?: string }> {
  return withTenant(command, shell, "Only this tenant's", parse).description(
    "Without a tenant, an admin gets every tenant's.",
  );
}

function withTenant(
  command: Command,
  { env }: Shell,
  help: string,
  parse: Parse<string> = String,
): Command<[], { tenant?: string }> {
  return command
    .option('-t, --tenant <name>', `${help}. Default: TENANTRY_TENANT, or the token's own`, parse)
    .setOptionValue('tenant', env.TENANTRY_TENANT || undefined);
}

function addClientOptions(command: CommandUnknownOpts): void {
  command
    .option('--json', 'Print the result as JSON')
    .option('--url <url>', "The server's API address, in place of TENANTRY_URL")
    .option('--data-dir <folder>', "A local server's data directory, in place of TENANTRY_DATA_DIR");
}

export async function tenantOfToken(api: Api): Promise<string> {
  const { namespaceName } = (await api.query(ViewerDocument, {})).viewer;
  if (!namespaceName) throw new Failure('usage', 'Name the tenant, with --tenant or TENANTRY_TENANT.');
  return namespaceName;
}
