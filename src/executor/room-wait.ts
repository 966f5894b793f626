import type { Clock } from '../lib/clock.ts';
import { type Deployable, WorkloadError } from '../workloads/index.ts';
import type { InstanceBudget } from './instance-budget.ts';

const patienceMs = 25_000;
/** How long a pod takes to end and be replaced. If there is still no room by then, another has taken it. */
const evictionIntervalMs = 10_000;

/** Decides whether one function's calls, or its check, wait for room that is being made, where they would otherwise be refused. */
export class RoomWait {
  readonly #clock: Clock;
  readonly #budget: InstanceBudget;
  #until = 0;
  #nextEvictionAt = 0;

  constructor(clock: Clock, budget: InstanceBudget) {
    this.#clock = clock;
    this.#budget = budget;
  }

  get isOn(): boolean {
    return this.#clock.now() < this.#until;
  }

  /** Room is on its way, as when a check gives back what it has taken. */
  begin(): void {
    this.#until = this.#clock.now() + patienceMs;
  }

  /** A cluster tells of its own limits only by refusing a pod, so room within those is made here. */
  outlasts(failure: Error, deployable: Deployable | undefined): boolean {
    if (!(failure instanceof WorkloadError) || failure.passing !== 'no room') return false;
    const now = this.#clock.now();
    if (
      failure.stage === 'start' &&
      now >= this.#nextEvictionAt &&
      deployable &&
      this.#budget.freePod(deployable)
    ) {
      this.#nextEvictionAt = now + evictionIntervalMs;
      this.begin();
    }
    return this.isOn;
  }
}
