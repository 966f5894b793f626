import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { SetConfigMapDocument } from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { adminToken, temporaryDirectory, uniqueName } from '../support/backend.ts';
import { builtFiles } from '../support/builds.ts';
import { watched } from '../support/built-server.ts';
import { Cli, cliBeside, failure, outcomeOf } from '../support/cli.ts';
import { startGate } from '../support/gate.ts';
import { inBrief, loadingAfter, project } from '../support/manifests.ts';
import { suiteNeeding } from '../support/needs.ts';
import { sharedServer, startServer } from '../support/server.ts';
import { startStep } from '../support/steps.ts';

const server = sharedServer();
const hello = { 'hello.js': answering("'hello'") };
const newNames = (...stems: string[]) => stems.map(uniqueName);
const newProject = (files: Record<string, string> = hello) => project(cliBeside(server), files);
const bodyAt = async (path: string) => (await call(`${server.routerUrl}/${path}`)).body;

/** Commands that reach the server through `relay`, which may answer in its place or change its answer. */
async function cliThrough(relay: (request: string, pass: () => Promise<Response>) => Promise<Response>) {
  const proxy = createServer(async (request, response) => {
    const body = await buffer(request);
    const headers = { ...server.admin.headers, 'content-type': request.headers['content-type'] };
    const pass = () => fetch(server.admin.url + request.url, { method: 'POST', headers, body });
    const answer = await relay(request.url === '/graphql' ? String(body) : request.url, pass).catch(() => {});
    if (answer) response.writeHead(answer.status).end(await answer.text());
    else response.destroy();
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  return new Cli({ TENANTRY_URL: `http://127.0.0.1:${proxy.address().port}`, TENANTRY_TOKEN: adminToken });
}

test('a dry run shows the difference, with one section for tenants that are alike', async () => {
  const [name, acme, globex] = newNames('platform', 'acme', 'globex');
  const { cli, write } = newProject();
  const tenant = { configMaps: { shop: { currency: 'EUR' } } };
  write({ name, tenants: { [acme]: tenant, [globex]: tenant } });
  expect(await cli.run('apply', '--dry-run')).toEqual({
    code: 7,
    stdout: `Each of 2 tenants: ${acme}, ${globex}\n  + tenant\n  + config map shop\n      currency: EUR\n\n4 to create.\n`,
    stderr: expect.stringContaining('The server differs from the manifest.'),
  });
  expect(await server.admin.tenant(acme)).toBeNull();

  expect((await cli.run('apply')).stderr).toMatch(/^\[4\/4\] ✓ Created config map \S+\/shop/m);
  write({ name, tenants: { [acme]: { configMaps: { shop: { currency: 'USD' } } } } });
  expect((await cli.run('apply', '--dry-run', '--prune')).stdout.split('\n')).toEqual([
    ...[`Tenant ${acme}`, '  ~ config map shop', '      currency: EUR → USD', ''],
    ...[`Tenant ${globex}`, '  - tenant (detached, with its data kept)', ''],
    ...['1 to update, 1 to detach.', ''],
  ]);
});

test("the server's problems and the code's are given with their lines, and nothing changes", async () => {
  const [acme] = newNames('acme');
  const { cli, path } = newProject({
    'slip.js': 'module.exports = (;',
    'app/index.js': "module.exports = require('./made.js');",
    'app/made.js': answering('1'),
    'app/.gitignore': 'made.js',
  });
  const lines = [
    'tenants:',
    `  ${acme}:`,
    '    functions:',
    '      slip: { path: slip.js }',
    '      app: { path: app }',
  ];
  writeFileSync(path('tenantry.yaml'), lines.join('\n'));
  const refused = await cli.run('apply');
  expect(refused).toEqual(failure(1, 'The manifest has 2 problems, so nothing was changed.'));
  expect(refused.stderr).toMatch(/^tenantry.yaml:4:\d+: slip.js fails its check.*\n {2}slip.js:1:\d+: /m);
  expect(refused.stderr).toMatch(/^tenantry.yaml:5:\d+: .*left out:\n +made.js/m);

  const schedule = ['    schedules:', '      daily: { functionName: slip, cron: sometimes }'];
  writeFileSync(path('tenantry.yaml'), [...lines.slice(0, -1), ...schedule].join('\n'));
  expect(await cli.run('apply', '--no-lint')).toEqual(failure(1, 'tenantry.yaml:6:'));
  expect(await cli.run('apply', '--prune')).toEqual(failure(1, "--prune needs the manifest's name"));
  expect(await server.admin.tenant(acme)).toBeNull();
});

test('it goes on to its end and its exit code when its reader has left', async () => {
  const [acme] = newNames('acme');
  const { cli, write, steps, path } = newProject();
  expect(await cli.run('apply')).toEqual(failure(1, 'There is no tenantry.yaml here.'));
  write({ tenants: { [acme]: { configMaps: { shop: { a: 'b' } } } } });
  for (const [options, code] of [
    [['--dry-run'], 7],
    [[], 0],
  ]) {
    const { child, ended } = cli.spawn('apply', '-f', path('tenantry.yaml'), ...options);
    for (const stream of [child.stdout, child.stderr]) stream.destroy();
    expect(await ended).toBe(code);
  }
  expect(await steps()).toEqual([]);
});

test('no choice of tenant makes a prune drop the others', async () => {
  const [name, app, acme, globex] = newNames('platform', 'app', 'acme', 'globex');
  const { cli, write, steps } = newProject();
  const maps = (key: string) => ({ configMaps: { [key]: { a: 'b' } } });
  write({ name, plans: { [name]: {} }, tenants: { [acme]: maps('one'), [globex]: maps('one') } });
  await cli.with({ TENANTRY_TENANT: acme }).ok('apply', '--prune');
  expect(await server.admin.tenant(globex)).toMatchObject({ phase: 'ACTIVE' });

  write({ name, tenants: { [acme]: maps('two') } });
  expect(await steps('--prune', '-t', acme)).toEqual([
    `CREATE CONFIG_MAP ${acme}/two`,
    `DELETE CONFIG_MAP ${acme}/one`,
  ]);
  expect(await cli.run('apply', '-t', globex)).toEqual(failure(3, 'The manifest lists no tenant named'));
  expect(await cli.run('apply', '-t', '')).toEqual(failure(2, '--tenant'));

  write({ name: app, ...maps('own') });
  expect(await cli.run('apply')).toEqual(failure(2, 'Name the tenant'));
  expect(await cli.run('apply', '-t', 'slip')).toEqual(failure(3, 'There is no tenant named "slip"'));
  for (const tenant of [acme, globex])
    expect(await steps('--prune', '-t', tenant)).toEqual([`CREATE CONFIG_MAP ${tenant}/own`]);
  write({ name: app });
  expect(await cli.run('apply', '--prune', '-t', acme)).toEqual(failure(1, 'It has only a name.'));
});

test('a retired tenant comes back only with --revive, and then matches. A suspended one is drift', async () => {
  const [name, acme] = newNames('platform', 'acme');
  const { cli, write, steps } = newProject();
  write({ name, tenants: { [acme]: { configMaps: { old: { a: 'b' } } } } });
  await steps();
  write({ name, tenants: {} });
  await steps('--prune');
  write({ name, tenants: { [acme]: { functions: { hello: { path: 'hello.js', public: true } } } } });
  expect(await cli.run('apply')).toEqual(failure(1, 'revive'));
  expect(await steps('--revive', '--prune')).toEqual([
    `CREATE FUNCTION ${acme}/hello`,
    `DELETE CONFIG_MAP ${acme}/old`,
    `REVIVE TENANT ${acme}`,
  ]);
  expect(await bodyAt(`${acme}/hello`)).toBe('hello');

  await cli.ok('tenant', 'suspend', acme);
  write({ name, tenants: { [acme]: { functions: { other: { path: 'hello.js' } } } } });
  expect(await cli.run('apply')).toMatchObject({
    code: 7,
    stderr: expect.stringMatching(/^Note: .*suspended/),
  });
  expect((await cli.run('apply', '--dry-run')).code).toBe(7);
});

test("a failed step stops its tenant and the prune but no other tenant, and shows no secret's value", async () => {
  const [name, acme, globex, initech] = newNames('platform', 'acme', 'globex', 'initech');
  const { cli, write, steps, path } = project(cliBeside(server).with({ PASSWORD: 'correct horse' }), {
    'hello.js': `throw new Error('refused ' + require('fs').readFileSync(process.env.TENANTRY_SECRETS_DIR + '/${acme}/db/password'));`,
  });
  const old = { configMaps: { old: { a: 'b' } } };
  write({ name, tenants: { [acme]: old, [globex]: old, [initech]: {} } });
  await steps();
  const failing = {
    secrets: { db: { password: { variable: 'PASSWORD' } } },
    functions: { hello: { path: 'hello.js', secrets: ['db'] } },
    schedules: { yearly: { functionName: 'hello', cron: '@yearly' } },
  };
  write({ name, tenants: { [acme]: failing, [globex]: { configMaps: { fresh: { a: 'b' } } } } });
  const { code, stdout, stderr } = await cli.run('apply', '--prune', '--json');
  expect(code).toBe(1);
  expect(stderr).toMatch(/^tenantry.yaml:9:7: Could not create function .* refused \*\*\* \(hello.js:1\)/m);
  expect(stdout + stderr).not.toContain('horse');
  expect(inBrief(JSON.parse(stdout).steps)).toEqual([
    `CREATE CONFIG_MAP ${globex}/fresh`,
    `CREATE FUNCTION ${acme}/hello FAILED`,
    `CREATE SCHEDULE ${acme}/yearly NOT_SENT`,
    `CREATE SECRET ${acme}/db`,
    `DELETE CONFIG_MAP ${acme}/old NOT_SENT`,
    `DELETE CONFIG_MAP ${globex}/old NOT_SENT`,
    `DETACH TENANT ${initech} NOT_SENT`,
  ]);
  writeFileSync(path('hello.js'), hello['hello.js']);
  expect(await steps('--prune')).toHaveLength(5);
  writeFileSync(path('hello.js'), 'throw new Error();');
  expect((await cli.run('apply')).stderr).toContain('Calls still go to revision 1.');
});

test("a tenant's state leaves out its own contents, while a mistake in the file stops everything", async () => {
  const [name, acme, globex, initech] = newNames('platform', 'acme', 'globex', 'initech');
  const { cli, write, steps } = newProject();
  const domains = { [`${name}.example`]: {} };
  const maps = (...names: string[]) => ({ configMaps: Object.fromEntries(names.map((each) => [each, {}])) });
  const quota = { configmaps: '2' };
  write({
    name,
    tenants: { [acme]: { quota, ...maps('a') }, [globex]: maps('old'), [initech]: { domains } },
  });
  await steps();
  const owner = await server.admin.withNewToken(acme);
  await owner.change(SetConfigMapDocument, { name: 'a', entries: [], manifest: { name: 'mine' } });
  await owner.change(SetConfigMapDocument, { name: 'filler', entries: [] });

  const file = (...names: string[]) => ({
    name,
    tenants: { [acme]: { displayName: 'Acme', quota, domains, ...maps(...names) }, [globex]: maps('new') },
  });
  for (const mistaken of [file('a', 'Upper'), file('a', 'b', 'c')]) {
    write(mistaken);
    expect(await cli.run('apply', '--prune')).toEqual(failure(1, 'so nothing was changed'));
  }
  write(file('a', 'b'));
  expect(await cli.run('apply', '-t', acme)).toEqual(failure(1, 'so nothing was changed'));
  expect((await cli.run('apply', '--prune', '--dry-run')).code).toBe(1);
  const { code, stdout, stderr } = await cli.run('apply', '--prune', '--json');
  expect([code, stderr]).toEqual([1, expect.stringContaining('The contents of 1 tenant were left out')]);
  expect(JSON.parse(stdout).leftOut).toMatchObject([
    { tenant: acme, message: expect.stringContaining('belongs to the manifest "mine"') },
    { tenant: acme, message: expect.stringContaining('has no room') },
  ]);
  // The domain that acme was to get stays with initech.
  expect(inBrief(JSON.parse(stdout).steps)).toEqual([
    `CREATE CONFIG_MAP ${globex}/new`,
    `DELETE CONFIG_MAP ${globex}/old`,
    `UPDATE TENANT ${acme}`,
  ]);
});

test("routes are checked in the style of the code, and a rename tells only the function's last address", async () => {
  const [name, acme] = newNames('platform', 'acme');
  const { cli, write, steps } = newProject({
    'web.mjs': 'export default { fetch: () => new Response("web") };',
  });
  const file = (fn: string, route: object) => ({
    name,
    tenants: {
      [acme]: {
        functions: { [fn]: { path: 'web.mjs', route: '/web', public: true } },
        routes: { other: { ...route, functions: { [fn]: 100 } } },
      },
    },
  });
  write(file('web', { prefix: '/web' }));
  expect(await cli.run('apply', '--dry-run')).toEqual(failure(1, 'is already the route of web-route.\n'));
  write(file('web', { route: '/web' }));
  await steps();
  write(file('site', { route: '/web' }));
  const renamed = await cli.json('apply', '--prune');
  expect(renamed.steps[0]).toMatchObject({ action: 'CREATE', url: expect.stringMatching(/\/web$/) });
  expect([await bodyAt(`${acme}/web/below`), await steps('--prune')]).toEqual(['web', []]);
});

test('shared code is linted once, and all get what was linted although its files change', async () => {
  const names = newNames('acme', 'globex');
  const lints: string[] = [];
  let isBusy = true;
  const outside = await cliThrough(async (request, pass) => {
    if (request.includes('lintArchive')) lints.push(request);
    if (request.includes('onboardTenant')) writeFileSync(path('hello/index.js'), answering("'later'"));
    if (request !== '/uploads' || lints.length === 0 || !isBusy) return pass();
    isBusy = false;
    return Response.json({ error: '10 of your uploads are in progress already.' }, { status: 429 });
  });
  const { write, steps, path } = project(outside, { 'hello/index.js': hello['hello.js'] });
  const tenant = { functions: { hello: { path: 'hello', public: true } } };
  write({ tenants: Object.fromEntries(names.map((name) => [name, tenant])) });
  await steps();
  expect([lints.length, isBusy]).toEqual([1, false]);
  for (const name of names) expect(await bodyAt(`${name}/hello`)).toBe('hello');
  expect(
    (await project(outside).cli.run('apply', '-f', path('tenantry.yaml'), '--dry-run')).stdout,
  ).toContain('2 to update.');
});

test('it sends no mutation that it does not know, and gives up once the server is gone', async () => {
  const names = newNames(...Array(20).fill('acme'));
  let mutations = 0;
  let swap = 'createAdminToken';
  const { cli, write } = project(
    await cliThrough(async (request, pass) => {
      if (request.includes('mutation O')) mutations++;
      if (mutations > 0) throw new Error('The connection is cut.');
      return new Response((await (await pass()).text()).replaceAll('onboardTenant', swap));
    }),
  );
  write({ tenants: Object.fromEntries(names.map((name) => [name, {}])) });
  expect(await cli.run('apply')).toEqual(failure(1, 'The server asks for "createAdminToken"'));
  swap = 'onboardTenant';
  expect(await cli.run('apply')).toMatchObject({
    code: 5,
    stderr: expect.stringContaining('8 steps failed, and 12 were not sent.'),
  });
});

test.each(['new', 'changed'])(
  'the next apply waits for the check of a %s function that an interrupted one left under way',
  async (state) => {
    const [acme] = newNames('acme');
    const gate = await startGate();
    const { cli, write, steps, path } = newProject();
    write({ tenants: { [acme]: { functions: { hello: { path: 'hello.js' } } } } });
    if (state === 'changed') await steps();
    writeFileSync(path('hello.js'), `${loadingAfter(gate.url, 'two')} throw new Error('no database');`);
    const first = cli.start('apply');
    await gate.holding(1);
    expect(await first.interrupt()).toBe(130);

    const polls: string[] = [];
    const watching = await cliThrough((request, pass) => {
      if (request.includes('query Deployment')) polls.push(request);
      return pass();
    });
    const next = watching.with({}, { cwd: path('.'), isTTY: true }).start('apply');
    await expect.poll(() => polls).not.toEqual([]);
    expect(next.stderr).toContain(`… wait for function ${acme}/hello`);
    gate.open();
    expect(await next.ended).toBe(1);
    expect(next.stderr).toContain(state === 'new' ? 'its code fails to load' : 'no database');
  },
);

test('a plan goes in the same prune that takes its last tenant off it', async () => {
  const [name, acme, old, next] = newNames('platform', 'acme', 'old', 'next');
  const { cli, write, steps } = newProject();
  const on = (plan: string) => write({ name, plans: { [plan]: {} }, tenants: { [acme]: { plan } } });
  on(old);
  await steps();
  on(next);
  const { steps: taken, remarks } = await cli.json('apply', '--prune');
  expect([inBrief(taken), remarks]).toEqual([
    [`CREATE PLAN ${next}`, `DELETE PLAN ${old}`, `UPDATE TENANT ${acme}`],
    [],
  ]);
});

suiteNeeding('a build', { npm: ['npm', '--version'] }, () => {
  test('that fails after an interrupted apply fails the next, with its log but not its secret', async () => {
    const [acme] = newNames('acme');
    const gate = await startGate();
    const script = `fetch('${gate.url}').then(() => { console.log('no luck with correct horse'); process.exit(1); });`;
    const { cli, write } = project(
      cliBeside(server).with({ TOKEN: 'correct horse' }),
      builtFiles(script, answering('1')),
    );
    const secrets = { db: { token: { variable: 'TOKEN' } } };
    write({ tenants: { [acme]: { secrets, functions: { app: { path: '.' } } } } });
    const first = cli.start('apply');
    await gate.holding(1);
    await first.interrupt();
    const next = cli.start('apply');
    await expect.poll(() => next.stdout).toContain('1 to wait for.');
    gate.open();
    expect(await next.ended).toBe(1);
    expect(next.stderr).toMatch(/The build of app failed.*no luck with \*\*\*\n/s);
    expect((await cli.run('apply', '--dry-run')).code).toBe(7);
  });
});

test("a tenant that is not active is waited for, and a tenant's token waits out its rate limit", async () => {
  const step = await startStep();
  const own = await startServer({ settings: { ...step.settings(), TENANTRY_REQUESTS_PER_SECOND: '5' } });
  const { cli, write, steps } = project(cliBeside(own));
  step.answer = () => ({ status: 500 });
  write({ tenants: { acme: {} } });
  for (const what of ['Could not create tenant acme', 'The tenant acme did not become ready'])
    expect(await cli.run('apply')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`${what}. It has failed: `),
    });
  step.answer = () => ({ status: 204 });
  await expect.poll(async () => (await own.admin.tenant('acme')).phase).toBe('ACTIVE');
  expect(await steps()).toEqual([]);

  // The burst is 25 requests.
  const { token } = await own.admin.withNewToken('acme');
  write({ configMaps: Object.fromEntries(Array.from({ length: 24 }, (_, n) => [`map-${n}`, { a: 'b' }])) });
  expect(await cli.with({ TENANTRY_TOKEN: token }).ok('apply')).toContain('24 created');
  write({ tenants: { acme: { displayName: 'Acme' } } });
  expect(await cli.with({ TENANTRY_TOKEN: token }).run('apply')).toEqual(failure(4, 'tenantry.yaml:'));
});

