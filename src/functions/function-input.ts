import { nameProblem } from '../cluster/names.ts';
import { Problems, quote } from '../lib/refusal.ts';
import type { Language } from '../workloads/languages.ts';
import { collectImageProblems, type ImageChanges, imageFields } from './container-image.ts';
import { collectRouteProblems, type RouteChanges } from './route-input.ts';
import { collectScalingProblems, type ScalingChanges } from './scaling.ts';
import { parseTtl } from './ttl.ts';

/** What can be set on a function, when it is made or later. A field that is left out stays as it is. */
export interface FunctionChanges
  extends ScalingChanges,
    ImageChanges,
    Pick<RouteChanges, 'route' | 'methods' | 'public'> {
  readonly code?: string;
  readonly archiveBase64?: string;
  readonly entrypoint?: string;
  readonly timeoutSeconds?: number;
}

export interface NewFunction extends FunctionChanges {
  readonly name: string;
  readonly language?: Language;
  readonly environment?: string;
  readonly ttl?: string;
}

export interface FunctionLimits {
  readonly maxCodeBytes: number;
}

/** Leaves room for the `-route` of its trigger's name. */
const maxNameLength = 57;
const codeFields = ['language', 'environment', 'code', 'archiveBase64', 'entrypoint'] as const;

export function isImage({ image, executor }: FunctionChanges): boolean {
  return executor === 'container' || (executor === undefined && image !== undefined);
}

export function checkNewFunction(namespace: string, input: NewFunction, limits: FunctionLimits): void {
  const problems = new Problems();
  problems.add('name', nameProblem(input.name, maxNameLength));
  if (isImage(input)) {
    if (input.image === undefined) problems.add('image', 'The CONTAINER executor needs an image.');
  } else {
    if ((input.language === undefined) === (input.environment === undefined)) {
      problems.add('language', 'Give exactly one of language and environment.');
    }
    if (input.code === undefined && input.archiveBase64 === undefined)
      problems.add('code', 'Give code or archiveBase64.');
  }
  if (input.ttl !== undefined && parseTtl(input.ttl) === undefined) {
    const rule = 'use a positive whole number and m, h or d, such as 30m, 12h or 7d, up to 100 years';
    problems.add('ttl', `${quote(input.ttl)} is not a valid ttl: ${rule}.`);
  }
  collectProblems(problems, namespace, input, isImage(input), limits);
  problems.throwIfAny();
}

export function checkChanges(
  namespace: string,
  changes: FunctionChanges,
  ofImage: boolean,
  limits: FunctionLimits,
): void {
  const problems = new Problems();
  if (changes.executor !== undefined && isImage(changes) !== ofImage) {
    problems.add(
      'executor',
      'A function cannot change between code and a container image. Create a new one.',
    );
  }
  collectProblems(problems, namespace, changes, ofImage, limits);
  problems.throwIfAny();
}

function collectProblems(
  problems: Problems,
  namespace: string,
  input: Partial<NewFunction>,
  ofImage: boolean,
  limits: FunctionLimits,
): void {
  for (const field of ofImage ? codeFields : imageFields) {
    if (input[field] !== undefined)
      problems.add(field, `${field} is ${ofImage ? 'not' : 'only'} for a container image.`);
  }
  if (ofImage) collectImageProblems(problems, input);
  else collectCodeProblems(problems, input, limits);
  collectRouteProblems(problems, namespace, input);
  collectScalingProblems(problems, input);
  problems.requireWithin('timeoutSeconds', input.timeoutSeconds, 1, 86_400);
}

function collectCodeProblems(
  problems: Problems,
  { code, archiveBase64, entrypoint }: FunctionChanges,
  limits: FunctionLimits,
): void {
  if (code !== undefined && archiveBase64 !== undefined) {
    problems.add('code', 'Give only one of code and archiveBase64.');
  } else if (archiveBase64 !== undefined) {
    problems.add('archiveBase64', 'Zip archives are not supported yet. Give the code inline.', 'UNSUPPORTED');
  } else if (code?.trim() === '') {
    problems.add('code', 'The code is blank.');
  } else if (code !== undefined && Buffer.byteLength(code) > limits.maxCodeBytes) {
    const message = `The code has ${Buffer.byteLength(code)} bytes; the most is ${limits.maxCodeBytes}.`;
    problems.add('code', message, 'TOO_LARGE');
  }
  if (entrypoint !== undefined && (entrypoint.length > 255 || /\p{Cc}/u.test(entrypoint))) {
    problems.add('entrypoint', 'The entrypoint must be one line of at most 255 characters.');
  }
}
