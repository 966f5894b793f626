import { Command, CommanderError, Option } from '@commander-js/extra-typings';
import { StartError } from '../lib/errors.ts';
import { settings } from '../settings/index.ts';
import { choicesOf, yesNo } from '../settings/types.ts';
import { offering } from './commands/values.ts';
import { examples, refuseMissingValues, usageProblem } from './usage.ts';

/** The text of each flag that is given, by its name. `readConfig` checks the values. */
export function parseServeFlags(args: string[]): Record<string, string | undefined> {
  const command = serveCommand();
  refuseMissingValues(command, args);
  try {
    command.parse(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    throw new StartError(`${usageProblem(error)} See: tenantry serve --help`);
  }
  const textOf = (option: Option) => command.getOptionValue(option.attributeName())?.toString();
  return Object.fromEntries(command.options.map((option) => [option.name(), textOf(option)]));
}

export function printServeHelp(): void {
  serveCommand().outputHelp();
}

export function serveCommand(): Command {
  const command = new Command('tenantry serve')
    .description('Start the server. Each setting can also be given as the variable beside it.')
    .option('--demo', 'Start on a throw-away data directory, with a few tenants and functions')
    .addHelpText(
      'after',
      examples('tenantry serve --demo', 'tenantry serve --port 4100 --data-dir /var/lib/tenantry'),
    )
    .exitOverride()
    .configureOutput({
      // Unlike the stream itself, the console does not mind a reader such as `head` leaving early.
      writeOut: (help) => console.log(help.trimEnd()),
      outputError() {},
      getOutHelpWidth: () => process.stdout.columns || 100,
    });
  for (const { flag, variable, type, help, section, default: fallback } of settings) {
    // A switch may stand alone, or take a value like any other flag.
    const flags: string = `--${flag} ${type === yesNo ? '[value]' : '<value>'}`;
    const text = `${variable}\n${help.replaceAll('`', '')}${fallback === undefined ? '' : ` Default: ${fallback}.`}`;
    const unchecked = offering(choicesOf(type), (value: string) => value);
    command.addOption(new Option(flags, text).argParser(unchecked).helpGroup(`${section}:`));
  }
  return command;
}
