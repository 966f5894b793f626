import { labelsProblem, nameProblem } from '../cluster/names.ts';
import type { StringMap } from '../cluster/objects.ts';
import { Problems, quote } from '../lib/refusal.ts';
import { type Login, namespaceOfLogin } from './logins.ts';
import { ownLabels } from './profile.ts';
import { collectQuotaProblems, type QuotaChanges } from './quota.ts';

export interface OnboardingInput {
  readonly name: string;
  readonly labels?: StringMap | undefined;
  /** Limits that differ from the defaults. Giving it, even empty, asks for a quota. */
  readonly quota?: QuotaChanges | undefined;
  /** The login whose namespace this is to be. */
  readonly owner?: Login | undefined;
}

export function checkOnboarding(input: OnboardingInput, ownNamespace: string): void {
  const problems = new Problems();
  problems.add('name', nameProblem(input.name));
  if (input.name.startsWith('kube-') || input.name === ownNamespace) {
    problems.add('name', `${quote(input.name)} is a system namespace, and cannot be a tenant.`);
  }
  if (input.owner && namespaceOfLogin(input.owner) !== input.name)
    problems.add('name', `That login's namespace must be named ${namespaceOfLogin(input.owner)}.`);
  problems.add('labels', labelsProblem(input.labels ?? {}));
  for (const key of ownLabels) {
    if (input.labels && key in input.labels) problems.add('labels', `The label ${key} is not yours to set.`);
  }
  collectQuotaProblems(problems, input.quota ?? {});
  problems.throwIfAny();
}
