// What of an export will be made here. Nothing is written until this has been settled.

import type { Domain } from '../../cluster/annotations.ts';
import { type Kind, kinds } from '../../cluster/kinds.ts';
import type { StringMap } from '../../cluster/objects.ts';
import { parseQuantity } from '../../cluster/quantity.ts';
import { amountInWords, nameOfResource } from '../../cluster/quota-words.ts';
import type { CodeLimits } from '../../code/code-input.ts';
import { Problems, quote, refusal } from '../../lib/refusal.ts';
import type { Bundle } from '../../storage/zip/bundle.ts';
import { namespaceOfLogin } from '../../tenants/logins.ts';
import type { Languages } from '../../workloads/index.ts';
import { languageOf } from '../../workloads/languages.ts';
import {
  type ExportedEnvironment,
  type ExportedFunction,
  type ExportedTenant,
  isKubernetesLabel,
} from './format.ts';
import { withoutLooseTriggers } from './loose-triggers.ts';
import type { LeaveOut } from './omissions.ts';

export interface Destination {
  readonly name: string;
  readonly now: number;
  readonly languages: Languages;
  /** Why the function cannot have its memory limit here, if it cannot. */
  memoryProblemOf(fn: ExportedFunction): string | undefined;
  /** Why the tenant cannot have this domain here, if it cannot. */
  domainProblemOf(host: string): string | undefined;
}

export async function planImport(
  file: ExportedTenant,
  to: Destination,
  leaveOut: LeaveOut,
): Promise<ExportedTenant> {
  const { name, languages } = to;
  const keepsOwner = !file.owner || namespaceOfLogin(file.owner) === name;
  if (!keepsOwner) leaveOut("The owner, since a login's tenant cannot have another name.");
  const labels = Object.entries(file.labels).filter(([key]) => {
    if (isKubernetesLabel(key)) leaveOut(`The label ${quote(key)}, which is Kubernetes' own.`);
    return !isKubernetesLabel(key);
  });

  const unsupported = new Map<string, string | undefined>();
  for (const runtime of new Set(['container' as const, ...file.environments.map(runtimeOf)]))
    unsupported.set(runtime, await languages.unsupported(runtime));
  const environments = file.environments.filter((environment) => {
    const reason = unsupported.get(runtimeOf(environment));
    if (reason) leaveOut(`The environment ${quote(environment.name)}. ${reason}`);
    return !reason;
  });
  const canRun = (fn: ExportedFunction): boolean => {
    const environment = file.environments.find((each) => each.name === fn.environment);
    const runtime = fn.executor === 'container' ? 'container' : environment && runtimeOf(environment);
    const reason = runtime && unsupported.get(runtime);
    if (reason) leaveOut(`The function ${quote(fn.name)}. ${reason}`);
    return !reason;
  };
  const withinMemory = (fn: ExportedFunction): ExportedFunction => {
    const reason = to.memoryProblemOf(fn);
    if (reason) leaveOut(`Of the function ${quote(fn.name)}, its memory limit. ${reason}`);
    return reason ? { ...fn, memory: undefined } : fn;
  };
  const isAvailable = ({ host }: Domain): boolean => {
    const reason = to.domainProblemOf(host);
    if (reason) leaveOut(`A domain. ${reason}`);
    return !reason;
  };
  const { functions, ...rest } = withoutExpired(file, to.now);
  const planned = {
    ...rest,
    name,
    owner: keepsOwner ? file.owner : undefined,
    labels: Object.fromEntries(labels),
    environments,
    functions: functions.filter(canRun).map(withinMemory),
    domains: file.domains?.filter(isAvailable),
  };
  return withoutLooseTriggers(planned, leaveOut);
}

function runtimeOf({ language, image = '' }: ExportedEnvironment): Parameters<Languages['unsupported']>[0] {
  return language ?? languageOf({ spec: { version: 3, runtime: { image } } }) ?? 'container';
}

/** They would have been deleted by now, with their routes and schedules, so that is no omission. */
function withoutExpired(file: ExportedTenant, now: number): ExportedTenant {
  const expired = new Set(
    file.functions
      .filter(({ expiresAt }) => expiresAt && Date.parse(expiresAt) <= now)
      .map(({ name }) => name),
  );
  return {
    ...file,
    functions: file.functions.filter(({ name }) => !expired.has(name)),
    routes: file.routes.filter(
      ({ functions }) => functions.length === 0 || functions.some(({ name }) => !expired.has(name)),
    ),
    schedules: file.schedules.filter(({ functionName }) => !expired.has(functionName)),
  };
}

/** Checked as a whole, since deploying at a full quota would give up past revisions to make room. */
export function requireFit(plan: ExportedTenant, limits: Readonly<StringMap>): void {
  const needs: Array<[Kind, readonly unknown[]]> = [
    [kinds.function, plan.functions],
    [kinds.package, plan.functions.flatMap(({ revisions }) => revisions)],
    [kinds.environment, plan.environments],
    [kinds.httpTrigger, plan.routes],
    [kinds.timeTrigger, plan.schedules],
    [kinds.secret, plan.secrets],
    [kinds.configMap, plan.configMaps],
  ];
  const problems = new Problems();
  for (const [{ resource }, { length }] of needs) {
    const limit = limits[`count/${resource}`];
    if (limit === undefined || length <= (parseQuantity(limit) ?? Number.POSITIVE_INFINITY)) continue;
    const remedy = `Onboard ${quote(plan.name)} here with a higher quota of ${nameOfResource(`count/${resource}`)}, and import again.`;
    problems.add(
      'quota',
      `The export has ${amountInWords(`count/${resource}`, String(length))}, and the limit is ${limit}. ${remedy}`,
      'QUOTA_EXCEEDED',
    );
  }
  problems.throwIfAny();
}

export async function requireSoundCode(
  plan: ExportedTenant,
  files: Bundle<unknown>,
  limits: CodeLimits,
): Promise<void> {
  for (const { file: name, sourceType } of plan.functions.flatMap(({ revisions }) => revisions)) {
    const file = files.file(name);
    const [most, setting] =
      sourceType === 'code'
        ? [limits.maxCodeBytes, 'TENANTRY_MAX_CODE_BYTES']
        : [limits.maxArchiveBytes, 'TENANTRY_MAX_ARCHIVE_BYTES'];
    if (file.size > most)
      throw refusal('TOO_LARGE', `${quote(name)} has ${file.size} bytes; the most is ${most} (${setting}).`);
    await file.prove();
  }
}
