// The parts that an operator adds: HTTP endpoints from the settings, and an embedding program's subscribers.
//
// They may be declared in any order. What a tenant can read of an endpoint's failure never has its address.
import { StartError } from '../../lib/errors.ts';
import type { Basics } from '../../lib/index.ts';
import { quote } from '../../lib/refusal.ts';
import type { Subscriber } from '../subscriber.ts';
import { HttpStep, type Step } from './http-step.ts';

export interface StepsDeps {
  readonly builtIn: ReadonlyArray<{ readonly name: string }>;
  readonly subscribers: readonly Subscriber[];
  readonly steps: readonly Step[];
  readonly partTimeoutSeconds: number;
}

/** The subscribers and the steps, each after those that it waits for. */
export function withSteps(basics: Basics, deps: StepsDeps): Subscriber[] {
  const { builtIn, subscribers, steps, partTimeoutSeconds } = deps;
  const added = [
    ...subscribers,
    ...steps.map((step) => new HttpStep(basics, step, partTimeoutSeconds * 1000)),
  ];
  const names = [...builtIn, ...added].map(({ name }) => name);
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated) throw new StartError(`Two parts are named ${repeated}. Give each step a name of its own.`);

  const ordered = new Set<Subscriber>();
  function place(part: Subscriber, waiting: readonly string[]): void {
    const { name, after = [] } = part;
    if (ordered.has(part)) return;
    if (waiting.includes(name)) {
      const cycle = [...waiting.slice(waiting.indexOf(name)), name].join(' after ');
      throw new StartError(`The steps wait for each other, so none could start: ${cycle}.`);
    }
    const unknown = after.find((other) => !names.includes(other));
    if (unknown !== undefined) {
      throw new StartError(
        `The step ${name} comes after ${quote(unknown)}, which is no part. The parts are: ${names.join(', ')}.`,
      );
    }
    for (const other of added) if (after.includes(other.name)) place(other, [...waiting, name]);
    ordered.add(part);
  }
  for (const part of added) place(part, []);
  return [...ordered];
}
