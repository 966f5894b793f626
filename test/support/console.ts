import { expect } from 'vitest';
import { openApiDocument } from '../../src/api/console/openapi.ts';
import { basePath } from '../../src/api/console/route.ts';
import { routesAt } from '../../src/api/console/route-table.ts';
import { pathOf } from '../../src/lib/http-listener.ts';
import { namespaceOfLogin, routePrefix } from '../../src/tenants/logins.ts';
import { answering, call } from './api.ts';
import { uniqueName } from './backend.ts';
import type { TestServer } from './server.ts';
import { type ZipContents, zip } from './zip.ts';

export const withDemoLogins = { TENANTRY_DEMO_AUTH: 'true' };

/** A caller of the console API: a new demo login, unless it is given a token, or `null` for none. */
export class ConsoleUser {
  constructor(
    readonly server: TestServer,
    readonly token: string | null = uniqueName('login'),
  ) {}

  get namespace(): string {
    return namespaceOfLogin({ issuer: 'demo', subject: this.token });
  }

  get prefix(): string {
    return routePrefix(this.namespace);
  }

  get headers(): Record<string, string> {
    return this.token === null ? {} : { 'x-auth-token': this.token };
  }

  /** Text, bytes and forms go as they are, and the rest as JSON. An answer must be one that OpenAPI describes. */
  async send(method: string, path: string, body?: unknown, headers: Record<string, string> = {}) {
    const asItIs = typeof body === 'string' || body instanceof FormData || body instanceof Uint8Array;
    const response = await fetch(this.server.app.urls.api + basePath + path, {
      method,
      headers: { ...this.headers, ...(!asItIs && { 'content-type': 'application/json' }), ...headers },
      body: asItIs ? body : JSON.stringify(body),
    });
    const answer = { status: response.status, body: await response.json() };
    const route = routesAt(pathOf(path)).find((match) => match.route.method === method)?.route;
    if (route) {
      const { responses } = openApiDocument().paths[route.path][method.toLowerCase()];
      expect(Object.keys(responses), JSON.stringify(answer.body)).toContain(String(answer.status));
      if (response.ok) route.answer.parse(answer.body);
    }
    return answer;
  }

  /** The body of a request that must succeed. */
  async ok(method: string, path: string, body?: unknown) {
    const answer = await this.send(method, path, body);
    expect(answer.status, JSON.stringify(answer.body)).toBeLessThan(300);
    return answer.body;
  }

  /** Creates a Node.js function that answers `hello`, unless the fields say otherwise. */
  deploy(name: string, fields: object = {}) {
    return this.ok('POST', '/functions', newFunction(name, fields));
  }

  /** The body of a function's answer, through `invoke`. */
  async invoke(name: string, body: unknown = {}): Promise<string> {
    return (await this.ok('POST', `/functions/${name}/invoke`, body)).response_raw;
  }

  fn(route: string, init: RequestInit = {}) {
    return call(`${this.server.app.urls.api}/fn${route}`, { headers: this.headers, ...init });
  }

  async names(list: string): Promise<string[]> {
    return (await this.ok('GET', list)).map(({ metadata }) => metadata.name);
  }
}

export function newFunction(name: string, fields: object = {}) {
  return { name, language: 'nodejs', code: answering("'hello'"), ...fields };
}

/** A form whose `archive` is these bytes, or a zip of these files. */
export function archiveForm(contents: ZipContents | Buffer | undefined, fields: Record<string, string> = {}) {
  const form = new FormData();
  if (contents)
    form.set('archive', new Blob([Buffer.isBuffer(contents) ? contents : zip(contents)]), 'code.zip');
  for (const [name, value] of Object.entries(fields)) form.set(name, value);
  return form;
}

/** An answer that is `{error}` and nothing else. */
export function refused(status: number, cause = '') {
  return { status, body: { error: expect.stringContaining(cause) } };
}
