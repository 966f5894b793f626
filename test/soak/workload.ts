// One round of the load. Each leaves the same tenants and functions as it found, and uses no name twice.
import assert from 'node:assert/strict';
import { afterCase } from '../bench/kit/programs.ts';
import { repeated } from '../bench/kit/report.ts';
import { type Caller, namesOf } from '../bench/kit/server.ts';
import { follow } from './subscribers.ts';

const residents = namesOf('resident', 2);
const lifecycle = ['DISCOVERED', 'REGISTERING', 'ACTIVE', 'DEREGISTERING', 'REMOVED'];
/** Makes code too large for a Package's literal, so that it becomes an archive. */
const ballast = `// ${'x'.repeat(300_000)}`;

const greeting = (text: string) => `module.exports = ({ request: { query } }) => {
  if (query.crash) process.exit(1);
  console.log('called with', query.n);
  return '${text} ' + query.n;
};`;

export async function startWorkload(api: Caller, router: Caller) {
  const done = { tenants: 0, deploys: 0, calls: 0, subscriptions: 0 };

  function deploy(namespace: string, name: string, more = {}) {
    done.deploys++;
    return api.deploy(namespace, name, more);
  }
  function subscribe(transport: 'ws' | 'sse', field: string, token?: string) {
    done.subscriptions++;
    return follow(api.url, transport, field, token);
  }
  async function expectGreeting(namespace: string, text: string, count: number): Promise<void> {
    done.calls += count;
    await repeated(count, 4, async (n) =>
      assert.equal(await router.text(`/${namespace}/greet?n=${n}`), `${text} ${n}`),
    );
  }
  function expectStatus(path: string, status: number): Promise<void> {
    done.calls++;
    return assert.rejects(router.text(path), ({ message }) => message.startsWith(`${path}: ${status} `));
  }
  async function retire(name: string, mode = 'PURGE'): Promise<void> {
    const { namespace } = await api.change('retireTenant', { name, mode, wait: true }, 'namespace { phase }');
    assert.equal(namespace.phase, 'REMOVED');
  }

  /** Tenants that come and go, followed by subscribers that stay and by some that last for a round. */
  async function churnTenants(round: number): Promise<void> {
    const names = namesOf(`passing-${round}`, 150);
    const field = 'namespacePhaseChanged { kind namespace { name phase } }';
    const passing = await Promise.all(['ws', 'sse'].map((transport) => subscribe(transport, field)));
    await api.onboard(names);
    await repeated(names.length - 1, 8, (index) => retire(names[index]));
    await retire(names.at(-1));
    done.tenants += names.length;
    for (const stream of [tenantEvents, ...passing]) {
      const events = await stream.take(
        ({ namespace }) => namespace?.name === names.at(-1) && namespace.phase === 'REMOVED',
      );
      const phases = new Map(names.map((name) => [name, []]));
      for (const { kind, namespace } of events)
        if (kind === 'PHASE_CHANGED') phases.get(namespace.name)?.push(namespace.phase);
      for (const [name, seen] of phases) assert.deepEqual(seen, lifecycle, name);
    }
    for (const { stop } of passing) stop();
  }

  /** Functions that come and go without a call. */
  async function churnFunctions(round: number): Promise<void> {
    const names = namesOf(`brief-${round}`, 80);
    await repeated(names.length, 4, async (index) => {
      const named = { namespace: residents[index % residents.length], name: names[index] };
      await deploy(named.namespace, named.name);
      for (let timeoutSeconds = 1; timeoutSeconds <= 8; timeoutSeconds++)
        await api.change('updateFunction', { ...named, timeoutSeconds });
      await api.change('deleteFunction', named);
    });
    const deleted = new Set();
    while (!names.every((name) => deleted.has(name))) {
      for (const { kind, function: fn } of await functionEvents.take())
        if (kind === 'DELETED') deleted.add(fn.name);
    }
  }

  /** A tenant that uses a bit of everything, and is purged while it all still runs. */
  async function visit(round: number): Promise<void> {
    const namespace = `visitor-${round}`;
    await api.onboard([namespace]);
    const { created } = await api.change(
      'createTenantToken',
      { namespace, name: 'ci' },
      'created { secret }',
    );
    await api.change('setSecret', { namespace, name: 'key', entries: [{ key: 'a', value: 'b' }] });
    const executor = round % 2 ? 'NEWDEPLOY' : 'POOLMGR';
    await deploy(namespace, 'greet', {
      code: greeting(namespace) + ballast,
      secrets: ['key'],
      executor,
      ttl: '1d',
    });
    await api.change('createTimeTrigger', {
      namespace,
      name: 'tick',
      functionName: 'greet',
      cron: '@every 1s',
    });
    await expectGreeting(namespace, namespace, 20);
    const logs = await subscribe(
      round % 4 < 2 ? 'ws' : 'sse',
      'functionLogs(name: "greet") { text }',
      created.secret,
    );
    assert.match(logs.opening[0].text, /^called with/);

    await api.change('suspendTenant', { name: namespace });
    await expectStatus(`/${namespace}/greet`, 503);
    await api.change('resumeTenant', { name: namespace });
    await retire(namespace, 'DETACH');
    logs.stop();
    await api.onboard([namespace]);
    await expectGreeting(namespace, namespace, 20);
    await retire(namespace);
    await expectStatus(`/${namespace}/greet`, 404);
    done.tenants++;
  }

  /** A function that lives through the whole soak, with new code, a crash and many calls in each round. */
  async function serve(round: number, namespace: string): Promise<void> {
    const text = `version ${round}`;
    await api.change('updateFunction', { namespace, name: 'greet', code: greeting(text) + ballast });
    done.deploys++;
    await expectStatus(`/${namespace}/greet?crash=1`, 502);
    await expectGreeting(namespace, text, 500);
  }

  await api.onboard(residents);
  for (const namespace of residents) await deploy(namespace, 'greet');
  const tenantEvents = await subscribe('ws', 'namespaceEvents { kind namespace { name phase } }');
  const functionEvents = await subscribe('sse', 'functionEvents { kind function { name } }');
  for (const { stop } of [tenantEvents, functionEvents]) afterCase(stop);

  async function round(number: number): Promise<void> {
    const serving = residents.map((namespace) => serve(number, namespace));
    await Promise.all([churnTenants(number), churnFunctions(number), visit(number), ...serving]);
  }
  return { done, round };
}
