// The commands that change or show what is deployed, without deploying.
import { expect, test } from 'vitest';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { builtFiles } from '../support/builds.ts';
import { failure, outcomeOf, sharedServerAndCli, writeFiles } from '../support/cli.ts';
import { makeNamespace } from '../support/tenants.ts';
import { zip } from '../support/zip.ts';

const { server, newTenant } = sharedServerAndCli();

const words = (line: string): string[] => line.split(' ');

test('variables come from files and arguments, and change with no new revision', async () => {
  const { cli: elsewhere } = await newTenant();
  const cwd = writeFiles({
    'f.js': answering('JSON.stringify([process.env.A, process.env.B, process.env.C])'),
    '.env': 'A=file\r\nB="two\r\nlines"\r\nC=$Z\r\n',
    'later.env': 'B=later',
    'unclear.env': 'D=1\nB=hunter#2',
    'empty.env': '',
    settings: 'A=1',
  })('.');
  const cli = elsewhere.with({}, { cwd });
  await cli.ok(...words('fn deploy f.js --env A=option --variables-file .env'));
  expect(JSON.parse(await cli.ok('fn', 'invoke', 'f'))).toEqual(['option', 'two\nlines', '$Z']);

  for (const line of [
    'fn deploy f.js',
    'fn deploy f.js --dry-run',
    'fn update f',
    'variable set f',
    'secret set s',
  ])
    expect(await cli.run(...words(`${line} --variables-file unclear.env`))).toEqual(
      failure(1, 'Line 2 of unclear.env has a #'),
    );
  expect(await cli.run(...words('variable set f --variables-file empty.env'))).toEqual(
    failure(1, 'There is nothing in empty.env.'),
  );
  expect((await cli.json(...words('fn deploy . --dry-run'))).files).toEqual(['f.js', 'settings']);
  expect(await cli.run(...words('fn deploy . --name f --variables-file settings'))).toEqual(
    failure(1, 'settings would be deployed as part of the code in "."'),
  );

  const set = await cli.fed(
    'A=piped\nB=piped',
    ...words('variable set f A=1 --variables-file - --variables-file later.env'),
  );
  expect(set.stdout).toBe('f has the variables: A, B, C.\n');
  expect(await cli.run(...words('variable unset f C TYPO'))).toEqual({
    code: 0,
    stdout: 'f has the variables: A, B.\n',
    stderr: 'TYPO was not set.\n',
  });
  expect(await cli.ok('variable', 'list', 'f')).toBe('NAME  VALUE\nA     1\nB     later\n');
  expect(JSON.parse(await cli.ok('fn', 'invoke', 'f'))).toEqual(['1', 'later', null]);
  expect((await cli.json('fn', 'get', 'f')).revisions).toHaveLength(1);
  expect(await cli.run('variable', 'list', 'g')).toEqual(failure(3, 'There is no function named "g"'));

  expect((await cli.json(...words('config set c A=own --variables-file .env'))).entries).toEqual([
    { key: 'A', value: 'own' },
    { key: 'B', value: 'two\nlines' },
    { key: 'C', value: '$Z' },
  ]);
});

