import assert from 'node:assert/strict';
import { once } from 'node:events';
import { Pool } from 'undici';
import WebSocket from 'ws';
import { afterCase, Program, scratchFolder } from './programs.ts';
import { repeated } from './report.ts';

export const adminToken = 'tnt_bench';
export const hello = "module.exports = () => ({ status: 200, body: 'hello' });";

/** Kept connections to one address. Every answer is checked. */
export class Caller {
  readonly #pool: Pool;

  constructor(readonly url: string) {
    this.#pool = new Pool(url, { connections: 32 });
    afterCase(() => this.#pool.destroy());
  }

  async text(path: string, options = {}): Promise<string> {
    const { statusCode, body } = await this.#pool.request({ method: 'GET', path, ...options });
    const text = await body.text();
    assert.ok(statusCode < 300, `${path}: ${statusCode} ${text}`);
    return text;
  }

  async hello(path: string): Promise<void> {
    assert.equal(await this.text(path), 'hello');
  }

  /** The value of the operation's first field. */
  async ask(query: string, variables = {}) {
    const headers = { authorization: `Bearer ${adminToken}`, 'content-type': 'application/json' };
    const answer = await this.text('/graphql', {
      method: 'POST',
      headers,
      body: JSON.stringify({ query, variables }),
    });
    const { data, errors } = JSON.parse(answer);
    assert.equal(errors, undefined, answer);
    const [value] = Object.values(data);
    assert.deepEqual(value?.userErrors ?? [], []);
    return value;
  }

  change(name: string, input: object, more = '') {
    const type = `${name[0].toUpperCase()}${name.slice(1)}Input`;
    return this.ask(
      `mutation ($input: ${type}!) { ${name}(input: $input) { ${more} userErrors { message } } }`,
      { input },
    );
  }

  async onboard(names: string[]): Promise<void> {
    await repeated(Math.ceil(names.length / 1000), 1, async (batch) => {
      const tenants = names.slice(batch * 1000, (batch + 1) * 1000).map((name) => ({ name }));
      const { results } = await this.change(
        'onboardTenants',
        { tenants, wait: true },
        'results { namespace { phase } }',
      );
      assert.ok(results.every(({ namespace }) => namespace.phase === 'ACTIVE'));
    });
  }

  deploy(namespace: string, name: string, more = {}) {
    return this.change('createFunction', {
      namespace,
      name,
      language: 'NODEJS',
      public: true,
      code: hello,
      ...more,
    });
  }
}

export const namesOf = (stem: string, count: number): string[] =>
  Array.from({ length: count }, (_, index) => `${stem}-${index}`);

export function serverSettings(): Record<string, string> {
  return {
    TENANTRY_PORT: '0',
    TENANTRY_ROUTER_PORT: '0',
    TENANTRY_ADMIN_TOKEN: adminToken,
    TENANTRY_DATA_DIR: scratchFolder(),
  };
}

/** The built server. With `probed`, it can also be asked for the size of its heap. */
export async function startServer(
  settings: Record<string, string> = {},
  { probed = false, main = 'dist/main.js' } = {},
) {
  const probe = probed ? ['--expose-gc', '--import', './test/bench/peers/heap-probe.mjs'] : [];
  const profile = process.env.BENCH_PROFILE_DIR
    ? ['--cpu-prof', `--cpu-prof-dir=${process.env.BENCH_PROFILE_DIR}`]
    : [];
  const program = new Program([process.execPath, ...probe, ...profile, main, 'serve'], {
    ...serverSettings(),
    ...settings,
  });
  const { api, router } = JSON.parse(await program.logged('"msg":"ready"'));
  async function heapBytes(): Promise<number> {
    program.child.send('measure');
    return (await once(program.child, 'message'))[0].heapUsed;
  }
  return { program, api: new Caller(api), router: new Caller(router), heapBytes };
}

export type Server = Awaited<ReturnType<typeof startServer>>;

/** A graphql-ws subscription on a socket of its own. Resolves at its SYNCED; `onEvent` gets each later message. */
export async function subscribe(
  url: string,
  query: string,
  onEvent: (message: Buffer) => void,
  token = adminToken,
) {
  const socket = new WebSocket(`${url}/graphql`, 'graphql-transport-ws');
  afterCase(() => socket.terminate());
  await once(socket, 'open');
  socket.send(JSON.stringify({ type: 'connection_init', payload: { authorization: `Bearer ${token}` } }));
  await once(socket, 'message');
  socket.send(JSON.stringify({ id: '1', type: 'subscribe', payload: { query } }));
  await new Promise((resolve, reject) => {
    let synced = false;
    socket.on('message', (message: Buffer) => {
      if (synced) return onEvent(message);
      if (message.includes('"error')) reject(new Error(String(message)));
      synced = message.includes('SYNCED');
      if (synced) resolve(undefined);
    });
  });
  return socket;
}

/** Resolves once the condition holds. It is asked often, and for a bounded time. */
export async function until(condition: () => unknown, everyMs = 5): Promise<void> {
  for (const giveUpAt = performance.now() + 300_000; !(await condition()); ) {
    assert.ok(performance.now() < giveUpAt, `It never came true: ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, everyMs));
  }
}