suiteNeeding('on a terminal', { script: ['script', '--version'] }, () => {
  test('a prune lists what goes, and asks', async () => {
    const [name, acme] = newNames('platform', 'acme');
    const { cli, write, steps, path } = project(cliBeside(server).with({ KEY: 'hunter2' }));
    const key = { variable: 'KEY' };
    write({
      name,
      tenants: { [acme]: { secrets: { db: { a: key, b: key } }, configMaps: { old: { a: 'b' } } } },
    });
    await steps();
    write({ name, tenants: { [acme]: { secrets: { db: { a: key } } } } });
    for (const [answer, code, left] of [
      ['\r', 1, 7],
      ['y\r', 0, 0],
    ]) {
      const terminal = cli.onTerminal('apply', '--prune', '-f', path('tenantry.yaml'));
      await expect.poll(() => terminal.shown).toContain('Go on? [y/N]');
      expect(terminal.shown).toContain(`keys of secret ${acme}/db\r\n  config map ${acme}/old`);
      terminal.type(answer);
      expect([await terminal.ended, (await cli.run('apply', '--prune', '--dry-run')).code]).toEqual([
        code,
        left,
      ]);
    }
  });
});

test("the help's two manifests pass every check", async () => {
  const { cli, path } = project(cliBeside(server).with({ STRIPE_KEY: 'sk_123' }), hello);
  const [forOne, forMany] = (await cli.ok('apply', '--help')).match(/^ {2}name: .*?\n\n/gms);
  const { name } = await server.admin.onboard(uniqueName('acme'));
  for (const manifest of [forOne, forMany]) {
    writeFileSync(path('tenantry.yaml'), manifest);
    const { code, stderr } = await cli.with({ TENANTRY_TENANT: name }).run('apply', '--dry-run');
    expect(code, stderr).toBe(7);
  }
});

