import { parseArgs } from 'node:util';
import { messageOf, StartError } from '../lib/errors.ts';
import { type Setting, settings } from '../settings/index.ts';
import { yesNo } from '../settings/types.ts';

const isSwitch = (setting: Setting): boolean => setting.type === yesNo;

export function parseServeFlags(args: string[]): Record<string, string | undefined> {
  // A switch may stand alone, or take a value like any other flag.
  const spelledOut = args.map((arg, index) => {
    const alone = (args[index + 1] ?? '--').startsWith('--');
    return alone && settings.some((setting) => isSwitch(setting) && arg === `--${setting.flag}`)
      ? `${arg}=true`
      : arg;
  });
  const options = Object.fromEntries(settings.map(({ flag }) => [flag, { type: 'string' as const }]));
  try {
    return parseArgs({ args: spelledOut, options }).values;
  } catch (error) {
    throw new StartError(`${messageOf(error).split(/\.\s|\n/)[0]}. See: tenantry serve --help`);
  }
}

export function serveHelp(): string {
  const lines = [
    'Usage: tenantry serve [flags]',
    '',
    'Start the server. With --demo, it starts on a throw-away data directory with a few tenants and functions.',
    'Each other flag can also be given as the variable beside it.',
  ];
  for (const [index, setting] of settings.entries()) {
    if (setting.section !== settings[index - 1]?.section) lines.push('', `${setting.section}:`);
    const fallback = setting.default === undefined ? '' : ` Default: ${setting.default}.`;
    lines.push(
      `  --${setting.flag.padEnd(28)}${setting.variable}`,
      `      ${setting.help.replaceAll('`', '')}${fallback}`,
    );
  }
  lines.push(
    '',
    'Examples:',
    '  tenantry serve --demo',
    '  tenantry serve --port 4100 --data-dir /var/lib/tenantry',
  );
  return lines.join('\n');
}