test('a function is made in an environment, and its scaling and memory change with no deploy', async () => {
  const { cli } = await newTenant();
  const code = answering('1');
  const path = writeFiles({ 'f.js': code })('f.js');
  expect(await cli.run('environment', 'set', 'large')).toEqual(failure(2, 'needs --language or --image'));
  await cli.ok(...words('environment set large --language nodejs --memory 1Gi --pool-size 0'));
  await cli.ok(...words('environment set large --cpu 500m'));
  await cli.ok(
    'fn',
    'deploy',
    path,
    ...words('--environment large --max-instances 2 --timeout 7 --no-check'),
  );
  expect(await cli.ok('environment', 'list')).toMatch(/\nlarge +nodejs +0 +500m +1Gi +f\n/);
  expect(await cli.run(...words('environment set large --language go'))).toEqual(
    failure(1, 'It cannot change from nodejs to go.'),
  );

  for (const [flag, onceOnly] of [
    ['--once-only', true],
    ['--no-once-only', false],
  ] as const) {
    await cli.ok('fn', 'update', 'f', flag);
    expect(await cli.json('fn', 'get', 'f')).toMatchObject({ onceOnly });
  }
  await cli.ok(
    ...words('fn update f --executor newdeploy --requests-per-instance 3 --idle-timeout 30 --target-cpu 70'),
  );
  await cli.ok(...words('fn update f --memory 300Mi --no-check --job-attempts 5 --public'));
  expect(await cli.json('fn', 'get', 'f')).toMatchObject({
    revision: 1,
    environment: { name: 'large' },
    executor: 'NEWDEPLOY',
    maxInstances: 2,
    requestsPerInstance: 3,
    idleSeconds: 30,
    targetCpuPercent: 70,
    timeoutSeconds: 7,
    memory: '300Mi',
    jobSettings: { maxAttempts: 5 },
    public: true,
  });
  expect(await cli.ok('fn', 'get', 'f')).toMatch(/Scaling +0 to 2 instances, 3 calls at once on each/);
  expect(await cli.ok('fn', 'get', 'f', '--code')).toBe(code);
  expect(await cli.run('fn', 'update', 'f')).toEqual(failure(2, 'Name something to change'));
  expect(await cli.run(...words('fn update f --min-instances 3'))).toEqual(failure(1, 'cannot be above'));

  expect((await cli.run('environment', 'delete', 'large')).code).toBe(1);
  await cli.ok('fn', 'delete', 'f');
  await cli.ok('environment', 'delete', 'large');

  expect(await cli.run(...words('fn deploy --image example.com:5000/acme/shop:1 --port 80'))).toEqual({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(/ as \S+\/shop\n.*cannot run container images/),
  });
  expect(await cli.run('fn', 'deploy', path, '--image', 'shop')).toEqual(failure(2, 'and not both'));
  expect(await cli.run('fn', 'deploy', path, '--port', '80')).toEqual(failure(2, 'need --image'));
});

test('a route is split between functions, changed and deleted, and their calls are shown', async () => {
  const { namespace, cli } = await newTenant();
  for (const name of ['old', 'new'])
    await server.admin.change(op.CreateFunctionDocument, {
      namespace,
      name,
      language: 'NODEJS',
      code: answering(`"${name}"`),
    });
  const url = `${server.routerUrl}/${namespace}/shop`;
  expect(await cli.ok(...words('route set shop --function old=0,new=100 --prefix /shop --public'))).toContain(
    `The public route shop sends GET ${url}/* to`,
  );
  expect(await call(`${url}/cart`)).toEqual({ status: 200, body: 'new' });

  await cli.ok(
    ...words(
      'route set shop --methods get,put --host shop.test --keep-prefix --cors https://a.test --cors-credentials --cors-methods put --cors-headers x-a --cors-expose x-b --cors-max-age 1h',
    ),
  );
  expect(await cli.json('route', 'get', 'shop')).toMatchObject({
    public: true,
    functions: expect.arrayContaining([
      { name: 'old', weight: 0 },
      { name: 'new', weight: 100 },
    ]),
    methods: ['GET', 'PUT'],
    host: 'shop.test',
    keepPrefix: true,
    cors: {
      allowOrigins: ['https://a.test'],
      allowCredentials: true,
      allowMethods: ['PUT'],
      allowHeaders: ['x-a'],
      exposeHeaders: ['x-b'],
      maxAge: '1h',
    },
  });
  expect(await cli.ok('route', 'get', 'shop')).toMatch(
    /Host +shop\.test\n.*CORS:\n {2}Origins +https:\/\/a\.test/s,
  );
  expect(await cli.run(...words('route set shop --function old=90,new=20'))).toEqual(
    failure(1, 'add up to 100'),
  );
  expect(
    await cli.json(
      'route',
      'set',
      'shop',
      '--cors',
      '',
      '--host',
      '',
      ...words('--private --path /one --function old'),
    ),
  ).toMatchObject({ cors: null, host: null, prefix: null, public: false, functions: [{ name: 'old' }] });
  expect(await cli.ok('route', 'list')).toMatch(/\nold-route .*\nshop +private +GET PUT +\S+\/one +old\n$/);
  await cli.ok('route', 'delete', 'shop');
  expect(await cli.run('route', 'get', 'shop')).toEqual(failure(3, 'There is no route named "shop"'));

  await expect.poll(() => cli.ok('fn', 'calls')).toMatch(/^TIME.*\n.* new +GET +200 .*\n$/);
  expect(await cli.json('fn', 'calls', 'old')).toEqual([]);
  await expect.poll(() => cli.ok('fn', 'stats', 'new')).toMatch(/\nTotal +1 +0 /);
  expect(await cli.json(...words('fn stats --since 2d --step 1d'))).toMatchObject({
    stepSeconds: 86_400,
    total: { calls: 1 },
  });
  expect(await cli.json('fn', 'instances')).toMatchObject([{ function: { name: 'new' } }]);
  expect(await cli.json('fn', 'instances', 'old')).toEqual([]);
});