suiteNeeding("the manual's recipe for CI", { bash: ['bash', '--version'] }, () => {
  test('runs as written', async () => {
    const page = readFileSync('docs/guides/manifests.md', 'utf8');
    const blocksIn = (text: string, language: string) =>
      [...text.matchAll(new RegExp(`\`\`\`${language}\\n(.*?)\`\`\``, 'gs'))].map((match) => match[1]);
    const [tokens, onPullRequest, onMain, onSchedule] = blocksIn(page.split('## Deploying from CI')[1], 'sh');
    const { cli, path } = newProject({ ...hello, 'tenantry.yaml': blocksIn(page, 'yaml')[0] });
    await server.admin.onboard('acme');
    function job(script: string, variables: Record<string, string>) {
      const env = { PATH: process.env.PATH, HOME: temporaryDirectory(), ...variables };
      const command = `tenantry() { '${process.execPath}' '${resolve('dist/main.js')}' "$@"; }\n${script}`;
      return outcomeOf(watched(spawn('bash', ['-e', '-c', command], { cwd: path('.'), env })));
    }
    const made = await job(`${tokens}echo $READ_TOKEN $DEPLOY_TOKEN`, cli.variables);
    const [READ_TOKEN, DEPLOY_TOKEN] = made.stdout.split(/\s/);
    const reading = { TENANTRY_URL: server.admin.url, READ_TOKEN };

    expect(await job(onPullRequest, reading)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('3 to create.'),
    });
    const deployed = await job(onMain, {
      TENANTRY_URL: server.admin.url,
      DEPLOY_TOKEN,
      STRIPE_KEY: 'sk_123',
    });
    expect(deployed).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^acme\/hello +http\S+\/hello$/m),
    });
    expect(await bodyAt('acme/hello')).toBe('hello');
    expect((await job(onSchedule, reading)).code).toBe(0);
    await cli.ok('schedule', 'delete', 'nightly', '-t', 'acme');
    expect((await job(onSchedule, reading)).code).toBe(7);
    expect((await job(onPullRequest, { ...reading, READ_TOKEN: 'tnt_revoked' })).code).toBe(1);
  });
});
