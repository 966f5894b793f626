import { setMaxListeners } from 'node:events';
import { type DeploymentFragment, ViewerDocument } from '../api/generated/operations.ts';
import { Failure } from '../failure.ts';
import type { Output } from '../terminal/output.ts';
import type { Step } from './compare.ts';
import { Progress } from './progress.ts';
import { redact } from './redact.ts';
import { type Means, send } from './send.ts';
import { differenceLines, grouped } from './step-text.ts';

/** The server keeps ten uploads for a caller, and each tenant needs one at a time. */
const tenantsAtOnce = 8;

export type Outcome = { readonly fn?: DeploymentFragment | undefined; readonly failure?: Failure };

export const removes = ({ action }: Step): boolean => action === 'DELETE' || action === 'DETACH';

/** The values that a secret gets are not in its step, so any entry there removes a key. */
export const losesKeys = ({ kind, input }: Step): boolean =>
  kind === 'SECRET' && Boolean((input as { entries?: unknown[] }).entries?.length);

const onlyPrunes = (step: Step): boolean =>
  removes(step) || (losesKeys(step) && step.neededKeys.length === 0);

/** Sends the steps of one apply, and records what became of each. */
export class Run {
  /** With those that a second comparison has added. */
  readonly steps: Step[];
  /** A step that was never sent has none. */
  readonly outcomes = new Map<Step, Outcome>();
  readonly #means: Means;
  readonly #progress: Progress;
  readonly #compareAgain: (tenant: string) => Promise<Step[]>;
  readonly #stopped = new Set<string | null>();
  /** The deletes that nothing else waits for. */
  readonly #prune: Step[] = [];
  #isCutOff = false;

  constructor(means: Means, out: Output, steps: Step[], compareAgain: (tenant: string) => Promise<Step[]>) {
    this.steps = [...steps];
    this.#means = means;
    // Each request listens until its connection has closed, by when its tenant's next has begun.
    setMaxListeners(0, means.api.signal);
    this.#progress = new Progress(out, steps.length);
    this.#compareAgain = compareAgain;
  }

  async toEnd(): Promise<void> {
    const ofPlans = this.steps.filter(({ tenant }) => tenant === null);
    const ofTenants = this.steps.filter(({ tenant }) => tenant !== null);
    // Tenants were checked against the terms that their plans will have.
    await this.#byTenant(ofPlans.filter((step) => !removes(step)));
    if (this.#stopped.size > 0) return;
    // A domain may be moving to another tenant, even to one whose steps are not known yet.
    const added = new Set(ofTenants.filter((step) => step.mutation === 'addDomain').map(({ name }) => name));
    const isIncomplete = ofTenants.some((step) => step.compareAgain);
    const freesDomain = ({ mutation, name }: Step) =>
      mutation === 'removeDomain' && (isIncomplete || added.has(name));
    await this.#byTenant(ofTenants.filter(freesDomain));
    await this.#byTenant(this.#deferringPrune(ofTenants.filter((step) => !freesDomain(step))));
    // What goes from one tenant may have been meant to replace what has failed in another.
    if (this.#stopped.size === 0) await this.#byTenant(this.#prune);
    if (this.#stopped.size === 0) await this.#byTenant(ofPlans.filter(removes));
  }

  /** A delete that comes before another of its tenant's steps makes room for that step, so it stays in place. */
  #deferringPrune(steps: Step[]): Step[] {
    return [...grouped(steps, ({ tenant }) => tenant).values()].flatMap((own) => {
      this.#prune.push(...own.splice(own.findLastIndex((step) => !onlyPrunes(step)) + 1));
      return own;
    });
  }

  async #byTenant(steps: Step[]): Promise<void> {
    const waiting = grouped(steps, ({ tenant }) => tenant).values();
    const work = async (): Promise<void> => {
      for (const own of waiting) await this.#inOrder(own);
    };
    await Promise.all(Array.from({ length: tenantsAtOnce }, work));
  }

  async #inOrder(steps: Step[]): Promise<void> {
    // The loop also reaches the steps that are added on the way.
    for (const step of steps) {
      if (this.#isCutOff || this.#stopped.has(step.tenant)) return;
      this.#progress.begin(step);
      try {
        const fn = await send(this.#means, step);
        if (step.compareAgain) steps.push(...this.#deferringPrune(await this.#stepsAfter(step)));
        this.outcomes.set(step, { fn: fn && { ...fn, statusMessage: this.#shown(step, fn.statusMessage) } });
      } catch (error) {
        if (!(error instanceof Failure) || this.#means.api.signal.aborted) throw error;
        await this.#fail(step, error);
      }
      this.#progress.end(step, !this.#stopped.has(step.tenant));
    }
  }

  async #stepsAfter({ name }: Step): Promise<Step[]> {
    const more = await this.#compareAgain(name);
    this.steps.push(...more);
    this.#progress.add(more.length);
    this.#progress.say(...differenceLines(more));
    return more;
  }

  async #fail(step: Step, { kind, message }: Failure): Promise<void> {
    this.#stopped.add(step.tenant);
    this.outcomes.set(step, { failure: new Failure(kind, this.#shown(step, message)) });
    // With the server or the token gone, every other tenant would only fail in turn.
    if (kind === 'unavailable' || kind === 'denied')
      await this.#means.api.query(ViewerDocument, {}).catch(() => {
        this.#isCutOff = true;
      });
  }

  #shown(step: Step, message: string | null): string {
    const { manifest, sources } = this.#means;
    const tenant = step.tenant ?? '';
    const values = Object.entries(manifest.wanted.tenants?.[tenant]?.secrets ?? {}).flatMap(([name, keys]) =>
      Object.keys(keys).map((key) => manifest.secretValue(tenant, name, key) ?? ''),
    );
    return message ? sources.inOwnNames(step, redact(message, values)) : '';
  }
}
