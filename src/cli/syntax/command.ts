import { parseArgs } from 'node:util';
import { quote } from '../../lib/refusal.ts';
import { Failure } from '../failure.ts';
import { Screen } from '../terminal/screen.ts';
import { commandHelp } from './help.ts';
import { type Argument, type Flag, short, toggle } from './parameters.ts';
import { suggestion } from './suggestion.ts';

export interface Title {
  readonly name: string;
  readonly summary: string;
}

/** Gets the arguments that follow its name, and throws a Failure if it fails. */
export type Command = (argv: string[], title: Title) => void | Promise<void>;

export type Arguments = Record<string, Argument<unknown>>;
export type Flags = Record<string, Flag<unknown>>;

export interface Syntax<A extends Arguments = Arguments, F extends Flags = Flags> {
  /** What the help says after the summary. */
  readonly about?: string;
  readonly args?: A;
  readonly flags?: F;
  readonly examples: readonly string[];
}

export type FlagValues<F extends Flags> = { [Name in keyof F]: ReturnType<F[Name]['read']> };

export interface Given<A extends Arguments, F extends Flags> {
  readonly args: { [Name in keyof A]: ReturnType<A[Name]['take']> };
  readonly flags: FlagValues<F>;
}

/** A command whose parsing, types and help all follow from its syntax. */
export function command<A extends Arguments, F extends Flags>(
  syntax: Syntax<A, F>,
  run: (given: Given<A, F>) => Promise<void>,
): Command {
  const flags: Flags = { ...syntax.flags, help: short('h', toggle('Show this help')) };
  return async (argv, title) => {
    const tokens = tokenize(argv, flags);
    if (tokens.some((token) => token.kind === 'option' && token.name === 'help'))
      return new Screen(process.stdout).lines(commandHelp(title, { ...syntax, flags }));
    try {
      const given = { flags: readFlags(tokens, flags), args: readArguments(tokens, syntax.args ?? {}) };
      await run(given as Given<A, F>);
    } catch (error) {
      if (!(error instanceof Failure && error.kind === 'usage')) throw error;
      throw new Failure('usage', `${error.message} See: tenantry ${title.name} --help`);
    }
  };
}

type Tokens = ReturnType<typeof tokenize>;

/** Not strict, since Node's own messages speak to a programmer. */
function tokenize(args: string[], flags: Flags) {
  const options = Object.fromEntries(
    Object.entries(flags).map(([name, { placeholder, short }]) => [
      name,
      { type: placeholder ? 'string' : 'boolean', ...(short && { short }) } as const,
    ]),
  );
  return parseArgs({ args, options, strict: false, tokens: true }).tokens;
}

function readFlags(tokens: Tokens, flags: Flags): Record<string, unknown> {
  const options = tokens.filter((token) => token.kind === 'option');
  for (const { name, rawName, value, inlineValue } of options) {
    if (!Object.hasOwn(flags, name)) {
      const known = Object.keys(flags).map((each) => `--${each}`);
      throw new Failure('usage', `There is no flag ${rawName}.${suggestion(rawName, known)}`);
    }
    const takesValue = flags[name]?.placeholder !== undefined;
    if (!takesValue && value !== undefined) throw new Failure('usage', `${rawName} takes no value.`);
    if (takesValue && (value === undefined || (!inlineValue && /^--?[a-z]/i.test(value))))
      throw new Failure('usage', `${rawName} needs a value.`);
  }
  const valuesOf = (name: string): string[] =>
    options.filter((option) => option.name === name).map(({ value }) => value ?? '');
  return Object.fromEntries(
    Object.entries(flags).map(([name, flag]) => [name, flag.read(valuesOf(name), `--${name}`)]),
  );
}

function readArguments(tokens: Tokens, args: Arguments): Record<string, unknown> {
  const remaining = tokens.flatMap((token) => (token.kind === 'positional' ? [token.value] : []));
  const values = Object.entries(args).map(([name, argument]) => [name, argument.take(remaining, name)]);
  if (remaining[0] !== undefined)
    throw new Failure('usage', `${quote(remaining[0])} is one argument too many.`);
  return Object.fromEntries(values);
}
