import { inspect } from 'node:util';
import { StartError } from '../lib/errors.ts';
import { Refusal } from '../lib/refusal.ts';
import type { Shell } from './shell.ts';
import { Screen } from './terminal/screen.ts';
import { red } from './terminal/text.ts';

const exitCodes = {
  failed: 1,
  usage: 2,
  notFound: 3,
  denied: 4,
  unavailable: 5,
  unfinished: 6,
  drift: 7,
} as const;
export type FailureKind = keyof typeof exitCodes;

/** Something that the user can act on. It is shown without a stack, and its kind decides the exit code. */
export class Failure extends Error {
  readonly kind: FailureKind;

  constructor(kind: FailureKind, message: string) {
    super(message);
    this.kind = kind;
  }
}

/** Tells the user, and returns the exit code. */
export function reportFailure(error: unknown, { stderr, env }: Shell): number {
  if (error instanceof Failure || error instanceof StartError || error instanceof Refusal)
    new Screen(stderr, env).line(red('tenantry:'), ' ', error.message);
  else stderr.write(`${inspect(error)}\n`);
  return exitCodes[error instanceof Failure ? error.kind : 'failed'];
}
