// The options with which `tenant list` and `tenant watch` choose tenants.
import type { Command } from '@commander-js/extra-typings';
import type { TenantFilter } from '../api/follow-tenants.ts';
import { commaList, oneOf, someOf, someText } from './values.ts';

const phase = oneOf(['DISCOVERED', 'REGISTERING', 'ACTIVE', 'FAILED', 'DEREGISTERING', 'REMOVED']);

/** Kubernetes' comma means "and", so a selector that is given twice narrows twice. */
const selector = (text: string, earlier?: string): string =>
  earlier === undefined ? someText(text) : `${earlier},${someText(text)}`;

const names = (text: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...text.split(',').map((name) => someText(name.trim())),
];

/** For a command with no options yet. Were it generic, its declaration would double in size with each option. */
export function withFilterOptions(command: Command) {
  return command
    .option(
      '--phase <phases>',
      'Only these, such as active,failed. Default: all but removed',
      commaList(phase),
    )
    .option('--search <text>', 'Only those with this text in their name, display name or owner')
    .option(
      '-l, --selector <selector>',
      "Only those whose labels match, such as 'region=eu,!trial'",
      selector,
    )
    .option('--plan <plans>', 'Only those on these plans', names)
    .option('--suspended', 'Only those that are suspended')
    .option('--no-suspended', 'Only those that are not')
    .option(
      '--source <sources>',
      'Only static ones (env), or only the others (watcher)',
      someOf(['ENV', 'WATCHER']),
    );
}

interface FilterOptions {
  readonly phase?: TenantFilter['phases'];
  readonly search?: string;
  readonly selector?: string;
  readonly plan?: string[];
  readonly suspended?: boolean;
  readonly source?: TenantFilter['sources'];
}

export function filterIn({ phase, search, selector, plan, suspended, source }: FilterOptions): TenantFilter {
  return { phases: phase, search, labelSelector: selector, plans: plan, suspended, sources: source };
}
