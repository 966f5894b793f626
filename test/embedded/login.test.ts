import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { publishAddress } from '../../src/cli/local-server.ts';
import { temporaryDirectory } from '../support/backend.ts';
import { Cli, failure, sharedServerAndCli, writeFiles } from '../support/cli.ts';
import { suiteNeeding } from '../support/needs.ts';

const { server, newTenant } = sharedServerAndCli();

/** A user with a home of their own, in an empty folder. */
function newUser() {
  const [HOME, cwd] = [temporaryDirectory(), temporaryDirectory()];
  const cli = new Cli({ HOME }, { cwd });
  async function login(token: string, ...args: string[]) {
    const outcome = await cli.fed(`${token}\n`, 'login', ...args);
    expect(outcome.code, outcome.stderr).toBe(0);
    return outcome;
  }
  return { cli, login, cwd, file: join(HOME, '.config/tenantry/contexts.json') };
}

/** Another server, which notes the token of each request. It accepts any login, or else redirects. */
async function otherServer({ redirectTo = '' } = {}) {
  const heard: Array<string | undefined> = [];
  const viewer = { subject: 'admin', identity: 'other', admin: true, scope: 'MANAGE', namespaceName: null };
  const listener = createServer((request, response) => {
    heard.push(request.headers.authorization?.replace('Bearer ', ''));
    if (redirectTo) response.writeHead(307, { location: redirectTo + request.url }).end();
    else response.end(JSON.stringify({ data: { viewer } }));
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void listener.close());
  return { heard, url: `http://127.0.0.1:${listener.address().port}` };
}

test('a login is checked, kept privately, used, renewed, renamed and ended', async () => {
  const { url, token } = server.admin;
  const [{ namespace, cli: admin }, other] = await Promise.all([newTenant(), newTenant()]);
  const { cli, login, file } = newUser();
  expect(await cli.run('whoami')).toEqual(failure(5, 'run "tenantry login URL"'));
  expect(await cli.fed('tnt_wrong', 'login', url)).toEqual(failure(4, 'It came from standard input.'));
  expect(await cli.fed('', 'login', url)).toEqual(failure(4, 'No token was given'));
  expect(await cli.fed(`${token}\nmore`, 'login', url)).toEqual(failure(4, 'a single line'));
  expect(await cli.fed(token, 'login', url, '-t', 'nobody')).toEqual(failure(3, 'no tenant named "nobody"'));
  expect(await cli.fed(token, 'login', url, '--context', 'a b')).toEqual(failure(2, 'cannot be the name'));
  const mistaken = await cli.run('login', token);
  expect([mistaken.code, mistaken.stderr.includes(token)]).toEqual([2, false]);
  expect(existsSync(file)).toBe(false);

  // As PowerShell saves it.
  const saved = await cli.fed(
    Buffer.from(`\uFEFF${token}\r\n`, 'utf16le'),
    'login',
    `${url}/graphql`,
    '-t',
    namespace,
  );
  const host = new URL(url).host.replace(':', '-');
  expect(saved).toEqual({
    code: 0,
    stdout: `Logged in to ${url} as admin. The current context is ${host}.\n`,
    stderr: '',
  });
  expect([file, dirname(file)].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o700]);
  await cli.ok('context', 'rename', host, 'prod');
  expect(await cli.run('config', 'set', 'shop', 'a=1')).toMatchObject({
    code: 0,
    stderr: `Using the context prod (${url}, default tenant ${namespace}).\n`,
  });
  expect(await admin.json('config', 'list')).toMatchObject([{ name: 'shop' }]);
  expect(await cli.run('tenant', 'retire', namespace, '--purge')).toEqual(
    failure(2, 'Using the context prod'),
  );
  await other.cli.ok('config', 'set', 'shop', 'a=1');
  const audited = async (...flags: string[]) =>
    (await cli.json('audit', '--action', 'setConfigMap', ...flags)).length;
  await expect.poll(() => audited('--all-tenants')).toBe(2);
  expect(await audited()).toBe(1);

  // Another caller gets another context, and the same caller keeps its own.
  const tenantToken = (await admin.ok('token', 'create', 'ci')).trim();
  expect(await cli.fed(tenantToken, 'login', url, '-t', 'globex')).toEqual(failure(4, 'is for the tenant'));
  await login(tenantToken, url);
  expect(await cli.json('whoami')).toMatchObject({ context: host, admin: false, defaultTenant: namespace });
  await login(token, url);
  expect(await cli.json('context', 'list')).toEqual([
    { name: 'prod', url, tenant: namespace, current: true, loggedIn: true },
    { name: host, url, tenant: null, current: false, loggedIn: true },
  ]);
  expect(await cli.run('context', 'rename', host, 'prod')).toEqual(failure(1, 'already a context'));
  expect(await cli.run('context', 'use', 'prd')).toEqual(failure(3, `There are: prod, ${host}.`));
  await cli.ok('context', 'set', '--no-tenant');
  expect(await cli.run('config', 'list')).toEqual(failure(2, 'Name the tenant'));

  await cli.ok('logout');
  expect(readFileSync(file, 'utf8')).not.toContain(token);
  expect(await cli.run('tenant', 'list')).toEqual(failure(4, 'tenantry login --context prod'));
  expect(await cli.ok('context', 'list')).toMatch(/\nprod \* +http\S+ +logged out\n/);
  await login(token);
  expect(await cli.ok('whoami')).toMatch(/Context +prod\nCaller +admin\n/);
  await cli.ok('context', 'delete', 'prod');
  expect(await cli.run('tenant', 'list')).toEqual(failure(5, 'No server is running'));
  expect(readdirSync(dirname(file))).toEqual(['contexts.json']);
});

