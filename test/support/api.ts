// Real clients for a running server, sending the typed example operations.
import type { DocumentTypeDecoration } from '@graphql-typed-document-node/core';
import type { ExecutionResult } from 'graphql';
import { createClient as createSseClient } from 'graphql-sse';
import { type Client, createClient } from 'graphql-ws';
import { request } from 'undici';
import { expect, onTestFinished } from 'vitest';
import WebSocket from 'ws';
import * as operations from '../generated/operations.ts';

export type Transport = 'http' | 'sse' | 'ws';
type Operation<Result, Variables> = DocumentTypeDecoration<Result, Variables> | string;
type Only<Result> = Result[Exclude<keyof Result, '__typename'>];

export interface Subscribed<Event> {
  /** Grows as events arrive. */
  events: Event[];
  errors: Array<{ message: string; extensions?: { code?: string } }>;
  ended: boolean;
  /** Resolves to the first event, past or future, that passes the test. */
  until(test: (event: Event) => unknown): Promise<Event>;
  stop(): void;
}

/** One caller of one server. Its subscriptions end with the test that opened them. */
export class Api {
  constructor(
    readonly url: string,
    readonly token: string | undefined,
  ) {}

  get headers(): Record<string, string> {
    return this.token === undefined ? {} : { authorization: `Bearer ${this.token}` };
  }

  as(token: string | undefined): Api {
    return new Api(this.url, token);
  }

  /** A caller with a new token of this tenant's. */
  async withNewToken(namespace: string, more: Partial<operations.CreateTenantTokenInput> = {}): Promise<Api> {
    const input = { namespace, name: 'test', ...more };
    return this.as((await this.change(operations.CreateTenantTokenDocument, input)).created.secret);
  }

  /** The whole answer, with any top-level errors. */
  async raw<Result, Variables>(
    operation: Operation<Result, Variables>,
    variables?: Variables,
    transport: Transport = 'http',
  ): Promise<ExecutionResult<Result>> {
    if (transport === 'http') {
      const body = JSON.stringify({ query: String(operation), variables });
      const headers = { ...this.headers, accept: '*/*', 'content-type': 'application/json' };
      // Not `fetch`, which costs four times as much.
      return (await request(`${this.url}/graphql`, { method: 'POST', headers, body })).body.json();
    }
    return new Promise((resolve) => {
      this.#open(transport, operation, variables, {
        next: resolve,
        error: (errors) => resolve({ errors }),
        complete() {},
      });
    });
  }

  /** The value of the operation's one field. A top-level error fails the test. */
  async send<Result, Variables>(
    operation: Operation<Result, Variables>,
    variables?: Variables,
  ): Promise<Only<Result>> {
    const { data, errors } = await this.raw(operation, variables);
    expect(errors).toBeUndefined();
    return Object.values(data)[0];
  }

  /** A mutation that must succeed. */
  async change<Result, Input>(
    operation: Operation<Result, { input: Input }>,
    input: Input,
  ): Promise<Only<Result>> {
    const payload = await this.send(operation, { input });
    expect(payload.userErrors).toEqual([]);
    return payload;
  }

  /** The user errors of a mutation. */
  async refusals<Result, Input>(operation: Operation<Result, { input: Input }>, input: Input) {
    return (await this.send(operation, { input })).userErrors as operations.ErrorsFragment[];
  }

  subscribe<Result, Variables>(
    operation: Operation<Result, Variables>,
    variables?: Variables,
    transport: Exclude<Transport, 'http'> = 'ws',
  ): Subscribed<Only<Result>> {
    const subscribed: Subscribed<Only<Result>> = {
      events: [],
      errors: [],
      ended: false,
      async until(test) {
        await expect.poll(() => subscribed.events.some(test) || subscribed.events.slice(-3)).toBe(true);
        return subscribed.events.find(test);
      },
      stop: this.#open(transport, operation, variables, {
        next({ data, errors = [] }) {
          subscribed.errors.push(...errors);
          if (data) subscribed.events.push(Object.values(data)[0]);
        },
        error(errors) {
          subscribed.errors.push(...errors);
          subscribed.ended = true;
        },
        complete() {
          subscribed.ended = true;
        },
      }),
    };
    return subscribed;
  }

  socket(options = {}): Client {
    const url = `${this.url.replace('http', 'ws')}/graphql`;
    const client = createClient({
      url,
      webSocketImpl: WebSocket,
      connectionParams: this.headers,
      ...options,
    });
    onTestFinished(() => Promise.resolve(client.dispose()).catch(() => {}));
    return client;
  }

  async onboard(name: string, more: Partial<operations.OnboardTenantInput> = {}) {
    const { namespace } = await this.change(operations.OnboardTenantDocument, { name, wait: true, ...more });
    expect(namespace).toMatchObject({ phase: 'ACTIVE' });
    return namespace;
  }

  async retire(name: string, mode: operations.RetireMode = 'DETACH') {
    return (await this.change(operations.RetireTenantDocument, { name, mode, wait: true })).namespace;
  }

  tenant(name: string) {
    return this.send(operations.TenantDocument, { name });
  }

  /** Creates a public Node.js function, unless the input says otherwise. */
  async deploy(input: operations.CreateFunctionInput) {
    return (
      await this.change(operations.CreateFunctionDocument, { language: 'NODEJS', public: true, ...input })
    ).function;
  }

  fn(namespace: string | undefined, name: string) {
    return this.send(operations.FunctionDocument, { namespace, name });
  }

  #open(transport: Transport, operation, variables, sink): () => void {
    const client =
      transport === 'ws'
        ? this.socket({ retryAttempts: 0 })
        : createSseClient({ url: `${this.url}/graphql`, headers: this.headers, retryAttempts: 0 });
    const stop = client.subscribe(
      { query: String(operation), variables },
      { ...sink, error: async (error) => sink.error(await errorsOf(error)) },
    );
    onTestFinished(stop);
    return stop;
  }
}

/** The two clients report GraphQL errors, refused requests and closed sockets each in their own way. */
async function errorsOf(error): Promise<unknown[]> {
  if (Array.isArray(error)) return error;
  const body = await error.response?.text().catch(() => '');
  const answer = /\{.*\}/s.exec(body ?? '')?.[0];
  return answer ? JSON.parse(answer).errors : [{ message: error.message ?? `closed: ${error.code}` }];
}

/** The status and body of a request. A plain GET, as most are, is spared the cost of `fetch`. */
export async function call(url: string, init?: RequestInit): Promise<{ status: number; body: string }> {
  if (!init) {
    const { statusCode: status, headers, body } = await request(url, { headers: { accept: '*/*' } });
    const answer = { status, body: await body.text() };
    return status >= 300 && headers.location ? call(new URL(`${headers.location}`, url).href) : answer;
  }
  const response = await fetch(url, init);
  return { status: response.status, body: await response.text() };
}

/** Node.js code that answers with the value of an expression. */
export function answering(expression: string): string {
  return `module.exports = async (context) => ({ status: 200, body: String(${expression}) });`;
}

/** An event in a few words, such as `ACTIVE` or `router ACTIVE`. */
export function brief({ kind, part, namespace }: operations.EventFragment): string {
  if (kind === 'PART_CHANGED') return `${part.name} ${part.state}`;
  return kind === 'PHASE_CHANGED' ? namespace.phase : kind;
}
