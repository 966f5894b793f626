import { randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ObjectStore } from '../../src/cluster/embedded/object-store.ts';
import { zip } from '../support/zip.ts';
import { startBareHost } from './kit/host.ts';
import { p99While } from './kit/paced-calls.ts';
import { freePort, Program, scratchFolder, startPeer } from './kit/programs.ts';
import { builtRelease, release } from './kit/release.ts';
import { type Bench, compare, interleaved, repeated, timed } from './kit/report.ts';
import { Caller, namesOf, type Server, startServer, until } from './kit/server.ts';

export async function serving(settings = {}, options = {}): Promise<Server> {
  const server = await startServer(settings, options);
  await server.api.onboard(['acme']);
  await server.api.deploy('acme', 'hello');
  return server;
}

export function cpuPerCall(program: Program, caller: Caller, count: number) {
  return async () =>
    (await program.cpuOf(() => repeated(count, 32, () => caller.hello('/acme/hello')))) / count;
}

async function startNginx() {
  const [folder, { socketPath }] = [scratchFolder(), await startBareHost()];
  const port = await freePort();
  const paths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (name) => `${name}_temp_path ${folder};`,
  );
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; master_process off; pid ${folder}/pid; events {}
    http {
      ${paths.join(' ')} access_log off; keepalive_requests 1000000;
      upstream host { server unix:${socketPath}; keepalive 64; keepalive_requests 1000000; }
      server {
        listen 127.0.0.1:${port};
        location / { proxy_pass http://host; proxy_http_version 1.1; proxy_set_header Connection ""; }
      }
    }`,
  );
  const program = new Program(['nginx', '-e', 'stderr', '-c', join(folder, 'nginx.conf')]);
  const caller = new Caller(`http://127.0.0.1:${port}`);
  await until(() => caller.text('/').catch(() => false));
  return { program, caller };
}

export async function warmCall({ quick }: Bench) {
  const [server, nginx] = [await serving(), await startNginx()];
  const bare = await startPeer('bare-proxy.mjs', { UPSTREAM: (await startBareHost()).socketPath });
  // Many short rounds, since a shared machine's speed drifts within seconds.
  const count = 2000;
  const sides = [
    cpuPerCall(server.program, server.router, count),
    cpuPerCall(nginx.program, nginx.caller, count),
    cpuPerCall(bare.program, new Caller(bare.url), count),
  ];
  await interleaved(quick ? 3 : 20, ...sides);
  const [ours, ofNginx, ofBare] = await interleaved(quick ? 5 : 50, ...sides);
  compare('A warm call, gateway CPU', 'µs', [ours, ofNginx], 'nginx', 2.5);
  compare('The same', 'µs', [ours, ofBare], 'a bare Node.js proxy');
}

/** Routes are written into the stopped server's database in one go, since making each takes a sync to disk. */
async function withRoutes(count: number): Promise<Server> {
  const settings = { TENANTRY_DATA_DIR: scratchFolder() };
  const first = await serving(settings);
  const tenants = namesOf('tenant', Math.ceil(count / 100));
  await first.api.onboard(tenants);
  await first.program.stop();

  const store = new ObjectStore(join(settings.TENANTRY_DATA_DIR, 'tenantry.db'));
  const copy = (resource: string, namespace: string, name: string, spec: object) => {
    const [object] = models[resource];
    const metadata = { ...object.metadata, namespace, name, uid: randomUUID(), labels: {} };
    return {
      resource,
      revision: store.revision,
      deleted: false,
      object: { ...object, metadata, spec: { ...object.spec, ...spec } },
    };
  };
  const resources = ['environments', 'packages', 'functions', 'httptriggers'].map(
    (plural) => `${plural}.fission.io`,
  );
  const models = Object.fromEntries(resources.map((resource) => [resource, store.list(resource, 'acme')]));
  const [environments, packages, functions, triggers] = resources;
  await store.commit([
    ...tenants.flatMap((namespace) => {
      const environment = { namespace, name: 'nodejs-env' };
      return [
        copy(environments, namespace, environment.name, {}),
        copy(packages, namespace, 'hello-pkg', { environment }),
        copy(functions, namespace, 'hello', { environment, package: { packageref: { name: 'hello-pkg' } } }),
      ];
    }),
    ...namesOf('route', count - 1).map((name, index) => {
      const namespace = tenants[index % tenants.length];
      return copy(triggers, namespace, name, {
        relativeurl: `/${namespace}/${name}${index % 2 ? '/{id}' : ''}`,
      });
    }),
  ]);
  store.close();
  const server = await startServer(settings);
  await server.router.hello('/tenant-0/route-0');
  return server;
}

