import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { commands } from '../../src/cli/command-table.ts';
import { packageVersion } from '../../src/lib/package-root.ts';
import { answering } from '../support/api.ts';
import { runNode, startBuiltServer } from '../support/built-server.ts';
import { Cli, failure, startServerAndCli, writeFiles } from '../support/cli.ts';
import { suiteNeeding } from '../support/needs.ts';
import { startServer } from '../support/server.ts';

test('the help lists every command, and a command has examples', async () => {
  const cli = new Cli();
  const [overview, group, own, version] = await Promise.all([
    cli.ok(),
    cli.ok('fn'),
    cli.ok('help', 'fn', 'logs'),
    cli.ok('--version'),
  ]);
  for (const [name, { internal }] of commands) expect(overview.includes(`  ${name} `), name).toBe(!internal);
  expect([group.includes('fn deploy'), group.includes('tenant list')]).toEqual([true, false]);
  expect(own).toMatch(/^Usage: tenantry fn logs <name>.*-f, --follow.*Examples:\n {2}tenantry fn logs/s);
  expect(version).toBe(`${packageVersion()}\n`);
});

test.each([
  ['sevre', 'There is no command "sevre". Did you mean "serve"? See: tenantry --help'],
  ['--json fn list', 'The command comes before flags such as --json.'],
  ['fn list --jsno', 'There is no flag --jsno. Did you mean "--json"? See: tenantry fn list --help'],
  ['fn get', '<name> is missing.'],
  ['fn get a b', '"b" is one argument too many.'],
  ['fn list --tenant --json', '--tenant needs a value.'],
  ['fn deploy f.js --public=false', '--public takes no value.'],
  ['fn logs f --since yesterday', 'Bad value "yesterday" for --since'],
  ['fn list --url localhost', 'Bad value "localhost" for --url'],
  ['tenant retire acme --purge', 'Confirm it with --yes.'],
])('"%s" is a usage error', async (line, message) => {
  expect(await new Cli().run(...line.split(' '))).toEqual(failure(2, message));
});

test('a tenant is onboarded, suspended, resumed and purged, with plain lines in a pipe', async () => {
  const { cli } = await startServerAndCli();
  const progress = await cli.ok('tenant', 'onboard', 'globex', '--quota', 'count/functions.fission.io=3');
  expect(progress).toMatch(/^globex: DISCOVERED.*\nglobex: router ACTIVE.*\nglobex is active\.\n$/s);
  expect(progress).not.toContain('\x1b');
  expect(await cli.json('tenant', 'onboard', 'globex')).toMatchObject({ phase: 'ACTIVE' });
  expect(await cli.ok('tenant', 'get', 'globex')).toMatch(/count\/functions.fission.io +0 of 3\n/);

  await cli.ok('tenant', 'suspend', 'globex');
  expect(await cli.ok('tenant', 'list')).toMatch(/^NAME.*\nacme +ACTIVE +0.*\nglobex +ACTIVE \(suspended\)/);
  expect(await cli.json('tenant', 'resume', 'globex')).toMatchObject({ suspended: false });
  expect(await cli.ok('tenant', 'retire', 'globex', '--purge', '--yes')).toMatch(/REMOVED.*is purged\.\n$/s);

  expect(await cli.run('tenant', 'onboard', 'Bad_')).toEqual(failure(1, '"Bad_" is not a valid name'));
  expect(await cli.run('tenant', 'get', 'nobody')).toEqual(failure(3, 'There is no tenant named "nobody".'));
  expect(await cli.with({ TENANTRY_TENANT: '' }).run('fn', 'get', 'f')).toEqual(
    failure(2, 'Name the tenant'),
  );
});

test('an onboarding that fails, or a retirement that does not end, names the cause', async () => {
  const refuse = () => Promise.reject(new Error('The ledger is away.'));
  const { admin } = await startServer({
    subscribers: [{ name: 'billing', add: refuse, resync: refuse, remove: refuse }],
  });
  const cli = new Cli({ TENANTRY_URL: admin.url, TENANTRY_TOKEN: admin.token });
  expect(await cli.run('tenant', 'onboard', 'acme')).toEqual({
    code: 1,
    stdout: expect.stringContaining('acme: billing FAILED - The ledger is away.'),
    stderr: expect.stringMatching(/acme has failed: .*The ledger is away/),
  });
  // On a busy machine, the second may pass before the retirement has begun.
  await expect
    .poll(() => cli.run('tenant', 'retire', 'acme', '--timeout', '1'))
    .toMatchObject({ code: 1, stderr: expect.stringMatching(/after 1 s.*The ledger is away/) });
});

test('a list goes on past its first page', async () => {
  const { server, cli } = await startServerAndCli();
  const tenants = Array.from({ length: 100 }, (_, index) => ({ name: `t${index}` }));
  await server.admin.change(
    'mutation ($input: OnboardTenantsInput!) { onboardTenants(input: $input) { userErrors { message } } }',
    { tenants },
  );
  expect(new Set((await cli.json('tenant', 'list')).map(({ name }) => name)).size).toBe(101);
});

