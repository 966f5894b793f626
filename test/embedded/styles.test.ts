// How code gets its style and entrypoint, and keeps them.
import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import { answering, call } from '../support/api.ts';
import { zipped } from '../support/builds.ts';
import { failure, sharedServerAndCli, writeFiles } from '../support/cli.ts';
import { ConsoleUser } from '../support/console.ts';

const { server, newTenant } = sharedServerAndCli();

const app = "require('node:http').createServer((req, res) => res.end(req.method + req.url)).listen(3000);";
const lambda =
  "def helper(): pass\ndef lambda_handler(event, context):\n  return {'statusCode': 200, 'body': str('rawPath' in event)}";

async function tenantWithApi() {
  const { namespace, cli } = await newTenant();
  const change = (verb: string) => async (input: object) => {
    const { data } = await server.admin.raw(
      `mutation ($input: ${verb}FunctionInput!) {
        change: ${verb.toLowerCase()}Function(input: $input) {
          function { style entrypoint buildSecret revision code revisions { style } }
          userErrors { field message }
        }
      }`,
      { input: { namespace, name: 'f', ...input } },
    );
    return data.change.function ?? data.change.userErrors[0];
  };
  return { namespace, cli, create: change('Create'), update: change('Update') };
}

test('a deploy says what it chose, and an update keeps that', async () => {
  const { cli } = await newTenant();
  const path = writeFiles({ 'shop/server.js': app });
  const deploy = (...more: string[]) => cli.run('fn', 'deploy', path('shop'), '--public', ...more);
  const { stdout, stderr } = await deploy();
  expect(stderr).toContain(
    'Its style is app, as told from its files. To choose another, deploy with --style fission or fetch or lambda.',
  );
  expect(stderr).toMatch(/Its route is \S*\/shop\/\*, for every method\./);
  expect((await call(`${stdout.trim()}/a/b`, { method: 'PUT' })).body).toBe('PUT/a/b');

  writeFileSync(path('shop/server.js'), answering('"plain"'));
  expect(await deploy()).toEqual(failure(1, '--style fission'));
  expect((await deploy('--style', 'fission')).stderr).toContain('Its style is fission.\n');
  expect((await call(stdout.trim())).body).toBe('plain');
});

test('a single TypeScript file is deployed, and its mistakes are placed in it', async () => {
  const { cli } = await newTenant();
  const path = writeFiles({
    'hi.ts': 'export default (request: Request): Response => new Response(request.method);',
    'bad.ts': '\nlet a: = 1;',
  });
  expect(await cli.json('fn', 'deploy', path('hi.ts'))).toMatchObject({ style: 'FETCH' });
  expect(await cli.ok('fn', 'invoke', 'hi', '-X', 'put')).toBe('PUT');
  expect(await cli.run('fn', 'deploy', path('bad.ts'))).toEqual(failure(1, `${path('bad.ts')}:2:8: `));
});

test.each([
  ['inline code', { code: lambda }, 'main.lambda_handler'],
  ['a zip', zipped({ 'lambda_function.py': lambda }), 'lambda_function.lambda_handler'],
])('another style for %s needs no code, and finds its own entrypoint', async (_, code, entrypoint) => {
  const { cli, create, update } = await tenantWithApi();
  expect(await create({ language: 'PYTHON', ...code })).toMatchObject({ style: 'LAMBDA', revision: 1 });
  expect(await cli.ok('fn', 'invoke', 'f')).toBe('True');
  expect(await update({ style: 'LAMBDA', buildSecret: '' })).toMatchObject({ revision: 1 });
  expect(await update({ style: 'FISSION' })).toMatchObject({
    entrypoint,
    revisions: [{ style: 'FISSION' }, { style: 'LAMBDA' }],
  });
  expect(await cli.ok('fn', 'invoke', 'f')).toBe('False');
});

