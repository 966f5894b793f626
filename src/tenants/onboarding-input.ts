import { nameProblem } from '../cluster/names.ts';
import { Problems, quote } from '../lib/refusal.ts';
import { type Login, namespaceOfLogin } from './logins.ts';
import { collectSettingProblems, type SettingChanges } from './setting-changes.ts';

export type Expectation = 'NEW' | 'EXISTING' | 'LIVE' | 'RETIRED' | 'NAMESPACE';

export interface OnboardingInput extends Omit<SettingChanges, 'removeLabels'> {
  readonly name: string;
  /** The login whose namespace this is to be. */
  readonly owner?: Login | undefined;
  readonly expect?: Expectation | undefined;
  readonly expectedTenancy?: string | undefined;
}

export function checkOnboarding(input: OnboardingInput, ownNamespace: string): void {
  const problems = new Problems();
  problems.add('name', nameProblem(input.name));
  if (input.name.startsWith('kube-') || input.name === ownNamespace) {
    problems.add('name', `${quote(input.name)} is a system namespace, and cannot be a tenant.`);
  }
  if (input.owner && namespaceOfLogin(input.owner) !== input.name)
    problems.add('name', `That login's namespace must be named ${namespaceOfLogin(input.owner)}.`);
  collectSettingProblems(problems, input);
  problems.throwIfAny();
}
