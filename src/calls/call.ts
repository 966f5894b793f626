import type { IncomingHttpHeaders } from 'node:http';
import type { Socket } from 'node:net';
import { type Duplex, Readable } from 'node:stream';
import type { Dispatcher } from 'undici';
import { CallError, type CallFailure } from '../executor/call-error.ts';
import type { Applicant, Condition, Lease } from '../executor/function-runner.ts';
import type { Executor } from '../executor/index.ts';
import { hasDied } from '../executor/liveness.ts';
import type { Cancel, Clock } from '../lib/clock.ts';
import type { Tenant } from '../tenants/record.ts';
import { styleOf } from '../workloads/styles.ts';
import { markHeader, newMark } from './depth.ts';
import { addFunction, endToEnd, type Headers } from './headers.ts';
import type { Meters } from './meters.ts';
import { type Approach, Mount } from './mount.ts';
import { mayReachSpecialize } from './paths.ts';
import type { Roster } from './roster.ts';
import type { OpenCall, Sender, Standstills } from './standstills.ts';
import type { TenantMeter } from './tenant-meter.ts';

export interface CallDeps {
  readonly clock: Clock;
  readonly executor: Pick<Executor, 'admit' | 'functionUidOf' | 'roomOf'>;
  readonly meters: Pick<Meters, 'of'>;
  /** Aborts when the server cuts the calls that it still has. */
  readonly stopped: AbortSignal;
  /** The calls that have an instance. */
  readonly running: Roster<Call>;
  readonly standstills: Standstills;
  ended(call: CallRecord): void;
}

/** What a call has used since that was last taken. */
export interface CallUsage {
  /** 1 the first time, so that the call counts once. */
  readonly calls: number;
  /** For how long it had an instance. */
  readonly executionMs: number;
  /** Of the answer's body, or of all that the function sent on a WebSocket. */
  readonly bytesSent: number;
}

export type RunningCall = Pick<CallRecord, 'tenant' | 'functionName' | 'functionUid' | 'revision'> & {
  readonly usage: CallUsage;
};

/** What became of one call. */
export interface CallRecord {
  readonly tenant: Tenant;
  readonly functionName: string;
  /** Missing if there is no such function. */
  readonly functionUid: string | undefined;
  /** That of the instance which it went to, or 0 if it got none. */
  readonly revision: number;
  /** The pattern of its route, if it came by one. */
  readonly route?: string | undefined;
  readonly method: string;
  readonly requestId: string;
  readonly endedAt: number;
  /** The function's, or the router's if the call failed. 499 if the caller left before either. */
  readonly status: number;
  /** Whether the router failed it, or the function answered 500 or above. */
  readonly failed: boolean;
  /** Why the router failed it, if it did. */
  readonly failure?: CallFailure | undefined;
  readonly coldStart: boolean;
  /** With any wait for an instance. For a WebSocket, until it was open. */
  readonly latencyMs: number;
  /** The rest of what it has used. Missing if it never got an instance. */
  readonly usage: CallUsage | undefined;
}

export interface CallRequest {
  readonly tenant: Tenant;
  readonly functionName: string;
  readonly route?: string | undefined;
  readonly method: string;
  /** With its query. */
  readonly path: string;
  readonly headers: Headers;
  readonly body: Readable | Buffer | null;
  readonly upgrade?: string | undefined;
  /** What the function is sent, if not `method`. */
  readonly sentMethod?: string | undefined;
  /** Missing unless it came by a URL. */
  readonly approach?: Approach;
  /** How many calls and jobs of the tenant's own functions have led to it. */
  readonly depth?: number | undefined;
}

/** Where a call's answer goes. It ends with exactly one of `end`, `upgraded` and `failed`, unless cancelled. */
export interface Reply {
  head(status: number, headers: Headers): void;
  /** Returning false pauses the function's output until the call is resumed. */
  data(chunk: Buffer): boolean;
  end(): void;
  /** The call keeps its instance until this socket closes. */
  upgraded?(headers: Headers, socket: Duplex): void;
  failed(error: CallError): void;
}

const maxUnsentAttempts = 4;
const callerLeft = 499;

/** One call of a function, from the wait for an instance to the last byte of its answer. */
export class Call implements Applicant, OpenCall, Dispatcher.DispatchHandler {
  mark: string | undefined;
  readonly #deps: CallDeps;
  readonly #request: CallRequest;
  readonly #reply: Reply;
  #withdraw: Cancel | undefined;
  #unwatch: Cancel | undefined;
  #lease: Lease | undefined;
  /** Set from when its tenant's limits have let it in, until it gets an instance or ends. */
  #admittedBy: TenantMeter | undefined;
  #cancelDeadline: Cancel | undefined;
  /** Set once there is a connection, after which the function may have seen the request. */
  #exchange: Dispatcher.DispatchController | undefined;
  /** Set if its instance has another style than Fission's. */
  #mount: Mount | undefined;
  #attempts = 0;
  readonly #startedAt = performance.now();
  /** Up to when its usage has been taken. It is set once the call has an instance. */
  #meteredAt: number | undefined;
  /** Among the running calls. */
  #place: number | undefined;
  #isCounted = false;
  /** Set once the function has begun to answer. */
  #status: number | undefined;
  #bytesSent = 0;
  #bytesMetered = 0;
  /** What the function has sent on its WebSocket, if the call has become one. */
  #bytesTunnelled: (() => number) | undefined;
  #brokenOff = false;
  #over = false;