test('the local admin token goes only to the server that is running beside it', async () => {
  const { server, cli } = await startServerAndCli();
  const heard: Array<string | undefined> = [];
  const other = createServer((request, response) => {
    heard.push(request.headers.authorization);
    response.end('Something else');
  });
  await once(other.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void other.close());
  const url = `http://127.0.0.1:${other.address().port}`;
  const list = (variables: Record<string, string>, ...flags: string[]) =>
    cli.with(variables).run('tenant', 'list', ...flags);

  expect(await list({ TENANTRY_URL: url })).toEqual(failure(4, 'Set TENANTRY_TOKEN'));
  expect(await list({ TENANTRY_ADMIN_TOKEN: 'local' }, '--url', url)).toEqual(
    failure(4, 'Set TENANTRY_TOKEN'),
  );
  expect(await list({ TENANTRY_URL: url, TENANTRY_TOKEN: 'mine' })).toEqual(failure(5, 'not as Tenantry'));
  expect(heard).toEqual(['Bearer mine']);

  expect(await list({ TENANTRY_TOKEN: 'tnt_wrong' })).toEqual(failure(4, 'It came from TENANTRY_TOKEN.'));
  const remote = new Cli().with({
    TENANTRY_URL: `${server.admin.url}/graphql`,
    TENANTRY_TOKEN: server.admin.token,
  });
  expect(await remote.json('tenant', 'list')).toMatchObject([{ name: 'acme' }]);

  const address = join(server.settings.TENANTRY_DATA_DIR, 'server.json');
  chmodSync(address, 0o644);
  expect(await list({})).toEqual(failure(5, 'No server is running'));
  chmodSync(address, 0o600);
  server.child.kill('SIGKILL');
  await server.ended;
  expect(await list({})).toEqual(failure(5, 'No server is running'));
});

test('watching tenants and following logs go on when the server comes back on another port', async () => {
  const { server, cli } = await startServerAndCli();
  await server.admin.deploy({
    namespace: 'acme',
    name: 'f',
    code: answering('console.log(context.request.url)'),
  });
  await cli.ok('fn', 'invoke', 'f', '/before');
  const watch = cli.start('tenant', 'watch');
  const logs = cli.start('fn', 'logs', 'f', '-f');
  await expect.poll(() => watch.stdout).toContain('acme: ACTIVE');
  await expect.poll(() => logs.stdout).toContain('/before');

  server.child.kill();
  await server.ended;
  expect(existsSync(join(server.settings.TENANTRY_DATA_DIR, 'server.json'))).toBe(false);
  const { admin } = await startBuiltServer({ ...server.settings, TENANTRY_PORT: '0' });
  await admin.onboard('globex');
  await cli.ok('fn', 'invoke', 'f', '/after');
  await expect.poll(() => watch.stdout).toContain('globex: ACTIVE');
  await expect.poll(() => logs.stdout.match(/\/\w+$/gm)).toEqual(['/before', '/after']);

  await cli.ok('fn', 'delete', 'f');
  expect(await logs.ended).toBe(0);
});

test("a tenant's token needs no --tenant, does only what its scope allows, and stops when revoked", async () => {
  const { server, cli } = await startServerAndCli();
  await server.admin.onboard('globex');
  await server.admin.deploy({ namespace: 'acme', name: 'f', code: answering('console.log("called")') });
  const token = await cli.ok('token', 'create', 'probe', '--scope', 'invoke', '--expires', '2h');
  expect(token).toMatch(/^tnt_\S+\n$/);
  const tenant = new Cli({ TENANTRY_URL: server.admin.url, TENANTRY_TOKEN: token });
  await tenant.ok('fn', 'invoke', 'f');
  expect(await tenant.json('tenant', 'list')).toMatchObject([{ name: 'acme' }]);
  expect(await tenant.run('fn', 'delete', 'f')).toMatchObject({ code: 4 });
  expect(await tenant.run('tenant', 'onboard', 'initech')).toMatchObject({ code: 4 });

  const followers = [tenant.start('fn', 'logs', 'f', '-f'), tenant.start('tenant', 'watch')];
  await expect.poll(() => followers.every(({ stdout }) => stdout !== '')).toBe(true);
  const [, id] = /\n(\S+) +probe +invoke +admin .* in 2h\n/.exec(await cli.ok('token', 'list'));
  await cli.ok('token', 'revoke', id);
  expect(await Promise.all(followers.map(({ ended }) => ended))).toEqual([4, 4]);
  expect(await cli.json('token', 'list')).toEqual([]);
});

