import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { packageVersion } from '../../src/lib/package-root.ts';
import { answering } from '../support/api.ts';
import { runNode, startBuiltServer } from '../support/built-server.ts';
import {
  Cli,
  failure,
  outcomeOf,
  sharedServerAndCli,
  startServerAndCli,
  writeFiles,
} from '../support/cli.ts';
import { suiteNeeding } from '../support/needs.ts';
import { startServer } from '../support/server.ts';

const { server, newTenant } = sharedServerAndCli();

/** `tenantry serve` with the tenant `acme`, and commands that know only its data directory and that tenant. */
async function startBuiltServerAndCli() {
  const server = await startBuiltServer({ TENANTRY_ADMIN_TOKEN: '' });
  await server.admin.onboard('acme');
  const cli = new Cli({ TENANTRY_DATA_DIR: server.settings.TENANTRY_DATA_DIR, TENANTRY_TENANT: 'acme' });
  return { server, cli };
}

test('the help lists every command, and each has examples', async () => {
  const cli = new Cli();
  const listedIn = (help: string) =>
    /^Commands:\n(.*?\n)(\n|(?!.))/ms.exec(help)?.[1].match(/(?<=^ {2})\S+/gm);
  const overview = await cli.ok();
  expect(overview).toMatch(/\nGetting started:\n {2}serve .*\nFunctions:\n {2}fn .*\nTenants:\n {2}tenant /s);
  const [serve, ...others] = /^Getting started:.*^Examples:/ms.exec(overview)[0].match(/(?<=^ {2})\S+/gm);
  const groups: Record<string, string | undefined> = {};
  for (const first of others) {
    const seconds = listedIn(await cli.ok('help', first));
    groups[first] = seconds?.join(' ');
    for (const name of seconds?.map((second) => `${first} ${second}`) ?? [first]) {
      const help = await cli.ok(...name.split(' '), '--help');
      expect(help).toMatch(new RegExp(`^Usage: tenantry ${name} .*Examples:\n {2}tenantry ${name}`, 's'));
    }
  }
  expect(serve).toBe('serve');
  expect(groups).toStrictEqual({
    login: undefined,
    apply: undefined,
    logout: undefined,
    whoami: undefined,
    context: 'list use set rename delete',
    init: undefined,
    schema: undefined,
    tenant: 'list get watch onboard update retire suspend resume resync',
    plan: 'set list get delete',
    fn: 'deploy update list get invoke logs calls stats instances promote abort rebuild rollback delete',
    variable: 'set list unset',
    route: 'set list get delete',
    environment: 'set list delete',
    status: undefined,
    job: 'enqueue list get logs wait watch retry cancel',
    schedule: 'set list history delete',
    secret: 'set list delete',
    config: 'set list get delete',
    domain: 'add list remove',
    token: 'create list revoke',
    'admin-token': 'create list revoke',
    webhook: 'create list update enable disable rotate delete test deliveries delivery redeliver recover',
    usage: undefined,
    limit: 'show watch',
    audit: undefined,
    export: undefined,
    import: undefined,
    backup: undefined,
    restore: undefined,
    fission: 'move-archives move-back check',
    completion: undefined,
  });
  expect(await cli.ok('fn')).toBe(await cli.ok('fn', '-h'));
  expect(await cli.ok('help', 'fn', 'logs')).toMatch(/^Usage: tenantry fn logs .*<name>.*-f, --follow/s);
  expect(await cli.ok('--version')).toBe(`${packageVersion()}\n`);
});

test.each([
  ['sevre', "Unknown command 'sevre'. Did you mean serve? See: tenantry --help"],
  ['fn lsit --help', "Unknown command 'lsit'. Did you mean list? See: tenantry fn --help"],
  ['--json fn list', "Unknown option '--json'. The command comes before its options."],
  ['fn list --jsno', "Unknown option '--jsno'. Did you mean --json? See: tenantry fn list --help"],
  ['fn list --token=secret', "Unknown option '--token=…'."],
  ['fn list --\x1b]0;title', "Unknown option '--\\u001b]0;title'."],
  ['fn get', "Missing required argument 'name'."],
  ['fn deploy ', "Missing required argument 'path'."],
  ['fn deploy', "Missing required argument 'path'."],
  ['fn get a b', "Too many arguments for 'get'. Expected 1 argument but got 2."],
  ['fn list --tenant --json', "Option '-t, --tenant <name>' argument missing."],
  ['fn deploy f.js --public=false', "Unknown option '--public=…'."],
  ['fn deploy f.js --public --private', "Option '--private' cannot be used with option '--public'."],
  ['fn logs f --since yesterday', "'--since <when>' argument 'yesterday' is invalid. Expected a span"],
  ['fn list --url localhost', 'Bad value "localhost" for --url'],
  ['tenant retire acme --purge', 'Confirm it with --yes.'],
])('%j is a usage error', async (line, message) => {
  expect(await new Cli().run(...line.split(' '))).toEqual(failure(2, message));
});