  constructor(deps: CallDeps, request: CallRequest, reply: Reply) {
    this.#deps = deps;
    this.#request = request;
    this.#reply = reply;
  }

  get coldStart(): boolean {
    return this.#lease?.coldStart === true;
  }

  get tenant(): Tenant {
    return this.#request.tenant;
  }

  get functionName(): string {
    return this.#request.functionName;
  }

  get sender(): Sender | undefined {
    return this.#request.approach?.sender;
  }

  get timeoutSeconds(): number | undefined {
    return this.#lease?.timeoutSeconds;
  }

  start(): void {
    const { tenant, path } = this.#request;
    if (tenant.suspended) this.refused(new CallError('suspended'));
    else if (mayReachSpecialize(path)) this.refused(new CallError('no-route', 'That path is reserved.'));
    else this.#passLimits();
  }

  #passLimits(): void {
    const meter = this.#deps.meters.of(this.#request.tenant);
    if (meter?.pending) return void meter.pending.then(() => this.#over || this.#passLimits());
    const error = meter?.admit();
    if (error) return void this.refused(error);
    this.#admittedBy = meter;
    this.#seekInstance();
  }

  #seekInstance(): void {
    const { tenant, functionName } = this.#request;
    this.#withdraw = this.#deps.executor.admit(tenant, functionName, this) ?? this.#withdraw;
    if (this.sender && !this.#lease && !this.#over) this.#unwatch = this.#deps.standstills.watch(this);
  }