export async function manyRoutes({ quick }: Bench) {
  const many = quick ? 5000 : 50_000;
  const servers = [await withRoutes(many), await withRoutes(10)];
  const calls = servers.map(({ program, router }) => cpuPerCall(program, router, quick ? 2000 : 8000));
  await interleaved(2, ...calls);
  compare(
    `A warm call with ${many.toLocaleString('en')} routes, CPU`,
    'µs',
    await interleaved(quick ? 3 : 5, ...calls),
    '10 routes',
    1.2,
  );

  const changes = servers.map(({ api, router }) => () => {
    const route = `/${randomUUID()}`;
    return timed(async () => {
      await api.change('updateHttpTrigger', { namespace: 'acme', name: 'hello-route', route });
      await router.hello(`/acme${route}`);
    });
  });
  await interleaved(50, ...changes);
  compare(
    'A route change there, until it answers',
    'ms',
    await interleaved(quick ? 50 : 200, ...changes),
    '10 routes',
    1.2,
  );
}

/** Time for the pool to fill again, and for the machine to fall quiet. */
const settle = () => sleep(400);

function firstCall({ api, router }: Server) {
  return async () => {
    const name = `f-${randomBytes(4).toString('hex')}`;
    await api.deploy('acme', name);
    await settle();
    const ms = await timed(() => router.hello(`/acme/${name}`));
    await api.change('deleteFunction', { namespace: 'acme', name });
    return ms;
  };
}

export async function coldStartBesideRelease({ quick }: Bench) {
  const cases = [
    ['A cold start, processes', {}, 1.2],
    ['A cold start with no warm host', { TENANTRY_WARM_HOSTS: '0' }],
  ] as const;
  for (const [title, settings, target] of cases) {
    const servers = await Promise.all([
      serving({ ...settings, TENANTRY_SANDBOX: 'required' }),
      serving(settings, { main: builtRelease() }),
    ]);
    await interleaved(5, ...servers.map(firstCall));
    compare(
      title,
      'ms',
      await interleaved(quick ? 10 : 40, ...servers.map(firstCall)),
      release.version,
      target,
    );
  }
}

export async function coldStart({ quick }: Bench) {
  const fromPool = firstCall(await serving());
  async function spawned() {
    const folder = scratchFolder();
    await settle();
    return timed(async () => (await startBareHost(folder)).stop());
  }
  await fromPool();
  compare(
    'A cold start, processes',
    'ms',
    await interleaved(quick ? 5 : 15, fromPool, spawned),
    'spawning a host',
    0.4,
  );
}

export async function callsUnderLoad({ quick }: Bench) {
  const { api, router, program } = await serving();
  await repeated(5000, 32, () => router.hello('/acme/hello'));
  const call = () => router.hello('/acme/hello');
  /** The client of the other work is a process of its own, so that it does not delay the timed calls here. */
  const elsewhere = (variables: object) => async () => {
    const client = new Program([process.execPath, 'test/bench/peers/busy-client.mjs'], {
      API: api.url,
      ...variables,
    });
    await client.logged('ready');
    return p99While(call, async () => {
      client.child.send('start');
      const [failure] = await once(client.child, 'message');
      if (failure) throw new Error(failure);
    });
  };
  const path = join(scratchFolder(), 'large.zip');
  const sources = namesOf('module', 200).map((name) => [
    `${name}.js`,
    `exports.a = ${JSON.stringify(namesOf(name, 200))};`,
  ]);
  writeFileSync(path, zip({ ...Object.fromEntries(sources), 'data.bin': randomBytes(40 * 2 ** 20) }));

  const tenants = quick ? 100 : 1000;
  const [quiet, onboarding, linting] = await interleaved(
    quick ? 2 : 5,
    async () => {
      // What the last round left to do in the background would flatter the ratio.
      await until(async () => (await program.cpuOf(() => sleep(200))) < 5000);
      return p99While(call, () => sleep(quick ? 1000 : 3000));
    },
    elsewhere({ TENANTS: String(tenants) }),
    elsewhere({ ZIP: path }),
  );
  compare(
    `p99 of calls while ${tenants.toLocaleString('en')} tenants onboard`,
    'ms',
    [onboarding, quiet],
    'when quiet',
    3,
  );
  compare('p99 of calls while a 40 MB zip is uploaded and linted', 'ms', [linting, quiet], 'when quiet', 3);
}