test('flags, variables and a data directory win over a context, and get neither its token nor its tenant', async () => {
  const { url, token } = server.admin;
  const [{ namespace }, other] = await Promise.all([newTenant(), otherServer()]);
  const { cli, login, cwd } = newUser();
  await login(token, url, '--context', 'prod', '--tenant', namespace);
  const whoami = (variables: Record<string, string>, ...flags: string[]) =>
    cli.with(variables).run('whoami', '--json', ...flags);
  const answer = async (...args: Parameters<typeof whoami>) => JSON.parse((await whoami(...args)).stdout);
  const prod = { url, context: 'prod', defaultTenant: namespace };
  const elsewhere = { TENANTRY_URL: other.url, TENANTRY_TOKEN: 'given' };

  expect(await whoami({}, '--url', other.url)).toEqual(failure(4, `or run: tenantry login ${other.url}`));
  expect(await whoami({ TENANTRY_URL: other.url })).toEqual(failure(4, 'Set TENANTRY_TOKEN'));
  expect(await whoami({ TENANTRY_CONTEXT: 'prod' }, '--url', other.url)).toEqual(
    failure(4, 'Set TENANTRY_TOKEN'),
  );
  expect(await whoami({}, '--url', `${url}/below`)).toEqual(failure(4, 'Set TENANTRY_TOKEN'));
  expect(await whoami({}, '--context', 'prod', '--url', other.url)).toEqual(
    failure(2, 'cannot be used with'),
  );
  expect(await whoami({ ...elsewhere, TENANTRY_CONTEXT: 'prod' })).toEqual(failure(2, 'Unset one'));
  expect(await whoami({ TENANTRY_TOKEN: token })).toEqual(failure(5, 'not used, because of TENANTRY_TOKEN'));
  expect(await whoami({ TENANTRY_DATA_DIR: 'gone' })).toEqual(failure(5, 'No server is running'));
  expect(await whoami({}, '--data-dir', '')).toEqual(failure(5, 'No server is running'));
  expect(await whoami({}, '--context', '')).toEqual(failure(3, 'no context named ""'));
  expect(await cli.run('config', 'list', '--tenant', '')).toEqual(failure(2, 'Name the tenant'));
  expect(await cli.fed('new', 'login', other.url, '--context', 'prod')).toEqual(failure(1, `is for ${url}.`));
  expect(await answer(elsewhere)).toMatchObject({ url: other.url, context: null, defaultTenant: null });
  expect(await answer({}, '--url', `${url}/`)).toMatchObject(prod);
  expect(await answer({ TENANTRY_TENANT: 'globex' })).toMatchObject({ ...prod, defaultTenant: 'globex' });
  expect(await answer({ ...elsewhere, TENANTRY_TENANT: 'globex' }, '--context', 'prod')).toMatchObject(prod);

  // A local server that is down.
  const dataDir = join(cwd, '.tenantry');
  mkdirSync(dataDir);
  expect(await whoami({})).toEqual(failure(5, 'To use it, add --context prod.'));
  expect((await cli.run('context', 'use', 'prod')).stderr).toContain(`still follow ${dataDir}`);
  expect(await answer({ TENANTRY_CONTEXT: 'prod' })).toMatchObject(prod);
  const withdraw = publishAddress(dataDir, other.url, 'embedded');
  expect(await whoami({})).toEqual(failure(4, 'an admin token of its own'));
  writeFileSync(join(dataDir, 'admin-token'), 'local');
  expect(await answer({})).toMatchObject({ url: other.url, context: null, defaultTenant: null });
  const onTerminal = await cli.with({ NO_COLOR: '1' }, { isTTY: true }).run('whoami');
  expect(onTerminal.stderr).toBe(`Using ${dataDir}, and not the context prod.\n`);
  mkdirSync(join(cwd, 'app/src'), { recursive: true });
  const below = cli.with({}, { cwd: join(cwd, 'app/src') });
  expect(await below.json('whoami')).toMatchObject({ url: other.url, context: null });
  withdraw();
  expect(await below.run('whoami')).toEqual(failure(5, `Start one with "tenantry serve" in ${cwd},`));
  expect(other.heard).toEqual(['given', 'local', 'local', 'local']);
});

