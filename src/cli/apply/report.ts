import type { Finding } from '../../manifests/steps.ts';
import { Failure } from '../failure.ts';
import type { ReadManifest } from '../manifest/index.ts';
import { firstOf, refusalText } from '../manifest/mistakes.ts';
import { count, duration } from '../terminal/format.ts';
import { columns } from '../terminal/layout.ts';
import type { Output } from '../terminal/output.ts';
import { bold, dim, type Text, yellow } from '../terminal/text.ts';
import type { Difference, Step } from './compare.ts';
import { type Outcome, type Run, removes } from './run.ts';
import { differenceLines, pathOf, tally, whenFailed } from './step-text.ts';

/** What an apply prints, apart from its progress, and how it ends. */
export class Report {
  readonly #out: Output;
  readonly #manifest: ReadManifest;
  readonly #dryRun: boolean;
  readonly #remarks: Difference['remarks'] = [];
  /** The problems for which a tenant's contents are left out. */
  #obstacles: Difference['problems'] = [];
  #startedAt = 0;

  constructor(out: Output, manifest: ReadManifest, dryRun = false) {
    this.#out = out;
    this.#manifest = manifest;
    this.#dryRun = dryRun;
  }

  /** Refuses the manifest, unless its only problems are in the state of some of these tenants and not of all. */
  weigh(ofServer: Difference['problems'], ofCode: readonly Finding[], tenants: readonly string[]): void {
    const problems: Array<Finding & { readonly code?: string }> = [...ofServer, ...ofCode];
    if (problems.length === 0) return;
    const leftOut = new Set(ofServer.map(({ leavesOut }) => leavesOut));
    const sparesNone = tenants.length > 0 && tenants.every((tenant) => leftOut.has(tenant));
    if (ofCode.length === 0 && !leftOut.has(null) && !sparesNone) {
      this.#obstacles = ofServer;
      return;
    }
    const kind = problems.every(({ code }) => code === 'FORBIDDEN') ? 'denied' : 'failed';
    throw new Failure(kind, refusalText(this.#described(problems)));
  }

  note(remarks: Difference['remarks']): void {
    this.#remarks.push(...remarks);
  }

  difference(steps: readonly Step[]): void {
    if (this.#out.json || steps.length === 0) return;
    this.#out.stdout.lines([...differenceLines(steps), bold(`${tally(steps, 'verb')}.`)]);
  }

  /** The time in the summary starts here, after any question. */
  start(): void {
    this.#startedAt = performance.now();
  }

  endDryRun(steps: readonly Step[]): void {
    this.#result(steps, new Map(), []);
    if (this.#obstacles.length > 0) throw new Failure('failed', this.#leftOutLines('would be').join('\n'));
    if (steps.length > 0 || this.#isLeftDifferent)
      throw new Failure('drift', 'The server differs from the manifest. This dry run has changed nothing.');
  }

  end({ steps, outcomes }: Run): void {
    const failed = steps.flatMap((step) => {
      const { failure } = outcomes.get(step) ?? {};
      return failure ? { step, failure } : [];
    });
    const done = steps.filter((step) => outcomes.has(step) && !outcomes.get(step)?.failure);
    const finalOf = finalFunctions(steps, outcomes);
    const urls = done.flatMap((step) => {
      const fn = finalOf(step);
      if (fn?.statusMessage) this.note([{ path: pathOf(step), message: fn.statusMessage, drift: false }]);
      if (!fn?.url || step.action === 'UPDATE') return [];
      const how = fn.public ? '' : dim(`private: tenantry fn invoke ${fn.name} -t ${step.tenant}`);
      return [[`${step.tenant}/${step.name}`, fn.tenantUrl ?? fn.url, how]];
    });
    const summary = `${tally(done, 'done')}, in ${duration(performance.now() - this.#startedAt)}.`;
    this.#result(steps, outcomes, done.length > 0 ? ['', ...columns(urls), bold(summary)] : []);
    const leftOut = this.#obstacles.length > 0 ? this.#leftOutLines('were') : [];
    if (failed.length === 0) {
      if (leftOut.length > 0) throw new Failure('failed', leftOut.join('\n'));
      if (this.#isLeftDifferent) throw new Failure('drift', 'The server still differs from the manifest.');
      return;
    }

    const unsent = steps.filter((step) => !outcomes.has(step));
    const rest =
      unsent.length > 0 ? `, and ${unsent.length} ${unsent.length === 1 ? 'was' : 'were'} not sent` : '';
    const findings = failed.map(({ step, failure }) => ({
      path: pathOf(step),
      message: `${whenFailed(step)}. ${failure.message}`,
    }));
    const [kind, ...otherKinds] = new Set(failed.map(({ failure }) => failure.kind));
    throw new Failure(
      otherKinds.length === 0 && (kind === 'unavailable' || kind === 'denied') ? kind : 'failed',
      [
        `${count(failed.length, 'step')} failed${rest}. The next apply goes on from here.`,
        ...firstOf(this.#described(findings)),
        ...(unsent.some(removes) ? ['The prune is finished only by an apply in which nothing fails.'] : []),
        ...leftOut,
      ].join('\n'),
    );
  }

  #leftOutLines(verb: string): string[] {
    const { size } = new Set(this.#obstacles.map(({ leavesOut }) => leavesOut));
    const named = this.#obstacles.map(({ path, message, leavesOut }) => ({
      path,
      message: `Tenant ${leavesOut}: ${message}`,
    }));
    return [
      `The contents of ${count(size, 'tenant')} ${verb} left out, since ${size === 1 ? 'its' : 'their'} state is in the way.`,
      ...firstOf(this.#described(named)),
    ];
  }

  get #isLeftDifferent(): boolean {
    return this.#obstacles.length > 0 || this.#remarks.some(({ drift }) => drift);
  }

  #result(steps: readonly Step[], outcomes: ReadonlyMap<Step, Outcome>, lines: Text[]): void {
    for (const line of firstOf(this.#described(this.#remarks))) this.#out.remark(yellow('Note: '), line);
    const nothing = this.#isLeftDifferent
      ? 'Nothing can be changed now, although the server differs from the manifest.'
      : `Nothing to change.${this.#remarks.length > 0 ? '' : ' The server matches the manifest.'}`;
    const finalOf = finalFunctions(steps, outcomes);
    const json = {
      dryRun: this.#dryRun,
      drift: steps.length > 0 || this.#isLeftDifferent,
      steps: steps.map((step) => this.#asJson(step, outcomes.get(step), finalOf(step)?.url)),
      remarks: this.#remarks,
      leftOut: this.#obstacles.map(({ leavesOut, path, message }) => ({ tenant: leavesOut, path, message })),
    };
    this.#out.result(json, steps.length > 0 ? lines : [nothing]);
  }

  /** Without the input, which is the server's business and may be long. */
  #asJson(
    { kind, action, tenant, name, changes }: Step,
    outcome: Outcome | undefined,
    url: string | null = null,
  ): object {
    const sent = outcome?.failure ? 'FAILED' : 'DONE';
    const error = outcome?.failure?.message ?? null;
    return { kind, action, tenant, name, changes, outcome: outcome ? sent : 'NOT_SENT', error, url };
  }

  #described(findings: readonly Finding[]): string[] {
    return this.#manifest.describeAll(findings).map((line) => line.replaceAll('\n', '\n  '));
  }
}

/** A function that waits for its path gets it from a later step, and has no address to tell until that is done. */
function finalFunctions(steps: readonly Step[], outcomes: ReadonlyMap<Step, Outcome>) {
  const keyOf = ({ kind, tenant, name }: Step): string => `${kind} ${tenant}/${name}`;
  const latest = new Map(steps.map((step) => [keyOf(step), outcomes.get(step)?.fn]));
  return (step: Step) => latest.get(keyOf(step));
}
