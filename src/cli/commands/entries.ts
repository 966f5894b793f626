// What secrets and config maps share: the ways to give their keys, and their row in a list.
import type { Command } from '@commander-js/extra-typings';
import type { ConfigEntryInput, SecretFragment } from '../api/generated/operations.ts';
import { Failure } from '../failure.ts';
import type { Shell } from '../shell.ts';
import { relativeTime } from '../terminal/format.ts';
import { ask, readText } from '../terminal/input.ts';
import type { Text } from '../terminal/text.ts';
import { pair, repeated } from './values.ts';

export function takingEntries(command: Command<[string], { tenant: string }>) {
  return command
    .argument('[key=value...]', 'Keys to set. Those that are not named stay')
    .option('--stdin <key>', "Read a key's value from standard input, less its last line break")
    .option('--file <key=path>', "Read a key's value from a text file. Repeatable", repeated(pair('=')))
    .option('--unset <key>', 'Remove a key. Repeatable', repeated(String));
}

export async function readEntries(
  shell: Shell,
  literals: readonly string[],
  { stdin, file = [], unset = [] }: { stdin?: string; file?: Array<[string, string]>; unset?: string[] },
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
  if (entries.length === 0) throw new Failure('usage', 'Give key=value, --stdin, --file or --unset.');
  return entries;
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