test('a build secret needs no code, stays until it is taken away, and is audited with the style', async () => {
  const { cli, create, update } = await tenantWithApi();
  const code = answering('1');
  await cli.ok('secret', 'set', 'npm', 'TOKEN=abcdefgh');
  await create({ language: 'NODEJS', code, style: 'FISSION' });
  expect(await update({ buildSecret: 'npm' })).toMatchObject({ buildSecret: 'npm', revision: 2, code });
  expect(await update({ code: answering('2') })).toMatchObject({ buildSecret: 'npm', revision: 3 });
  expect(await update({ buildSecret: '' })).toMatchObject({ buildSecret: null, revision: 4 });
  expect((await cli.json('audit')).flatMap(({ changes }) => changes)).toEqual(
    expect.arrayContaining([
      { field: 'style', value: 'fission' },
      { field: 'buildSecret', value: 'npm' },
    ]),
  );
});

test('what cannot be is refused by name', async () => {
  const { namespace, create, update } = await tenantWithApi();
  const refused = (field: string, text: string) => ({
    field: ['input', field],
    message: expect.stringContaining(text),
  });
  expect(await create({ language: 'PYTHON', code: lambda, style: 'FETCH' })).toEqual(
    refused('style', 'python has no style "fetch". It has fission, app, lambda.'),
  );
  const spec = { version: 3, runtime: { image: 'example/perl' } };
  await server.cluster.create(kinds.environment, { metadata: { namespace, name: 'own' }, spec });
  expect(await create({ environment: 'own', code: '1', style: 'APP' })).toEqual(
    refused('style', 'An environment with its own image has no style "app".'),
  );
  expect(await create({ language: 'NODEJS', code: 'export default (a: Request) => 1' })).toEqual(
    refused('code', 'This is TypeScript'),
  );
  await create({ language: 'PYTHON', code: lambda });
  expect(await update({ style: 'FETCH' })).toEqual(refused('style', 'no style "fetch"'));
  expect(await update({ buildSecret: 'no such' })).toEqual(refused('buildSecret', '"no such"'));
});

test("the console's API keeps Fission's style unless one is stated", async () => {
  const { namespace, cli } = await newTenant();
  const { token } = await server.admin.withNewToken(namespace);
  const styleOf = async (name: string, more = {}) => {
    await new ConsoleUser(server, token).deploy(name, { code: app, ...more });
    return (await cli.json('fn', 'get', name, '-t', namespace)).style;
  };
  expect([await styleOf('a'), await styleOf('b', { style: 'app' })]).toEqual(['FISSION', 'APP']);
});

test('each language lists its styles', async () => {
  const { data } = await server.admin.raw('{ languages { language styles } }');
  expect(data.languages).toContainEqual({ language: 'RUBY', styles: ['FISSION', 'APP'] });
});

test.each(['POOLMGR', 'NEWDEPLOY'])(
  'a Lambda handler of %s has its globals to itself, unless it is given more calls at once',
  async (executor) => {
    const { namespace, create, update } = await tenantWithApi();
    const code = `let running = 0;
      exports.handler = async (event, context) => {
        const others = running++;
        await new Promise((resolve) => setTimeout(resolve, 20));
        running--;
        return others;
      };`;
    await create({ language: 'NODEJS', code, public: true, executor, maxInstances: 1 });
    const atOnce = async () =>
      (await server.admin.send(`{ function(namespace: "${namespace}", name: "f") { requestsPerInstance } }`))
        .requestsPerInstance;
    async function overlaps(): Promise<boolean> {
      const answers = await Promise.all(
        Array.from({ length: 6 }, () => call(`${server.routerUrl}/${namespace}/f`)),
      );
      expect(answers.map(({ status }) => status)).toEqual(Array(6).fill(200));
      return answers.some(({ body }) => body !== '0');
    }
    expect([await overlaps(), await atOnce()]).toEqual([false, 1]);

    await update({ requestsPerInstance: 100 });
    expect(await atOnce()).toBe(100);
    await expect.poll(overlaps).toBe(true);
  },
);
