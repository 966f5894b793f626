import { namespaceMarks } from '../cluster/annotations.ts';
import type { Namespace } from '../cluster/objects.ts';
import { type Problems, quote } from '../lib/refusal.ts';

export const limitNames = [
  'requestsPerSecond',
  'concurrentCalls',
  'instances',
  'memoryMiB',
  'timeoutSeconds',
  'logRetentionDays',
  'callsPerMonth',
] as const;
export type LimitName = (typeof limitNames)[number];

/**
 * What a tenant may use, beside the things that its quota counts. `memoryMiB` and `timeoutSeconds` are the most
 * for each function, and the others are for the whole tenant. Where one is missing, the server's setting applies.
 */
export type TenantLimits = Readonly<Partial<Record<LimitName, number>>>;

/** Limits to set; `null` returns one to the plan's, or to the server's. */
export type LimitChanges = Readonly<Partial<Record<LimitName, number | null>>>;

export const noLimits: TenantLimits = Object.freeze({});

/** The least and the most of each. The most fits GraphQL's `Int`, and for the timeout a timer. No host starts in less memory. */
const ranges: Record<LimitName, readonly [least: number, most: number]> = {
  requestsPerSecond: [1, 1_000_000],
  concurrentCalls: [1, 1_000_000],
  instances: [1, 1_000_000],
  memoryMiB: [16, 1_048_576],
  timeoutSeconds: [1, 86_400],
  logRetentionDays: [1, 3650],
  callsPerMonth: [0, 2_000_000_000],
};

function problemWith(name: string, value: unknown): string | undefined {
  if (!Object.hasOwn(ranges, name))
    return `${quote(name)} is not a limit. Use one of: ${limitNames.join(', ')}.`;
  const [least, most] = ranges[name as LimitName];
  if (typeof value === 'number' && Number.isInteger(value) && value >= least && value <= most)
    return undefined;
  const given = typeof value === 'number' ? value : quote(String(JSON.stringify(value)));
  return `${name} must be a whole number between ${least} and ${most}, not ${given}.`;
}

export function areValidLimits(limits: TenantLimits): boolean {
  return Object.entries(limits).every(([name, value]) => !problemWith(name, value));
}

export function collectLimitProblems(problems: Problems, changes: LimitChanges): void {
  for (const [name, value] of Object.entries(changes))
    if (value !== null && value !== undefined) problems.add('limits', problemWith(name, value));
}

export function limitsAfter(limits: TenantLimits, changes: LimitChanges): TenantLimits {
  const after = limitNames.map((name) => [name, changes[name] === undefined ? limits[name] : changes[name]]);
  return Object.fromEntries(after.filter(([, value]) => typeof value === 'number'));
}

/** What the annotation should hold after the changes. */
export function limitOverridesAfter(namespace: Namespace | undefined, changes: LimitChanges): TenantLimits {
  return limitsAfter(namespace ? limitOverridesOf(namespace).overrides : noLimits, changes);
}

/** The limits that a namespace's annotation sets. Anyone with kubectl can write it, so it is checked. */
export function limitOverridesOf(namespace: Namespace): { overrides: TenantLimits; warnings: string[] } {
  if (!namespaceMarks.has(namespace, 'limits')) return { overrides: noLimits, warnings: [] };
  const [parsed, { key }] = [namespaceMarks.read(namespace, 'limits'), namespaceMarks.fields.limits];
  if (!parsed) return { overrides: noLimits, warnings: [`${key} is not a JSON object, so it is ignored.`] };
  const overrides: Record<string, number> = {};
  const warnings: string[] = [];
  for (const [name, value] of Object.entries(parsed)) {
    const problem = problemWith(name, value);
    if (problem) warnings.push(`${key}: ${problem}`);
    else overrides[name] = Number(value);
  }
  return { overrides: Object.keys(overrides).length > 0 ? overrides : noLimits, warnings };
}
