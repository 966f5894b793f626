// Calls that functions make of one another can fill a function before they reach the limit on depth. Each then holds
// its place while it waits for the next, and none would end before its timeout. This finds such a call, and refuses
// it, so that the others can end.
import { CallError } from '../executor/call-error.ts';
import type { Executor } from '../executor/index.ts';
import type { Cancel, Clock } from '../lib/clock.ts';
import type { Tenant } from '../tenants/record.ts';

/** The function that has made a call. */
export interface Sender {
  readonly functionName: string;
  /** That of its own call on whose behalf it has, if that is known for sure. */
  readonly mark: string | undefined;
}

/** A call that waits or runs. */
export interface OpenCall {
  readonly tenant: Tenant;
  readonly functionName: string;
  readonly sender: Sender | undefined;
  /** Both are set once it has an instance. */
  readonly mark: string | undefined;
  readonly timeoutSeconds: number | undefined;
  refused(error: CallError): void;
}

export interface StandstillDeps {
  readonly clock: Clock;
  readonly executor: Pick<Executor, 'roomOf'>;
  running(): readonly OpenCall[];
}

export class Standstills {
  readonly #deps: StandstillDeps;
  /** Only those that have a sender. */
  readonly #waiting = new Set<OpenCall>();

  constructor(deps: StandstillDeps) {
    this.#deps = deps;
  }

  /** For a call that has begun to wait. It may be refused before this returns. Cancel it when the wait ends. */
  watch(call: OpenCall): Cancel | undefined {
    const { clock, executor } = this.#deps;
    const holders = this.#runningBeside(call).filter((each) => each.functionName === call.functionName);
    if (holders.length === 0) return undefined;
    const room = () => executor.roomOf(call.tenant, call.functionName);
    const error = room() === 'at its limit' ? this.#deadlockOf(call, holders) : undefined;
    if (error) return void call.refused(error);

    // The rest cannot be told from slow work. But a call that waits for this one has by now lost half of its time.
    const cancel = clock.after((holders[0]?.timeoutSeconds ?? 0) * 500, () => {
      const running = new Set(this.#runningBeside(call));
      const hasStalled = holders.every((each) => running.has(each)) && room() !== 'coming';
      if (hasStalled && this.#closesCircle(call)) call.refused(new CallError('loop-fills-function'));
    });
    this.#waiting.add(call);
    return () => {
      cancel();
      this.#waiting.delete(call);
    };
  }

  /** A loop whose depth cannot be followed may end at the tenant's limit, and is then called what it is. */
  explain(call: OpenCall, error: CallError): CallError {
    const isUnfollowed = call.sender !== undefined && call.sender.mark === undefined;
    const isFull = error.failure === 'too-many-calls' || error.failure === 'limit-concurrency';
    return isFull && isUnfollowed && this.#closesCircle(call) ? new CallError('loop-fills-tenant') : error;
  }

  #runningBeside({ tenant }: OpenCall): OpenCall[] {
    return this.#deps.running().filter((each) => each.tenant.uid === tenant.uid);
  }

  /** Set if every call on the function has led to one that waits for that same function. */
  #deadlockOf(call: OpenCall, holders: readonly OpenCall[]): CallError | undefined {
    const byMark = new Map(this.#runningBeside(call).map((each) => [each.mark, each]));
    const blocked = new Set<OpenCall>();
    const blockAncestorsOf = ({ sender }: OpenCall): void => {
      const parent = sender?.mark === undefined ? undefined : byMark.get(sender.mark);
      if (!parent || blocked.has(parent)) return;
      blocked.add(parent);
      blockAncestorsOf(parent);
    };
    blockAncestorsOf(call);
    if (holders.every((each) => blocked.has(each))) return new CallError('loop-fills-function');
    for (const each of this.#waiting) if (each.functionName === call.functionName) blockAncestorsOf(each);
    // Several chains have filled it together. Each would have fitted alone, so this one is worth another try.
    return holders.every((each) => blocked.has(each)) ? new CallError('overloaded') : undefined;
  }

  /** Whether open calls lead from the function that is called back to the one that calls it. */
  #closesCircle(call: OpenCall): boolean {
    const waiting = [...this.#waiting].filter((each) => each.tenant.uid === call.tenant.uid);
    const open = [...this.#runningBeside(call), ...waiting];
    const reached = new Set([call.functionName]);
    for (const name of reached)
      for (const each of open) if (each.sender?.functionName === name) reached.add(each.functionName);
    return call.sender !== undefined && reached.has(call.sender.functionName);
  }
}