test('a build is run again, also in another environment, and its output can be read later', async () => {
  const { cli } = await newTenant();
  const files = builtFiles('console.log("build", crypto.randomUUID())', answering('1'));
  for (const name of ['old', 'new']) await cli.ok('environment', 'set', name, '--language', 'nodejs');
  const path = writeFiles({ 'f.zip': zip(files) })('f.zip');
  const deployIn = (name: string) =>
    cli.ok('fn', 'deploy', path, '--environment', name, '--no-lint', '--no-check');
  await deployIn('old');
  const logged = async () => /build [\da-f-]{36}/.exec(await cli.ok('fn', 'logs', 'f', '--build'))?.[0];
  const first = await logged();
  await deployIn('new');
  await cli.ok('environment', 'delete', 'old');
  const rebuilt = await cli.run('fn', 'rebuild', 'f');
  const second = await logged();
  expect(new Set([first, second, undefined]).size).toBe(3);
  expect(rebuilt).toEqual({ code: 0, stdout: 'Rebuilt f.\n', stderr: expect.stringContaining(second) });
});

test('every byte value goes to a function and back, in a large body from standard input', async () => {
  const { namespace, cli } = await newTenant();
  const code = `module.exports = async ({ request: { method, headers, rawBody } }) =>
    ({ status: 200, headers: { 'x-got': method + ' ' + headers['content-type'] }, body: rawBody });`;
  await server.admin.deploy({ namespace, name: 'echo', language: 'NODEJS', code });
  const bytes = Buffer.alloc(2 ** 20 + 1, Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)));
  const echo = async (body: Buffer, ...more: string[]) => {
    const { stdout } = await cli.fed(body, ...words('fn invoke echo --json --data-binary'), ...more);
    const { headers, bodyBase64 } = JSON.parse(stdout);
    expect(Buffer.from(bodyBase64, 'base64').equals(body)).toBe(true);
    return headers.find(({ name }) => name === 'x-got').value;
  };
  expect(await echo(bytes, '-')).toBe('POST application/octet-stream');
  expect(await echo(bytes.subarray(0, 256), '@-', '-X', 'put', '-H', 'Content-Type: image/png')).toBe(
    'PUT image/png',
  );
  expect(await echo(Buffer.alloc(0), '-')).toMatch(/^POST /);
  expect(await cli.run('fn', 'invoke', 'echo', '--data-binary', '')).toEqual(
    failure(2, 'Expected some text'),
  );
});

