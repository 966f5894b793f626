import { Option } from '@commander-js/extra-typings';
import { parseDuration } from '../../lib/duration.ts';
import { AbortCanaryDocument, type CanaryInput, PromoteCanaryDocument } from '../api/generated/operations.ts';
import { Failure } from '../failure.ts';
import { spanUnits } from '../terminal/format.ts';
import { examples } from '../usage.ts';
import type { Group } from './client.ts';
import { expected, type Parse, positiveNumber } from './values.ts';

export function percentage(least: number, most: number): Parse<number> {
  return (text) => {
    const percent = /^\d{1,3}%?$/.test(text) ? Number.parseInt(text, 10) : Number.NaN;
    return percent >= least && percent <= most
      ? percent
      : expected(`a whole percentage from ${least} to ${most}`);
  };
}

export const seconds: Parse<number> = (text) =>
  (parseDuration(text, spanUnits) || expected('a span such as 30s or 5m')) / 1000;

export interface CanaryOptions {
  readonly canary?: number;
  readonly step?: number;
  readonly stepEvery?: number;
  readonly maxErrors?: number;
  readonly minCalls?: number;
}

export function canaryFrom({
  canary,
  step,
  stepEvery,
  maxErrors,
  minCalls,
}: CanaryOptions): CanaryInput | undefined {
  const rules = { stepPercent: step, stepSeconds: stepEvery, maxErrorPercent: maxErrors, minCalls };
  if (canary !== undefined) return { percent: canary, ...rules };
  if (Object.values(rules).every((rule) => rule === undefined)) return undefined;
  throw new Failure('usage', '--step, --step-every, --max-errors and --min-calls need --canary.');
}

const expectRevision = new Option(
  '--expect-revision <number>',
  'Fail unless the canary is this revision',
).argParser(positiveNumber);

export function addCanaryChanges({ api, out, commandInTenant }: Group): void {
  commandInTenant('promote', "Give a function's canary all the calls, or another share")
    .argument('<name>', 'The function')
    .option('--to <percent>', 'Its new share. Default: 100, at which it takes over', percentage(1, 100))
    .addOption(expectRevision)
    .addHelpText(
      'after',
      examples('tenantry fn promote hello --tenant acme', 'tenantry fn promote hello --tenant acme --to 50'),
    )
    .action(async (name, { tenant: namespace, to: percent, expectRevision: expectedRevision }) => {
      const { function: fn } = await api.change(PromoteCanaryDocument, {
        namespace,
        name,
        percent,
        expectedRevision,
      });
      const hasTakenOver = fn.servingRevision === fn.revision;
      const outcome = hasTakenOver
        ? 'has taken over'
        : fn.canary
          ? `has ${fn.canary.percent}% of the calls`
          : 'takes over once it has loaded';
      out.done(fn, `Revision ${fn.revision} of ${name} ${outcome}.`);
    });

  commandInTenant('abort', "End a function's canary")
    .argument('<name>', 'The function')
    .addOption(expectRevision)
    .addHelpText('after', examples('tenantry fn abort hello --tenant acme'))
    .action(async (name, { tenant: namespace, expectRevision: expectedRevision }) => {
      const { function: fn } = await api.change(AbortCanaryDocument, { namespace, name, expectedRevision });
      out.done(fn, `Revision ${fn.revision} of ${name} has all the calls again.`);
    });
}
