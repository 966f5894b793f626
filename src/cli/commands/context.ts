import type { Command } from '@commander-js/extra-typings';
import { quote } from '../../lib/refusal.ts';
import { chooseServer, variableOf } from '../api/connection.ts';
import type { Define } from '../command-table.ts';
import {
  type Context,
  changeContexts,
  contextName,
  contextNamed,
  readContexts,
  type Saved,
} from '../contexts.ts';
import { Failure } from '../failure.ts';
import type { Shell } from '../shell.ts';
import { Output } from '../terminal/output.ts';
import { examples } from '../usage.ts';
import { expected, type Parse } from './values.ts';

export const contextCommands: Define = (parent, shell) => {
  const out = outputOf(parent, shell);
  const command = (name: string, summary: string) => parent.command(name).summary(summary);

  command('list', 'List the contexts')
    .description('A star marks the current one. Tokens are never shown.')
    .addHelpText('after', examples('tenantry context list'))
    .action(() => {
      const saved = readContexts(shell);
      out.list(
        saved.contexts.map((context) => withoutToken(saved, context)),
        ({ name, current, url, tenant, loggedIn }) => ({
          name: current ? `${name} *` : name,
          server: url,
          tenant: tenant ?? '',
          status: loggedIn ? '' : 'logged out',
        }),
        'No contexts yet. Add one: tenantry login <url>',
      );
    });

  command('use', 'Make a context the current one')
    .description(
      'Commands use it unless a flag, a variable, or a .tenantry in or above this folder names a server.',
    )
    .argument('<name>', 'The context')
    .addHelpText('after', examples('tenantry context use prod'))
    .action(async (name) => {
      const context = await changeContext(shell, name, (_, saved) => {
        saved.current = name;
      });
      out.done(context, `The current context is ${name} (${context.url}).`);
      remarkIfOverridden(out, shell, name);
    });

  command('set', "Change a context's default tenant")
    .argument('[name]', 'The context. Default: the current one')
    .option('-t, --tenant <name>', 'The tenant for commands that name none', tenantName)
    .option('--no-tenant', 'Have no default tenant')
    .addHelpText(
      'after',
      examples('tenantry context set --tenant acme', 'tenantry context set prod --no-tenant'),
    )
    .action(async (name, { tenant }) => {
      if (tenant === undefined) throw new Failure('usage', 'Give --tenant or --no-tenant.');
      const context = await changeContext(shell, name, (context) => {
        context.tenant = tenant || undefined;
      });
      out.done(
        context,
        `The context ${context.name} has ${tenant ? `the default tenant ${tenant}` : 'no default tenant'}.`,
      );
    });

  command('rename', 'Give a context another name')
    .argument('<name>', 'The context')
    .argument('<new-name>', 'Its new name')
    .addHelpText('after', examples('tenantry context rename tenantry.example.com prod'))
    .action(async (name, newName) => {
      checkContextName(newName);
      const context = await changeContext(shell, name, (context, saved) => {
        if (saved.contexts.some((other) => other !== context && other.name === newName))
          throw new Failure('failed', `There is already a context named ${newName}.`);
        context.name = newName;
        if (saved.current === name) saved.current = newName;
      });
      out.done(context, `Renamed the context ${name} to ${newName}.`);
    });

  command('delete', 'Delete a context, with its token')
    .description('The token is not revoked. If this was the current context, no other takes its place.')
    .argument('<name>', 'The context')
    .addHelpText('after', examples('tenantry context delete staging'))
    .action(async (name) => {
      const context = await changeContext(shell, name, (context, saved) => {
        context.token = undefined;
        saved.contexts = saved.contexts.filter((other) => other !== context);
        if (saved.current === name) saved.current = undefined;
      });
      out.done(context, `Deleted the context ${name}.`);
    });

  for (const each of parent.commands) each.option(...jsonOption);
};

/** Edits the named context, or else the one in use, and returns what may be shown of it. */
export function changeContext(
  shell: Shell,
  name: string | undefined,
  change: (context: Context, saved: Saved) => void,
) {
  return changeContexts(shell, (saved) => {
    const chosen = name ?? variableOf(shell, 'TENANTRY_CONTEXT') ?? saved.current;
    if (chosen === undefined)
      throw new Failure('notFound', 'There is no current context. See: tenantry context list');
    const context = contextNamed(saved, chosen);
    change(context, saved);
    return withoutToken(saved, context);
  });
}

export function withoutToken({ current }: Saved, { name, url, tenant, token }: Context) {
  return { name, url, tenant: tenant ?? null, current: name === current, loggedIn: token !== undefined };
}

export function checkContextName(name: string): void {
  if (contextName.test(name)) return;
  const rule = 'Use letters, digits and ".", "_", "@" or "-", and begin with a letter or a digit.';
  throw new Failure('usage', `${quote(name)} cannot be the name of a context. ${rule}`);
}

export const tenantName: Parse<string> = (text) =>
  /^[a-z0-9-]+$/.test(text) ? text : expected("a tenant's name");

/** Whoever has just chosen a context expects the next command to use it. */
export function remarkIfOverridden(out: Output, shell: Shell, name: string): void {
  const advice = `To use ${name}, add --context ${name}.`;
  try {
    const { context, chosenBy } = chooseServer(shell, {});
    if (context?.name !== name) out.remark(`Commands here still follow ${chosenBy}. ${advice}`);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    out.remark(`Commands here still follow the TENANTRY_ variables that are set. ${advice}`);
  }
}

export const jsonOption = ['--json', 'Print the result as JSON'] as const;

export function outputOf(command: Command, shell: Shell): Output {
  let json = false;
  command.hook('preAction', (_, running) => {
    json = running.getOptionValue('json') === true;
  });
  return new Output(shell, () => json);
}