  resume(): void {
    if (!this.#over) this.#exchange?.resume();
  }

  /** The caller has gone. The function sees its connection close. */
  cancel(): void {
    if (this.#over || this.#brokenOff) return;
    const cut = this.#deps.stopped.aborted ? new CallError('broken', 'The server has stopped.') : undefined;
    this.#finish(cut, this.#instanceHangs() ? 'silent' : undefined);
    this.#exchange?.abort(new Error('The caller has gone.'));
  }

  /** Call it only while the call has an instance. A long call is billed as it runs, so a crash loses little of it. */
  meter(): RunningCall {
    const { tenant, functionName } = this.#request;
    return {
      tenant,
      functionName,
      functionUid: this.#functionUid,
      revision: this.#lease?.deployable.revision ?? 0,
      usage: this.#takeUsage(performance.now()),
    };
  }

  granted(lease: Lease): void {
    const { method: asked, sentMethod: method = asked, path, body, upgrade } = this.#request;
    this.#unwatch?.();
    this.#lease = lease;
    this.#admittedBy?.settle(true);
    this.#admittedBy = undefined;
    this.mark ??= newMark(this.#request.depth ?? 0);
    this.#meteredAt = performance.now();
    this.#place ??= this.#deps.running.join(this);
    this.#cancelDeadline = this.#deps.clock.after(lease.timeoutSeconds * 1000, () => this.#timeOut(lease));
    lease.connections.dispatch({ method, path, headers: this.#headersFor(lease), body, upgrade }, this);
  }

  #timeOut({ timeoutSeconds, streamSeconds = 0 }: Lease): void {
    if (this.#status === undefined || streamSeconds <= timeoutSeconds) {
      const error = new CallError('timeout', `Its timeout is ${timeoutSeconds} s.`);
      this.#fail(error, this.#instanceHangs() ? 'broken' : undefined);
      return;
    }
    this.#cancelDeadline = this.#deps.clock.after((streamSeconds - timeoutSeconds) * 1000, () =>
      this.#fail(new CallError('timeout', `Its stream timeout is ${streamSeconds} s.`)),
    );
  }

  #headersFor({ deployable, timeoutSeconds }: Lease): Headers {
    const { tenant, path, headers, approach } = this.#request;
    const style = styleOf(deployable.pkg);
    addFunction(headers, deployable.fn);
    headers[markHeader] = this.mark;
    this.#mount = style === 'fission' ? undefined : new Mount(tenant.name, path, headers, approach);
    if (!this.#mount) return headers;
    // They are a copy, since a second attempt may go to an instance of another style.
    const told = { ...headers, ...this.#mount.headers };
    if (style !== 'lambda') return told;
    return { ...told, 'x-fission-deadline': String(this.#deps.clock.now() + timeoutSeconds * 1000) };
  }

  #answerHeaders(received: IncomingHttpHeaders): Headers {
    const headers = endToEnd(received);
    this.#mount?.relocate(headers);
    return headers;
  }

  refused(error: CallError): void {
    this.#fail(this.#deps.standstills.explain(this, error));
  }

  onRequestStart(exchange: Dispatcher.DispatchController): void {
    this.#exchange = exchange;
    if (this.#over) exchange.abort(new Error('The call is over.'));
  }

  onRequestUpgrade(_exchange: unknown, status: number, headers: IncomingHttpHeaders, socket: Duplex): void {
    this.#cancelDeadline?.();
    this.#over = true;
    this.#status = status;
    const openedAt = performance.now();
    const readBefore = (socket as Socket).bytesRead - socket.readableLength;
    this.#bytesTunnelled = () => (socket as Socket).bytesRead - readBefore;
    socket.on('error', () => socket.destroy());
    socket.on('close', () => {
      this.#lease?.release();
      this.#report(undefined, openedAt);
    });
    this.#reply.upgraded?.(this.#answerHeaders(headers), socket);
  }

  onResponseStart(_exchange: unknown, status: number, headers: IncomingHttpHeaders): void {
    if (status < 200) return;
    this.#status = status;
    this.#reply.head(status, this.#answerHeaders(headers));
  }

  onResponseData(exchange: Dispatcher.DispatchController, chunk: Buffer): void {
    if (this.#request.method === 'HEAD') return;
    this.#bytesSent += chunk.length;
    if (!this.#reply.data(chunk)) exchange.pause();
  }

  onResponseEnd(): void {
    if (this.#finish()) this.#reply.end();
  }

  onResponseError(_exchange: unknown, error: Error): void {
    if (this.#over) return;
    const unreachable = !this.#exchange && isConnectFailure(error);
    const failure = new CallError('broken', `(${error.message})`);
    this.#cancelDeadline?.();
    if (!unreachable) {
      void this.#failOnceExamined(failure);
    } else if (++this.#attempts >= maxUnsentAttempts) {
      this.#fail(failure, 'broken');
    } else {
      // The request was never sent, so another instance can take it without running anything twice.
      this.#lease?.release('broken');
      this.#seekInstance();
    }
  }

  /** The call keeps its place until it is known whether the instance lives, so none follows it to a dead one. */
  async #failOnceExamined(failure: CallError): Promise<void> {
    this.#brokenOff = true;
    const died = this.#lease && (await hasDied(this.#lease.address));
    this.#fail(failure, died ? 'broken' : undefined);
  }

  /**
   * One that has the whole request and says nothing may be stuck for good, and cannot be asked. Any other
   * delay may be the caller's, who must not be able to have instances stopped.
   */
  #instanceHangs(): boolean {
    const { body } = this.#request;
    return this.#status === undefined && (!(body instanceof Readable) || body.readableEnded);
  }

  #fail(error: CallError, condition?: 'broken'): void {
    if (!this.#finish(error, condition)) return;
    this.#reply.failed(error);
    this.#exchange?.abort(error);
  }

  #finish(error?: CallError, condition?: Condition): boolean {
    if (this.#over) return false;
    this.#over = true;
    this.#admittedBy?.settle(false);
    this.#withdraw?.();
    this.#unwatch?.();
    this.#cancelDeadline?.();
    this.#lease?.release(condition);
    this.#report(error);
    return true;
  }

  get #functionUid(): string | undefined {
    const { tenant, functionName } = this.#request;
    return this.#lease?.deployable.fn.metadata.uid ?? this.#deps.executor.functionUidOf(tenant, functionName);
  }

  #takeUsage(now: number): CallUsage {
    const bytes = this.#bytesTunnelled?.() ?? this.#bytesSent;
    const usage = {
      calls: this.#isCounted ? 0 : 1,
      executionMs: now - (this.#meteredAt ?? now),
      bytesSent: bytes - this.#bytesMetered,
    };
    this.#isCounted = true;
    this.#meteredAt = now;
    this.#bytesMetered = bytes;
    return usage;
  }

  #report(error: CallError | undefined, answeredAt?: number): void {
    const { tenant, functionName, route, method, headers } = this.#request;
    const now = performance.now();
    const status = error?.status ?? this.#status ?? callerLeft;
    if (this.#place !== undefined) this.#deps.running.leave(this.#place);
    this.#place = undefined;
    this.#deps.ended({
      tenant,
      functionName,
      functionUid: this.#functionUid,
      revision: this.#lease?.deployable.revision ?? 0,
      route,
      method,
      requestId: String(headers['x-request-id']),
      endedAt: this.#deps.clock.now(),
      status,
      failed: error !== undefined || status >= 500,
      failure: error?.failure,
      coldStart: this.coldStart,
      latencyMs: (answeredAt ?? now) - this.#startedAt,
      usage: this.#meteredAt === undefined ? undefined : this.#takeUsage(now),
    });
  }
}

function isConnectFailure(error: Error & { syscall?: string; code?: string }): boolean {
  return error.syscall === 'connect' || error.code === 'UND_ERR_CONNECT_TIMEOUT';
}
