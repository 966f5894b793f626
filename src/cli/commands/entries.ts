// What secrets and config maps share: the ways to give their keys, and their row in a list.
import type { ConfigEntryInput, SecretFragment } from '../api/generated/operations.ts';
import { Failure } from '../failure.ts';
import type { FlagValues } from '../syntax/command.ts';
import { anyText, pair, repeated, rest, text } from '../syntax/parameters.ts';
import { relativeTime } from '../terminal/format.ts';
import { ask, readText } from '../terminal/input.ts';
import type { Text } from '../terminal/text.ts';

export const entryArguments = { 'key=value': rest('Keys to set. Those that are not named stay') };

export const entryFlags = {
  stdin: text('KEY', "Read a key's value from standard input, less its last line break"),
  file: repeated('KEY=PATH', "Read a key's value from a file, as it is", pair('=')),
  unset: repeated('KEY', 'Remove a key', anyText),
};

export async function readEntries(
  literals: readonly string[],
  { stdin, file, unset }: FlagValues<typeof entryFlags>,
): Promise<ConfigEntryInput[]> {
  // The word is not repeated, since it may be a secret.
  if (literals.some((literal) => literal.indexOf('=') < 1))
    throw new Failure('usage', 'Each argument after the name must have the form key=value.');
  const entries: ConfigEntryInput[] = [
    ...literals.map((literal) => pair('=')(literal, 'key=value')).map(([key, value]) => ({ key, value })),
    ...unset.map((key) => ({ key })),
  ];
  for (const [key, path] of file) entries.push({ key, value: await readText(path) });
  if (stdin !== undefined) entries.push({ key: stdin, value: await readStandardInput(stdin) });
  if (entries.length === 0) throw new Failure('usage', 'Give key=value, --stdin, --file or --unset.');
  return entries;
}

async function readStandardInput(key: string): Promise<string> {
  const value = process.stdin.isTTY
    ? await ask(`The value of ${key} (not shown): `, { hidden: true })
    : (await readText('-')).replace(/\r?\n$/, '');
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