test('a tenant is onboarded, suspended, resumed and purged, with plain lines in a pipe', async () => {
  const { cli } = await startServerAndCli();
  const progress = await cli.ok('tenant', 'onboard', 'globex', '--quota', 'count/functions.fission.io=3');
  expect(progress).toMatch(/^globex: DISCOVERED.*\nglobex: router ACTIVE.*\nglobex is active\.\n$/s);
  expect(progress).not.toContain('\x1b');
  expect(await cli.json('tenant', 'onboard', 'globex')).toMatchObject({ phase: 'ACTIVE' });
  expect(await cli.ok('tenant', 'get', 'globex')).toMatch(/functions +0 of 3\n/);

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
  const { server, cli } = await startBuiltServerAndCli();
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
  const { server, cli } = await startBuiltServerAndCli();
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
  expect([await logs.ended, await watch.interrupt()]).toEqual([0, 130]);
});

test("a tenant's token needs no --tenant, does only what its scope allows, and stops when revoked", async () => {
  const [{ namespace, cli }] = await Promise.all([newTenant(), newTenant()]);
  await server.admin.deploy({ namespace, name: 'f', code: answering('console.log("called")') });
  const token = await cli.ok('token', 'create', 'probe', '--scope', 'invoke', '--expires', '2h');
  expect(token).toMatch(/^tnt_\S+\n$/);
  const tenant = new Cli({ TENANTRY_URL: server.admin.url, TENANTRY_TOKEN: token });
  await tenant.ok('fn', 'invoke', 'f');
  expect(await tenant.json('tenant', 'list')).toMatchObject([{ name: namespace }]);
  expect(await tenant.run('fn', 'delete', 'f')).toMatchObject({ code: 4 });
  expect(await tenant.run('tenant', 'onboard', 'initech')).toMatchObject({ code: 4 });

  const followers = [tenant.start('fn', 'logs', 'f', '-f'), tenant.start('tenant', 'watch')];
  await expect.poll(() => followers.every(({ stdout }) => stdout !== '')).toBe(true);
  const [, id] = /\n(\S+) +probe +invoke +admin .* in 2h\n/.exec(await cli.ok('token', 'list'));
  await cli.ok('token', 'revoke', id);
  expect(await Promise.all(followers.map(({ ended }) => ended))).toEqual([4, 4]);
  expect(await cli.json('token', 'list')).toEqual([]);
});

test('a token that can only call needs no --tenant either, and is listed with its functions', async () => {
  const { namespace, cli } = await newTenant();
  await server.admin.deploy({ namespace, name: 'f', code: answering('"called"') });
  const token = await cli.ok('token', 'create', 'shop', '--scope', 'call', '--functions', 'f,g');
  expect(await cli.ok('token', 'list')).toMatch(/ shop +call \(f, g\) +admin /);
  const shop = new Cli({ TENANTRY_URL: server.admin.url, TENANTRY_TOKEN: token });
  expect(await shop.ok('fn', 'invoke', 'f')).toBe('called');
  expect(await shop.run('fn', 'invoke', 'h')).toEqual(failure(4, 'may not call a function named "h"'));
  expect(await shop.run('fn', 'get', 'f')).toEqual(failure(4, 'This needs the scope READ'));
  expect(await cli.run('token', 'create', 'all', '--scope', 'call', '--functions', '')).toEqual(
    failure(1, 'Name 1 to 100 functions'),
  );
});

