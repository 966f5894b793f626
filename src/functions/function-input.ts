import type { Marked } from '../cluster/manifest-marks.ts';
import { nameProblem } from '../cluster/names.ts';
import {
  type CodeInput,
  type CodeLimits,
  codeForms,
  collectCodeProblems,
  hasCode,
} from '../code/code-input.ts';
import { Problems, quote } from '../lib/refusal.ts';
import { type Caps, exceedsMemory } from '../workloads/caps.ts';
import type { Language } from '../workloads/languages.ts';
import type { ConfigurationChanges } from './configuration/function-configuration.ts';
import { collectImageProblems, type ImageChanges, imageFields } from './container-image.ts';
import { collectJobProblems, type JobSettingsChanges } from './job-settings.ts';
import { memoryProblem } from './memory.ts';
import { type CanaryInput, collectCanaryProblems } from './revisions/canary.ts';
import { collectRouteProblems, type RouteChanges } from './routes/route-input.ts';
import { collectScalingProblems, type ScalingChanges } from './scaling.ts';
import { parseTtl } from './ttl.ts';

/** What can be set on a function, when it is made or later. A field that is left out stays as it is. */
export interface FunctionChanges
  extends ScalingChanges,
    ImageChanges,
    CodeInput,
    ConfigurationChanges,
    Marked,
    Pick<RouteChanges, 'route' | 'methods' | 'public' | 'cors'> {
  readonly entrypoint?: string;
  readonly timeoutSeconds?: number;
  /** 0 for no longer than its timeout. */
  readonly streamSeconds?: number;
  /** Each instance's limit, as a quantity. Empty for the default. */
  readonly memory?: string;
  readonly jobSettings?: JobSettingsChanges;
  /** From now. Empty for no expiry. */
  readonly ttl?: string;
  /** Whether its code must load before it serves. Unless given: in an update, but not in a create. */
  readonly check?: boolean;
}

export interface FunctionUpdate extends FunctionChanges {
  readonly expectedRevision?: number;
  readonly canary?: CanaryInput;
  /** What is left out then returns to what a new function has. Only its code and its environment stay. */
  readonly replace?: boolean;
  /** Either moves it to another environment of the language that it has. */
  readonly language?: Language;
  readonly environment?: string;
}

export interface NewFunction extends FunctionChanges {
  readonly name: string;
  readonly language?: Language;
  readonly environment?: string;
}

/** Leaves room for the `-route` of its trigger's name. */
const maxNameLength = 57;
const codeFields = ['language', 'environment', ...codeForms, 'entrypoint', 'style', 'buildSecret'] as const;

export function isImage({ image, executor }: FunctionChanges): boolean {
  return executor === 'container' || (executor === undefined && image !== undefined);
}

export const changesImage = (changes: ImageChanges): boolean =>
  imageFields.some((field) => changes[field] !== undefined);

export function mayStartRollout(changes: FunctionChanges): boolean {
  return hasCode(changes) || changesImage(changes) || (changes.entrypoint ?? changes.memory) !== undefined;
}

export function checkNewFunction(
  namespace: string,
  input: NewFunction,
  limits: CodeLimits,
  { codeFollows = false } = {},
): void {
  const problems = new Problems();
  problems.add('name', nameProblem(input.name, maxNameLength));
  if (isImage(input)) {
    if (input.image === undefined) problems.add('image', 'The CONTAINER executor needs an image.');
  } else {
    if ((input.language === undefined) === (input.environment === undefined)) {
      problems.add('language', 'Give exactly one of language and environment.');
    }
    if (!hasCode(input) && !codeFollows) problems.add('code', 'Give code, archiveBase64 or upload.');
  }
  if (input.ttl === '') problems.add('ttl', ttlProblem(input.ttl));
  collectProblems(problems, namespace, input, isImage(input), limits);
  problems.throwIfAny();
}

export function checkChanges(
  namespace: string,
  changes: FunctionUpdate,
  ofImage: boolean,
  limits: CodeLimits,
): void {
  const problems = new Problems();
  if (changes.executor !== undefined && isImage(changes) !== ofImage) {
    problems.add(
      'executor',
      'A function cannot change between code and a container image. Create a new one.',
    );
  }
  if (changes.language !== undefined && changes.environment !== undefined)
    problems.add('language', 'Give only one of language and environment.');
  if (changes.canary) collectCanaryProblems(problems, changes.canary);
  if (changes.canary && !hasCode(changes) && !changesImage(changes))
    problems.add('canary', 'A canary needs new code, or a new image.');
  if (changes.canary && changes.check === false) problems.add('check', 'A canary is always checked.');
  collectProblems(problems, namespace, changes, ofImage, limits);
  problems.throwIfAny();
}

export function checkWithinCaps(changes: FunctionChanges, caps: Caps): void {
  const problems = new Problems();
  const refuse = (field: string, wish: string, most: string): void =>
    problems.add(
      field,
      `${wish} is more than the tenant's limit of ${most} for each function.`,
      'QUOTA_EXCEEDED',
    );
  const { memoryMiB, timeoutSeconds: longest = Infinity } = caps;
  const { memory, timeoutSeconds = 0, streamSeconds = 0 } = changes;
  if (exceedsMemory(memory, caps)) refuse('memory', `A memory limit of ${memory}`, `${memoryMiB} MiB`);
  if (timeoutSeconds > longest) refuse('timeoutSeconds', `A timeout of ${timeoutSeconds} s`, `${longest} s`);
  if (streamSeconds > longest)
    refuse('streamSeconds', `A stream timeout of ${streamSeconds} s`, `${longest} s`);
  problems.throwIfAny();
}

function collectProblems(
  problems: Problems,
  namespace: string,
  input: Partial<NewFunction>,
  ofImage: boolean,
  limits: CodeLimits,
): void {
  for (const field of ofImage ? codeFields : imageFields) {
    if (input[field] !== undefined)
      problems.add(field, `${field} is ${ofImage ? 'not' : 'only'} for a container image.`);
  }
  if (ofImage) collectImageProblems(problems, input);
  else collectCodeProblems(problems, input, limits);
  problems.add('entrypoint', entrypointProblem(input.entrypoint ?? ''));
  if (input.ttl) problems.add('ttl', ttlProblem(input.ttl));
  collectRouteProblems(problems, namespace, input);
  collectScalingProblems(problems, input);
  problems.requireWithin('timeoutSeconds', input.timeoutSeconds, 1, 86_400);
  problems.requireWithin('streamSeconds', input.streamSeconds, 0, 86_400);
  problems.add('memory', memoryProblem(input.memory));
  collectJobProblems(problems, input.jobSettings);
}

function entrypointProblem(entrypoint: string): string | undefined {
  const fits = entrypoint.length <= 255 && !/\p{Cc}/u.test(entrypoint);
  return fits ? undefined : 'The entrypoint must be one line of at most 255 characters.';
}

function ttlProblem(ttl: string): string | undefined {
  const rule = 'use a positive whole number and m, h or d, such as 30m, 12h or 7d, up to 100 years';
  return parseTtl(ttl) === undefined ? `${quote(ttl)} is not a valid ttl: ${rule}.` : undefined;
}
