// The `tenantry` command. Commander parses the command line, and only the command that it names is loaded.
//
// Client commands use nothing but the public API. They take their variables, folder and streams from a
// Shell, so several can run in one process. Whatever they print is cleared of control sequences.

import { Command, CommanderError, type CommandUnknownOpts } from '@commander-js/extra-typings';
import { packageVersion } from '../lib/package-root.ts';
import { commands } from './command-table.ts';
import { Failure, reportFailure } from './failure.ts';
import type { Shell } from './shell.ts';
import { examples, refuseMissingValues, usageProblem } from './usage.ts';

const firstSteps = examples(
  'tenantry serve --demo',
  'tenantry tenant onboard acme',
  'tenantry fn deploy hello.js --tenant acme --public',
  'tenantry fn logs hello --tenant acme --follow',
  'tenantry init shop --language python',
);

const variables = `
Variables:
  TENANTRY_URL      The server's API address. Not needed beside a local server, or after a login
  TENANTRY_TOKEN    The admin's token or a tenant's, for TENANTRY_URL or a local server
  TENANTRY_CONTEXT  A saved login to use in place of the current one
  TENANTRY_TENANT   The default for --tenant
  NO_COLOR          Turns colours off

Each command has a --help of its own.`;

/** What a shell reports after Ctrl-C. */
const interruptedCode = 130;

/** Runs the command that the arguments name, reports any failure, and resolves to the exit code. */
export async function runCli(argv: readonly string[], shell: Shell): Promise<number> {
  try {
    // Node.js has already replaced any invalid bytes, so this mark is all that is left of them.
    if (argv.some((argument) => argument.includes('\uFFFD')))
      throw new Failure('usage', 'An argument is not UTF-8 text. Set your terminal or script to UTF-8.');
    // Commander's own help command goes only one level deep.
    await dispatch(argv[0] === 'help' ? [...argv.slice(1), '--help'] : argv, shell);
    return 0;
  } catch (error) {
    return shell.signal.aborted ? interruptedCode : reportFailure(error, shell);
  }
}

async function dispatch(argv: readonly string[], shell: Shell): Promise<void> {
  const program = createProgram(shell);
  const path: CommandUnknownOpts[] = [];
  const enter = (command: CommandUnknownOpts): void => {
    path.push(command);
    refuseMissingValues(command, argv);
    if (command.commands.length === 0) return;
    // Without this, a mistyped command followed by --help would succeed.
    command.passThroughOptions().helpCommand(false);
    command.hook('preSubcommand', (_, next) => enter(next));
  };
  enter(program);
  try {
    await program.parseAsync(argv, { from: 'user' });
  } catch (error) {
    const hint = `See: ${path.map((command) => command.name()).join(' ')} --help`;
    if (error instanceof Failure && error.kind === 'usage')
      throw new Failure('usage', `${error.message} ${hint}`);
    if (!(error instanceof CommanderError)) throw error;
    // A group's name alone asks for its help, which commander counts as a failure.
    if (error.exitCode === 0 || error.code === 'commander.help') return;
    const isTooEarly = error.code === 'commander.unknownOption' && path.at(-1)?.commands.length;
    const advice = isTooEarly ? ' The command comes before its options.' : '';
    throw new Failure('usage', `${usageProblem(error)}${advice} ${hint}`);
  }
}

function createProgram(shell: Shell): Command {
  const write = (help: string) => shell.stdout.write(help);
  const width = () => shell.stdout.columns || 100;
  const program = new Command('tenantry')
    .version(packageVersion(), '--version')
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({
      writeOut: write,
      writeErr: write,
      getOutHelpWidth: width,
      getErrHelpWidth: width,
      outputError() {},
    })
    .configureHelp({
      subcommandTerm: (command) => command.name(),
      commandDescription: (command) =>
        [command.summary() && `${command.summary()}.`, command.description()].join(' ').trim(),
    })
    .addHelpText('after', `${firstSteps}\n${variables}`);
  for (const [name, { heading, summary, load }] of Object.entries(commands)) {
    if (heading) program.commandsGroup(heading);
    const command = program.command(name, { hidden: !summary }).summary(summary ?? '');
    program.hook('preSubcommand', async (_, chosen) => {
      if (chosen === command) (await load())(command, shell);
    });
  }
  return program;
}