test('a token follows no redirect, and a running command stays with its server', async () => {
  const { url, token } = server.admin;
  const [{ namespace, cli: admin }, other] = await Promise.all([newTenant(), otherServer()]);
  const redirecting = await otherServer({ redirectTo: other.url });
  const { cli, login } = newUser();
  expect(await cli.fed('secret', 'login', redirecting.url)).toEqual(failure(5, 'answered 307'));
  expect(other.heard).toEqual([]);

  await login(token, url, '--tenant', namespace);
  const path = writeFiles({ 'f.js': 'module.exports = () => ({ status: 200, body: "1" });' });
  const deploying = cli.start('fn', 'deploy', path('f.js'), '--watch', '--no-check', '--no-lint', '--json');
  await expect.poll(() => deploying.stdout).toContain('"revision"');
  await login('second', other.url);
  writeFileSync(path('f.js'), 'module.exports = () => ({ status: 200, body: "2" });');
  await expect.poll(() => admin.json('fn', 'list')).toMatchObject([{ revision: 2 }]);
  expect(other.heard).toEqual(['second']);
});

test('a damaged file is named and kept, and stops only the commands that need it', async () => {
  const { url, token } = server.admin;
  const { cli, login, file } = newUser();
  await login(token, url);
  const whole = readFileSync(file, 'utf8');
  for (const damaged of [whole.slice(0, -10), '', '[]', whole.replace('http:', 'ftp:')]) {
    writeFileSync(file, damaged);
    for (const args of [['login', url], ['logout'], ['context', 'list'], ['tenant', 'list']]) {
      const outcome = await cli.fed(token, ...args);
      expect(outcome).toEqual(failure(1, `Cannot read ${file}: it `));
      expect(outcome.stderr).not.toContain(token);
    }
    expect(readFileSync(file, 'utf8')).toBe(damaged);
  }
  await cli.with({ TENANTRY_URL: url, TENANTRY_TOKEN: token }, { isTTY: true }).ok('tenant', 'list');
  await cli.ok('fn', 'deploy', writeFiles({ 'f/index.js': '' })('f'), '--dry-run');

  writeFileSync(file, `\uFEFF${whole.replaceAll('\n', '\r\n')}`);
  await cli.ok('whoami');
});

test('logins at the same moment are all kept, in the folder that XDG_CONFIG_HOME names', async () => {
  const { url, token } = server.admin;
  const path = writeFiles({ 'tenantry/contexts.json.lock': '' });
  const cli = newUser().cli.with({ XDG_CONFIG_HOME: path('.') });
  const logins = Promise.all(['a', 'b'].map((name) => cli.fed(token, 'login', url, '--context', name)));
  // A login closes the folder to others, and then finds the lock of a command that is still writing.
  await expect.poll(() => statSync(path('tenantry')).mode & 0o777).toBe(0o700);
  writeFileSync(path('tenantry/contexts.json.lock'), JSON.stringify({ contexts: [{ name: 'c', url }] }));
  renameSync(path('tenantry/contexts.json.lock'), path('tenantry/contexts.json'));
  expect(await logins).toMatchObject([{ code: 0 }, { code: 0 }]);
  expect((await cli.json('context', 'list')).map(({ name }) => name).sort()).toEqual(['a', 'b', 'c']);
  expect(await new Cli({}).fed(token, 'login', url)).toEqual(failure(1, 'Set HOME or XDG_CONFIG_HOME'));
});

test('the lock of a login that was killed is taken over', async () => {
  const { login, file } = newUser();
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(`${file}.lock`, '{"contexts":');
  utimesSync(`${file}.lock`, 0, 0);
  await login(server.admin.token, server.admin.url);
  expect(readdirSync(dirname(file))).toEqual(['contexts.json']);
});

test('plain HTTP to another machine gets a warning before the token is read', async () => {
  // With no token, nothing is sent.
  const login = (url: string) => newUser().cli.fed('', 'login', url);
  expect(await login('http://tenantry.invalid')).toEqual(failure(4, 'is plain HTTP'));
  expect((await login('https://tenantry.invalid')).stderr).not.toContain('plain HTTP');
});

suiteNeeding('a login on a terminal', { "util-linux's script": ['script', '--version'] }, () => {
  test('asks for the server and the token, and does not show the token', async () => {
    const terminal = newUser().cli.onTerminal('login');
    await expect.poll(() => terminal.shown).toContain("The server's URL");
    terminal.type(`${server.admin.url}\r`);
    await expect.poll(() => terminal.shown).toContain('(not shown)');
    terminal.type(`${server.admin.token}\r`);
    expect(await terminal.ended, terminal.shown).toBe(0);
    expect(terminal.shown).not.toContain(server.admin.token);
  });
});