test('client commands load nothing of the server', async () => {
  const path = writeFiles({
    'register.mjs': "import { register } from 'node:module'; register('./hooks.mjs', import.meta.url);",
    'hooks.mjs': `import { appendFileSync } from 'node:fs';
      export function load(url, context, next) {
        appendFileSync(new URL('loaded', import.meta.url), url + '\\n');
        return next(url, context);
      }`,
    'f/index.js': answering('1'),
  });
  const { cli } = await startServerAndCli();
  const traced = cli.with({ NODE_OPTIONS: `--import "${path('register.mjs')}"` });
  /** A bundle stands for the sources that its comments name. */
  const sourcesOf = (url: string): string[] =>
    url.includes('/dist/command/')
      ? (readFileSync(new URL(url), 'utf8').match(/(?<=^\/\/ )(src|node_modules)\/.*/gm) ?? [])
      : [url.replace(/^.*\/dist\/(?<!node_modules.*)(.*)js$/, 'src/$1ts')];
  const loaded = (pattern: RegExp): string[] => {
    const sources = readFileSync(path('loaded'), 'utf8').split('\n').flatMap(sourcesOf);
    return [...new Set(sources.join('\n').match(pattern))].sort();
  };
  const packages = /(?<=node_modules\/)[^/]+/g;

  await traced.ok('tenant', 'list');
  expect(loaded(packages)).toEqual([]);

  await traced.ok('tenant', 'onboard', 'globex');
  await traced.ok('fn', 'deploy', path('f'));
  // Every client command, in one process.
  const loadAll = `const { commands } = await import('./dist/cli/command-table.js');
    for (const [name, { load }] of commands) if (name.includes(' ')) await load();`;
  expect(await runNode(['--input-type=module', '--eval', loadAll], traced.variables).ended).toBe(0);
  expect(loaded(packages)).toEqual(['buffer-crc32', 'graphql-ws', 'ws', 'yazl']);
  expect(loaded(/(?<=^src\/)(?!cli\/(?!serve|banner|logger|demo)).*/gm)).toEqual([
    'client/follow.ts',
    'client/http-methods.ts',
    'lib/duration.ts',
    'lib/errors.ts',
    'lib/json.ts',
    'lib/package-root.ts',
    'lib/refusal.ts',
    'main.ts',
    'storage/data-files.ts',
  ]);
});

suiteNeeding('on a terminal', { "util-linux's script": ['script', '--version'] }, () => {
  test('progress is redrawn in place, a secret is not shown, and a purge needs the name', async () => {
    const { server, cli } = await startServerAndCli();
    const onboarding = cli.onTerminal('tenant', 'onboard', 'globex');
    expect(await onboarding.ended).toBe(0);
    const lastFrame = onboarding.shown.split('\x1b[J').at(-1);
    expect(lastFrame).not.toContain('REGISTERING');
    expect(lastFrame).toContain('\x1b[32mACTIVE');

    const plain = cli.with({ NO_COLOR: '1' }).onTerminal('tenant', 'list');
    await plain.ended;
    expect([plain.shown.includes('globex'), plain.shown.includes('\x1b')]).toEqual([true, false]);

    const secret = cli.onTerminal('secret', 'set', 'db', '--stdin', 'password');
    await expect.poll(() => secret.shown).toContain('(not shown)');
    secret.type('hunter2\r');
    expect(await secret.ended).toBe(0);
    expect(secret.shown).not.toContain('hunter2');

    for (const [typed, code, phase] of [
      ['acme', 1, 'ACTIVE'],
      ['globex', 0, 'REMOVED'],
    ]) {
      const purge = cli.onTerminal('tenant', 'retire', 'globex', '--purge');
      await expect.poll(() => purge.shown).toContain('Type its name');
      purge.type(`${typed}\r`);
      expect([await purge.ended, (await server.admin.tenant('globex')).phase]).toEqual([code, phase]);
    }
  });

  test("a tenant's text cannot send control sequences", async () => {
    const { server, cli } = await startServerAndCli();
    const text = 'a\x1b]0;title\x07b\x9b2Jc\rd\u202e';
    const harmless = 'a\\u001b]0;title\\u0007b\\u009b2Jc';
    const code = answering('console.log(process.env.TEXT) ?? process.env.TEXT');
    await server.admin.deploy({
      namespace: 'acme',
      name: 'f',
      code,
      variables: [{ name: 'TEXT', value: text }],
    });
    expect(await cli.ok('fn', 'invoke', 'f')).toBe(text);

    for (const line of ['fn invoke f', 'fn logs f', 'fn get f', 'fn get f --json']) {
      const terminal = cli.with({ NO_COLOR: '1' }).onTerminal(...line.split(' '));
      expect(await terminal.ended).toBe(0);
      expect(terminal.shown).toContain(harmless);
      expect(terminal.shown.replaceAll('\r\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
    }
    expect((await cli.json('fn', 'get', 'f')).variables).toEqual([{ name: 'TEXT', value: text }]);
  });
});
