// What every command adds to commander's help and usage errors.
import type { CommanderError, CommandUnknownOpts } from '@commander-js/extra-typings';

/** The end of a command's help. */
export function examples(...lines: string[]): string {
  return ['\nExamples:', ...lines].join('\n  ');
}

/**
 * Commander would take `--json` for the tenant in `--tenant --json`, and the empty word of an unset shell
 * variable for an argument, so that `fn deploy "$FILE"` would deploy the current folder.
 */
export function refuseMissingValues(command: CommandUnknownOpts, argv: readonly string[]): void {
  for (const option of command.options.filter(({ required }) => required)) {
    command.on(`option:${option.name()}`, (value: string) => {
      // `--data=--json` is no word of its own, and is meant as it is written.
      if (/^--?[a-z]/i.test(value) && argv.includes(value))
        command.error(`option '${option.flags}' argument missing`);
    });
  }
  for (const argument of command.registeredArguments.filter(({ required }) => required)) {
    argument.argParser((word, earlier: unknown) => {
      if (!word) command.error(`missing required argument '${argument.name()}'`);
      return argument.variadic ? [earlier ?? [], word].flat() : word;
    });
  }
}

/** Commander's message as sentences on one line. A mistyped option's value may be a secret, and is left out. */
export function usageProblem({ message }: CommanderError): string {
  const [, problem = '', suggestion] =
    /^(?:error: )?(.*?)\.?(?:\n\((Did you mean .*)\))?$/s.exec(message) ?? [];
  const sentence = problem.replace(/^(unknown option '[^=]*=).*/s, "$1…'");
  return `${sentence.charAt(0).toUpperCase()}${sentence.slice(1)}.${suggestion ? ` ${suggestion}` : ''}`;
}
