// When a canary steps up and when it is rolled back, be it a revision or one of Fission's CanaryConfigs.
import type { Canary } from '../../cluster/annotations.ts';
import type { CallCounts } from '../../history/ledgers/figures.ts';
import type { Clock } from '../../lib/clock.ts';
import type { Problems } from '../../lib/refusal.ts';

export type CanaryRules = Omit<Canary, 'percent' | 'since'>;
export type CanaryInput = Pick<Canary, 'percent'> & Partial<CanaryRules>;

export const usualRules: CanaryRules = { stepPercent: 0, stepSeconds: 60, maxErrorPercent: 10, minCalls: 20 };

export function collectCanaryProblems(problems: Problems, canary: CanaryInput): void {
  problems.requireWithin('percent', canary.percent, 1, 99);
  problems.requireWithin('stepPercent', canary.stepPercent, 0, 100);
  problems.requireWithin('stepSeconds', canary.stepSeconds, 1, 7 * 86_400);
  problems.requireWithin('maxErrorPercent', canary.maxErrorPercent, 0, 100);
  problems.requireWithin('minCalls', canary.minCalls, 1, 1_000_000);
}

export type Judgement =
  | { readonly kind: 'hold' }
  /** At 100 it has won. */
  | { readonly kind: 'step up'; readonly percent: number }
  | { readonly kind: 'roll back'; readonly reason: string };

/** The calls that a canary is being judged by, and since when they were counted. */
export interface CanaryStep extends CallCounts {
  readonly from: number;
}

/** Judges a canary at one share of the calls, by the calls that all replicas have made to it since it was first asked. */
export class CanaryJudge {
  readonly #clock: Clock;
  readonly #startCounting: () => Promise<() => Promise<CallCounts>>;
  #window: { readonly from: number; count(): Promise<CallCounts> } | undefined;
  #step: CanaryStep | undefined;

  constructor(clock: Clock, startCounting: () => Promise<() => Promise<CallCounts>>) {
    this.#clock = clock;
    this.#startCounting = startCounting;
  }

  /** As it was last judged. */
  get step(): CanaryStep | undefined {
    return this.#step;
  }

  /** `since` is when it got its share. While the history is away this rejects, so nothing steps up unseen. */
  async judge(rules: CanaryRules, percent: number, since: number): Promise<Judgement> {
    const { stepPercent, stepSeconds, maxErrorPercent, minCalls } = rules;
    this.#window ??= { from: this.#clock.now(), count: await this.#startCounting() };
    const { calls, errors } = await this.#window.count();
    this.#step = { from: this.#window.from, calls, errors };
    if (calls < minCalls) return { kind: 'hold' };
    if (100 * errors > maxErrorPercent * calls)
      return {
        kind: 'roll back',
        reason: `${errors} of its last ${calls} calls failed, and ${maxErrorPercent}% may.`,
      };

    const hasLasted = (from: number): boolean => this.#clock.now() >= from + stepSeconds * 1000;
    if (stepPercent > 0 && hasLasted(since))
      return { kind: 'step up', percent: Math.min(100, percent + stepPercent) };
    // Days of good calls must not hide a bad minute.
    if (stepPercent === 0 && hasLasted(this.#window.from)) this.#window = undefined;
    return { kind: 'hold' };
  }
}
