// What secrets, config maps and variables share: the ways to give their keys, and a row in a list.
import { type Command, Option } from '@commander-js/extra-typings';
import type { ConfigEntryInput, SecretFragment } from '../api/generated/operations.ts';
import { Failure } from '../failure.ts';
import type { Shell } from '../shell.ts';
import { relativeTime } from '../terminal/format.ts';
import { ask, readText } from '../terminal/input.ts';
import type { Text } from '../terminal/text.ts';
import type { Variable } from '../variables-file.ts';
import { pair, repeated, someText } from './values.ts';

export const variablesFileOption = (help: string) =>
  new Option('--variables-file <path>', `${help}, or - for standard input. Repeatable`).argParser(
    repeated(someText),
  );

export async function readVariablesFiles(shell: Shell, paths: readonly string[] = []): Promise<Variable[]> {
  const files: Variable[][] = [];
  for (const path of paths)
    files.push(await (await import('../variables-file.ts')).readVariablesFile(shell, path));
  return files.flat();
}

interface EntryOptions {
  readonly stdin?: string;
  readonly file?: Array<[key: string, path: string]>;
  readonly variablesFile?: string[];
  readonly unset?: string[];
}

export function takingEntries(command: Command<[string], { tenant: string }>) {
  return command
    .argument('[key=value...]', 'Keys to set. Those that are not named stay')
    .option('--stdin <key>', "Read a key's value from standard input, less its last line break")
    .option(
      '--file <key=path>',
      "Read a key's value from a text file, with its last line break. Repeatable",
      repeated(pair('=')),
    )
    .addOption(variablesFileOption('Read keys and values from a dotenv file'))
    .option('--unset <key>', 'Remove a key. Repeatable', repeated(String));
}

export async function readEntries(
  shell: Shell,
  literals: readonly string[],
  { stdin, file = [], variablesFile, unset = [] }: EntryOptions,
): Promise<ConfigEntryInput[]> {
  // The word is not repeated, since it may be a secret.
  if (literals.some((literal) => literal.indexOf('=') < 1))
    throw new Failure('usage', 'Each argument after the name must have the form key=value.');
  const entries: ConfigEntryInput[] = [
    ...literals.map(pair('=')).map(([key, value]) => ({ key, value })),
    ...unset.map((key) => ({ key })),
  ];
  for (const [key, path] of file) entries.push({ key, value: await readText(shell, path) });
  if (stdin !== undefined) entries.push({ key: stdin, value: await readStandardInput(shell, stdin) });
  if (entries.length === 0 && !variablesFile)
    throw new Failure('usage', 'Give key=value, --stdin, --file, --variables-file or --unset.');
  // A later file wins over an earlier one, and a key that is named here over any file.
  const filed = new Map(
    (await readVariablesFiles(shell, variablesFile)).map(({ name, value }) => [name, value]),
  );
  for (const { key } of entries) filed.delete(key);
  return [...[...filed].map(([key, value]) => ({ key, value })), ...entries];
}

async function readStandardInput(shell: Shell, key: string): Promise<string> {
  const value = shell.stdin.isTTY
    ? await ask(shell, `The value of ${key} (not shown): `, { hidden: true })
    : (await readText(shell, '-')).replace(/\r?\n$/, '');
  // More likely a failed command earlier in the pipe than a wish.
  if (value === '') throw new Failure('failed', `Standard input is empty. For an empty value, give ${key}=`);
  return value;
}

export function entriesRow({ name, keys, functions, createdAt }: SecretFragment): Record<string, Text> {
  return {
    name,
    keys: keys.join(', ') || '-',
    'used by': functions.map((fn) => fn.name).join(', ') || '-',
    created: relativeTime(createdAt),
  };
}

export function keysOf({ keys }: SecretFragment): string {
  return keys.length > 0 ? `has: ${keys.join(', ')}` : 'has no keys';
}