test('the built command reads a pipe, gives its exit code, and ends quietly when its reader leaves', async () => {
  const { namespace, cli } = await newTenant();
  await server.admin.deploy({ namespace, name: 'f', code: answering('context.request.body.n') });
  const invoke = cli.spawn('fn', 'invoke', 'f', '-d', '@-');
  invoke.child.stdin.end('{"n":1}');
  const watch = cli.spawn('tenant', 'watch');
  const helps = [cli.spawn('--help'), cli.spawn('serve', '--help')];
  for (const { child } of [watch, ...helps]) child.stdout.destroy();
  expect(await Promise.all([invoke, cli.spawn('fn', 'get', 'g'), watch, ...helps].map(outcomeOf))).toEqual([
    { code: 0, stdout: '1', stderr: '' },
    failure(3, 'There is no function named "g"'),
    { code: 0, stdout: '', stderr: expect.not.stringContaining('EPIPE') },
    ...helps.map(() => ({ code: 0, stdout: '', stderr: '' })),
  ]);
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
  const { cli } = await newTenant();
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
  const packages = /(?<=node_modules\/)(@[^/]+\/)?[^/]+/g;
  const succeeds = async (...args: string[]) => expect(await traced.spawn(...args).ended).toBe(0);

  await Promise.all([succeeds('tenant', 'list'), succeeds('fn', 'list')]);
  expect(loaded(packages)).toEqual(['@commander-js/extra-typings', 'commander']);
  // Each file adds about a hundredth to the start. src/cli/common-modules.ts gathers small ones.
  expect(new Set(readFileSync(path('loaded'), 'utf8').match(/^file:.*/gm)).size).toBeLessThan(18);

  // Every group of client commands, in one process.
  const loadAll = `const { commands } = await import('./dist/cli/command-table.js');
    for (const name of ['tenant', 'fn', 'variable', 'route', 'environment', 'status', 'schedule', 'secret', 'config', 'token', 'admin-token', 'webhook', 'usage', 'limit', 'audit', 'fission']) await commands[name].load();`;
  await Promise.all([succeeds('tenant', 'onboard', 'globex'), succeeds('fn', 'deploy', path('f'))]);
  expect(await runNode(['--input-type=module', '--eval', loadAll], traced.variables).ended).toBe(0);
  expect(loaded(packages)).toEqual([
    '@commander-js/extra-typings',
    'buffer-crc32',
    'commander',
    'graphql-ws',
    'ignore',
    'ws',
    'yazl',
  ]);
  expect(loaded(/(?<=^src\/)(?!cli\/(?!serve|banner|logger|demo)).*/gm)).toEqual([
    'client/all-pages.ts',
    'client/csv.ts',
    'client/follow.ts',
    'client/http-methods.ts',
    'client/month.ts',
    'client/printable.ts',
    'client/usage-csv.ts',
    'lib/duration.ts',
    'lib/errors.ts',
    'lib/hash.ts',
    'lib/json.ts',
    'lib/package-root.ts',
    'lib/refusal.ts',
    'main.ts',
    'storage/data-files.ts',
    'workloads/language-styles.ts',
    'workloads/languages.ts',
  ]);
});

test("a tenant's text cannot send control sequences", async () => {
  const { namespace, cli } = await newTenant();
  const text = 'a\x1b]0;title\x07b\x9b2Jc\rd\u202e';
  const harmless = 'a\\u001b]0;title\\u0007b\\u009b2Jc';
  const code = answering('console.log(process.env.TEXT) ?? process.env.TEXT');
  await server.admin.deploy({ namespace, name: 'f', code, variables: [{ name: 'TEXT', value: text }] });
  expect(await cli.ok('fn', 'invoke', 'f')).toBe(text);

  for (const line of ['fn invoke f', 'fn logs f', 'fn get f', 'fn get f --json']) {
    const shown = await cli.with({ NO_COLOR: '1' }, { isTTY: true }).run(...line.split(' '));
    expect(shown).toMatchObject({ code: 0, stdout: expect.stringContaining(harmless) });
    expect((shown.stdout + shown.stderr).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
  }
  expect((await cli.json('fn', 'get', 'f')).variables).toEqual([{ name: 'TEXT', value: text }]);
});

suiteNeeding('on a terminal', { "util-linux's script": ['script', '--version'] }, () => {
  test('progress is redrawn in place, a secret is not shown, and a purge needs the name', async () => {
    const { namespace, cli } = await newTenant();
    const onboarding = cli.onTerminal('tenant', 'onboard', 'initrode');
    expect(await onboarding.ended).toBe(0);
    const lastFrame = onboarding.shown.split('\x1b[J').at(-1);
    expect(lastFrame).not.toContain('REGISTERING');
    expect(lastFrame).toContain('\x1b[32mACTIVE');

    const plain = cli.with({ NO_COLOR: '1' }).onTerminal('tenant', 'list');
    await plain.ended;
    expect([plain.shown.includes('initrode'), plain.shown.includes('\x1b')]).toEqual([true, false]);

    const secret = cli.onTerminal('secret', 'set', 'db', '--stdin', 'password');
    await expect.poll(() => secret.shown).toContain('(not shown)');
    secret.type('hunter2\r');
    expect(await secret.ended).toBe(0);
    expect(secret.shown).not.toContain('hunter2');

    for (const [typed, code, phase] of [
      [namespace, 1, 'ACTIVE'],
      ['initrode', 0, 'REMOVED'],
    ]) {
      const purge = cli.onTerminal('tenant', 'retire', 'initrode', '--purge');
      await expect.poll(() => purge.shown).toContain('Type its name');
      purge.type(`${typed}\r`);
      expect([await purge.ended, (await server.admin.tenant('initrode')).phase]).toEqual([code, phase]);
    }
  });
});