test('on a terminal, a retired tenant is revived only after a yes, and only the one that was asked about', async () => {
  const { admin } = server;
  const { namespace: name, cli } = await newTenant();
  const atTerminal = cli.with({}, { hasKeyboard: true });
  const outcomeAtTerminal = async (...more: string[]) =>
    (await atTerminal.json('tenant', 'onboard', ...more)).outcome;
  const asked = async () => {
    const run = atTerminal.start('tenant', 'onboard', name);
    await expect.poll(() => run.stderr).toContain('is a retired tenant. Revive it');
    return (answer: string) => {
      run.type(`${answer}\r`);
      return run.ended.then(() => outcomeOf(run));
    };
  };
  expect(await outcomeAtTerminal(name)).toBe('UNCHANGED');
  expect(await outcomeAtTerminal(uniqueName('new'))).toBe('CREATED');
  expect(await outcomeAtTerminal(await makeNamespace(server.cluster, 'plain'))).toBe('ADOPTED');

  await admin.retire(name);
  expect(await (await asked())('')).toEqual(failure(1, 'Nothing has changed'));
  // What is sent for a tenant that was live a moment ago.
  expect(await cli.run('tenant', 'onboard', name, '--expect', 'live', '--no-wait')).toEqual(
    failure(1, 'is a retired tenant, so nothing was changed'),
  );

  const answer = await asked();
  await admin.retire(name, 'PURGE');
  await expect.poll(() => admin.refusals(op.OnboardTenantDocument, { name, wait: true })).toEqual([]);
  await admin.retire(name);
  expect(await answer('y')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('nothing was changed'),
  });
  expect(await admin.tenant(name)).toMatchObject({ phase: 'REMOVED' });

  expect(await (await asked())('y')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Revived it'),
  });
  await admin.retire(name);
  expect(await outcomeAtTerminal(name, '--yes')).toBe('REVIVED');
  await admin.retire(name);
  expect(await cli.ok('tenant', 'onboard', name)).toContain(
    'Revived it, with the functions, secrets and tokens',
  );
});

test("the server's status, the count of tenants and a schedule's next runs are shown", async () => {
  const { namespace, cli } = await newTenant();
  expect(await cli.ok('status')).toMatch(/^Status +ready\n.*Backend +embedded\n.*\n {2}nodejs +\d/s);
  const { token } = await server.admin.withNewToken(namespace);
  expect(await cli.with({ TENANTRY_TOKEN: token }).ok('status')).toMatch(/^Languages:\n {2}nodejs /);
  expect((await cli.with({ TENANTRY_TOKEN: 'wrong' }).run('status')).code).toBe(4);

  const { tenancy } = await cli.json('tenant', 'get', namespace);
  await cli.ok('tenant', 'resync', namespace);
  expect(await cli.json('audit', '--tenancy', tenancy, '--action', 'resyncTenant')).toHaveLength(1);
  for (const verb of ['suspend', 'resume', 'retire --no-wait', 'update --display-name x'])
    expect(await cli.run('tenant', ...words(verb), namespace, '--expect-tenancy', 'other')).toEqual(
      failure(1, 'nothing was changed'),
    );
  expect(await cli.run('tenant', 'retire', namespace, ...words('--purge --yes --expect-retired'))).toEqual(
    failure(1, 'nothing was changed'),
  );
  await cli.ok('tenant', 'suspend', namespace, '--expect-tenancy', tenancy);
  expect(await cli.ok('tenant', 'list', '--summary', '--search', namespace)).toMatch(
    /^Tenants +1\nSuspended +1\n.*\nACTIVE +1\n/s,
  );

  expect(await cli.ok('schedule', 'set', 's', '--cron', '30 2 1 1 *', '--dry-run')).toMatch(
    /^(\d{4}-01-01T\d\d:\d\d:00Z \(in \w+\)\n){5}$/,
  );
  expect(await cli.json('schedule', 'list')).toEqual([]);
});
