import type { Entry } from '../command-table.ts';
import { columns, section } from '../terminal/layout.ts';
import { bold, type Text } from '../terminal/text.ts';
import type { Syntax, Title } from './command.ts';

const firstSteps = [
  'tenantry serve --demo',
  'tenantry tenant onboard acme',
  'tenantry fn deploy hello.js --tenant acme --public',
  'tenantry fn logs hello --tenant acme --follow',
];

const variables = [
  ['TENANTRY_URL', "The server's API address. Not needed beside a local server"],
  ['TENANTRY_TOKEN', "The admin's token or a tenant's. Not needed beside a local server"],
  ['TENANTRY_TENANT', 'The default for --tenant'],
  ['NO_COLOR', 'Turns colours off'],
];

/** The list of all commands, or of one group's. */
export function overviewHelp(entries: ReadonlyArray<[string, Entry]>, group?: string): Text[] {
  const groups = entries.map(([name]) => name.split(' ')[0]);
  const rows = columns(entries.map(([name, { summary }]) => [name, summary])).flatMap((row, index) =>
    index > 0 && groups[index] !== groups[index - 1] ? ['', row] : [row],
  );
  return [
    [bold('Usage:'), ` tenantry ${group ? `${group} ` : ''}<command> [flags]`],
    ...section('Commands', rows),
    ...(group ? [] : [...section('Examples', firstSteps), ...section('Variables', columns(variables))]),
    '',
    `Each command has a --help of its own.${group ? '' : ' --version prints the version.'}`,
  ];
}

export function commandHelp({ name, summary }: Title, { about, args, flags, examples }: Syntax): Text[] {
  const argumentRows = Object.entries(args ?? {}).map(([key, { usage, help }]) => [usage(key), help]);
  const flagRows = Object.entries(flags ?? {}).map(([key, { short, placeholder, help }]) => [
    `${short ? `-${short},` : '   '} --${key}${placeholder ? ` ${placeholder}` : ''}`,
    help,
  ]);
  return [
    [bold('Usage:'), ` tenantry ${[name, ...argumentRows.map(([usage]) => usage)].join(' ')} [flags]`],
    '',
    `${summary}.`,
    ...(about ? [about] : []),
    ...section('Arguments', columns(argumentRows)),
    ...section('Flags', columns(flagRows)),
    ...section('Examples', examples),
  ];
}
