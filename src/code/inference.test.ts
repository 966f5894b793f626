import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pino } from 'pino';
import { afterAll, describe, expect, test } from 'vitest';
import { temporaryDirectory } from '../../test/support/backend.ts';
import { FakeClock, fakeBasics } from '../../test/support/fake-clock.ts';
import { zip } from '../../test/support/zip.ts';
import { defaultUnzipLimits as limits } from '../storage/zip/unzip.ts';
import { Linter } from './linter.ts';
import { vetZip } from './vet-zip.ts';

const lifetime = new AbortController();
const linter = new Linter({
  clock: new FakeClock(),
  log: pino({ level: 'silent' }),
  signal: lifetime.signal,
});
afterAll(() => lifetime.abort());

type Files = Record<string, string | Buffer>;

/** The style, and any entrypoint, that the zip is accepted with. */
async function chosen(language: string, files: Files, wish = {}): Promise<string> {
  const folder = temporaryDirectory();
  const path = join(folder, 'in.zip');
  writeFileSync(path, zip(files));
  const choose = (tree) => linter.choose('a', tree, { language, ...wish });
  const { style, entrypoint } = await vetZip(path, folder, { language, ...wish, limits, choose });
  return `${style} ${entrypoint}`.trim();
}

const manifest = (fields: object) => ({ 'package.json': JSON.stringify(fields) });

describe('Node.js', () => {
  const express = "const express = require('express'); const app = express();";
  const hono = "import { Hono } from 'hono'; const app = new Hono().basePath('/a');";
  const handler = 'module.exports = async (context) => ({ status: 200, body: 1 });';

  test.each([
    ['app', `${express} module.exports = app;`],
    ['app', `${express} app.listen(process.env.PORT);`],
    ['app', `${express} if (require.main === module) app.listen(1); module.exports = app;`],
    ['app', "import Koa from 'koa'; export default new Koa().use(a);"],
    ['app', "import { fastify as make } from 'fastify'; export default await make();"],
    ['app', "import f from 'fastify'; export async function main() { await f().listen({}) }\nmain();"],
    ['app', "import * as http from 'node:http'; export default http.createServer(() => {});"],
    ['app', "const e = __importDefault(require('express')); exports.default = (0, e.default)();"],
    ['app', "import e from 'express'; export function make() { return e() }\nmake().listen(1);"],
    ['app', `${hono} import { serve } from '@hono/node-server'; serve(app);`],
    ['app index.js.api', "import e from 'express'; export const api = e(), port = 1;"],
    ['fetch', `${hono} export default app;`],
    ['fetch', `${hono} export default { port: 1, fetch: app.fetch };`],
    ['fetch', 'export default { async fetch() { return new Response(1) } };'],
    ['fetch', 'export default async (request) => Response.json(await request.json());'],
    ['fetch', 'export default (request) => page(new URL(request.url));'],
    ['fetch', "export default async function handler(req) { return new Response('a') }"],
    ['app', "module.exports = (req, res) => { res.end('a') };"],
    ['fission', 'module.exports = (req, respond) => respond.call(null, 200);'],
    ['fission', 'module.exports = (req, res) => res(200, req.request.url);'],
    ['fission', 'module.exports = (req, res, next) => res.end();'],
    ['fission', 'module.exports = async (req) => ({ status: 200, body: req.body ?? 1 });'],
    ['lambda', 'export const handler = async ({ body }) => ({ statusCode: 200, body });'],
    ['lambda', 'export const handler = async ({ queryStringParameters }) => queryStringParameters;'],
    ['fission', 'export const handler = async ({ request }) => ({ statusCode: 200, body: request.body });'],
    ['lambda', 'export const handler = async (event, context) => 1;'],
    ['lambda', 'exports.handler = async (event) => ({ statusCode: 200 });'],
    ['lambda', 'exports.handler = (event, context, callback) => callback(null, 1);'],
    ['lambda', `${express} exports.handler = require('serverless-http')(app);`],
    ['lambda index.js.hello', 'exports.hello = async (event) => JSON.parse(event.body);'],
    ['fission', `${express} ${handler}`],
    ['fission', `${express} ${handler} if (require.main === module) app.listen(1);`],
    ['fission', `${express} module.exports = ({ request, response }) => app(request, response);`],
    ['fission', `${express} exports.app = app; exports.handler = () => 1;`],
    ['fission', `${express} module.exports = wrap(app); app.listen(1);`],
    ['fission', "export default () => require('http').createServer().listen(0).address();"],
    ['fission', 'export const handler = async (event, context) => event.request.query;'],
    ['fission', 'exports.handler = (event, context) => context(200, 1);'],
    ['fission', 'exports.handler = async (event) => 1;'],
    ['fission', "const a = require('fastify')(); module.exports = () => a.inject('/'); if (dev) a.listen();"],
    ['fission', 'exports.fetch = async (context) => new Response(1);'],
    ['fission', 'exports.fetch = async () => 1;'],
    ['fission', 'export default async () => new Response(1);'],
    ['fission', `// ${express} app.listen(1)\nexports.a = () => "app.listen(1)";`],
    ['fission', 'const a = b, b = a, express = 1; module.exports = a;'],
    ['fission', `${express} app.listen(`],
  ])('%s: %s', async (expected, code) => {
    expect(await chosen('nodejs', { 'index.js': code })).toBe(expected);
    const inline = await linter.choose('a', code, { language: 'nodejs' });
    expect(`${inline.style} ${inline.entrypoint}`.trim()).toBe(expected);
  });

  const built = manifest({ main: 'dist/index.js', scripts: { build: 'tsc' } });
  test.each<[string, string, Files]>([
    [
      'app',
      'passed on',
      { 'index.js': "module.exports = require('./lib')", 'lib/index.js': `${express} module.exports = app` },
    ],
    [
      'app',
      'made by a factory',
      {
        'index.mjs': "import { make } from './a.mjs'; export default make();",
        'a.mjs': "import e from 'express'; export const make = () => { const app = e(); return app; };",
      },
    ],
    [
      'app',
      "from Express's generator",
      {
        ...manifest({ scripts: { start: 'node ./bin/www' } }),
        'bin/www':
          "#!/usr/bin/env node\nvar app = require('../app'); require('http').createServer(app).listen(1);",
        'app.js': `${express} module.exports = app`,
      },
    ],
    [
      'app',
      "from Fastify's generator",
      {
        ...manifest({ main: 'app.js', scripts: { start: 'fastify start -l info app.js' } }),
        'app.js': 'export default async function (fastify, opts) { fastify.register(routes) }',
      },
    ],
    [
      'app',
      'with a helper that sorts first',
      {
        'db.js': 'module.exports = () => 1',
        'server.js': "require('./a').listen(1)",
        'a.js': `${express} module.exports = app`,
      },
    ],
    [
      'app',
      'in src',
      { 'package.json': '{}', 'src/server.ts': "import app from './app.js'; app.listen(1 as number)" },
    ],
    [
      'app',
      'started by an import',
      { 'index.js': "require('./lib/a')", 'lib/a.js': `${express} app.listen(1)` },
    ],
    [
      'fission',
      'in a cycle',
      {
        'index.js': "module.exports = require('./a') // express",
        'a.js': "module.exports = require('./index')",
      },
    ],
    [
      'fission',
      'with a server to try it with',
      {
        ...manifest({ scripts: { start: 'node server.js' } }),
        'hello.js': handler,
        'server.js': `${express} app.listen(1)`,
      },
    ],
    [
      'fission',
      'with no signs, and a server to try it with',
      {
        ...manifest({ scripts: { start: 'node dev.js' } }),
        'index.js': 'module.exports = () => 1',
        'dev.js': `${express} app.listen(1)`,
      },
    ],
    [
      'fetch',
      'that is yet to be built',
      {
        ...built,
        'src/index.ts': `${hono} const a: number = 1; export default app;`,
        'eslint.config.mjs': 'export default []',
      },
    ],
    [
      'fetch',
      'typed',
      { ...built, 'src/index.ts': 'export default async function (\n  r: Request,\n) { return answer(r); }' },
    ],
    [
      'fission',
      "typed as Express's",
      {
        ...built,
        'src/index.ts': "import type { Request } from 'express';\nexport default (r: Request) => 1;",
      },
    ],
    [
      'lambda',
      'typed',
      {
        ...built,
        'src/index.ts':
          "import type { Handler } from 'aws-lambda';\nexport const handler: Handler = async (e) => e.a;",
      },
    ],
    [
      'fission',
      'too large to read',
      {
        'index.js': `${express} app.listen(1); // ${'a'.repeat(2 ** 20)}`,
        'a.js': `${express} app.listen(1)`,
      },
    ],
    [
      'fission',
      'whose main has no signs',
      {
        ...manifest({ main: 'hi.js' }),
        'hi.js': 'module.exports = () => 1',
        'server.js': `${express} app.listen(1)`,
      },
    ],
    [
      'app',
      "with Koa's handlers at its top",
      {
        'home.js': 'module.exports = (ctx) => { ctx.body = 1 }',
        'server.js': "new (require('koa'))().listen(1)",
      },
    ],
  ])('%s: a project %s', async (expected, _, files) => {
    expect(await chosen('nodejs', files)).toBe(expected);
  });

  test('an entrypoint says where to look', async () => {
    const files = { 'index.js': handler, 'web.js': `${express} exports.site = app; exports.run = () => 1;` };
    expect(await chosen('nodejs', files, { entrypoint: 'web.site' })).toBe('app web.site');
    expect(await chosen('nodejs', files, { entrypoint: 'web.run' })).toBe('fission web.run');
  });
});

describe('Python', () => {
  const fastapi = 'from fastapi import (\n  Depends,\n  FastAPI,\n)\napp = FastAPI(\n  title="é = 1",\n)\n';
  const flask = 'import flask\napp = flask.Flask(__name__)\n';
  const view = (name: string) => `@app.get("/")\ndef ${name}():\n  return "a"\n`;
  const factory = (parameters: string) =>
    `from flask import Flask\ndef create_app(${parameters}):\n  a = Flask(__name__)\n  return a\n`;
  const django = (kind: string) =>
    `from django.core.${kind} import get_${kind}_application\napplication = get_${kind}_application()\n`;
  const site = {
    'manage.py': 'def main():\n  raise ImportError()',
    'site/asgi.py': django('asgi'),
    'site/wsgi.py': django('wsgi'),
  };

  test.each<[string, Files]>([
    ['app', { 'main.py': fastapi + view('main') }],
    ['app', { 'main.py': `${fastapi}def main():\n  return uvicorn.run(app)` }],
    ['app', { 'main.py': 'from lib.web import app', 'lib/web.py': fastapi }],
    ['lambda', { 'lambda_function.py': 'def lambda_handler(e, c): return 1', 'app.py': flask }],
    ['app', { 'main.py': `from mangum import Mangum\n${fastapi}lambda_handler = Mangum(app)` }],
    ['app app.app', { 'app.py': flask + view('hello') }],
    ['app', { 'main.py': 'from fastapi import *\nfrom fastapi.responses import *\napp = FastAPI()' }],
    ['app', { 'main.py': 'from lib.web import *\nfrom os import *', 'lib/web.py': fastapi }],
    [
      'app shop:create_app()',
      { 'a.txt': '', 'shop/__init__.py': factory('').replace('import Flask', 'import *') },
    ],
    ['fission', { 'main.py': 'from flask import *\nfrom other import Flask\napp = Flask()' }],
    ['fission', { 'main.py': `from flask import *\napp = Flask(__name__)\n${view('main')}` }],
    ['fission', { 'main.py': 'from lib import *', 'lib.py': 'def main(): return 1', 'dev.py': flask }],
    ['app app.app', { 'app.py': `${flask}app = Wrapper(app)\n${view('index')}` }],
    ['app shop.site', { 'shop.py': 'from starlette.applications import Starlette as S\nsite: S = S()' }],
    ['app app.main.app', { 'app/__init__.py': '', 'app/main.py': `from . import a\n${fastapi}` }],
    [
      'app app.main.app',
      { 'main.py': 'def main():\n  print(1)', 'app/main.py': fastapi, 'tests/main.py': fastapi },
    ],
    ['app shop.main.app', { 'pyproject.toml': '', 'src/shop/main.py': fastapi }],
    [
      'app src.shop.main.app',
      { 'pyproject.toml': '', 'src/shop/main.py': `from src.shop import a\n${fastapi}` },
    ],
    ['app shop:create_app()', { 'requirements.txt': '', 'shop/__init__.py': factory('config=None') }],
    [
      'app wsgi.app',
      {
        'wsgi.py': 'from shop import create_app\napp = create_app("a")',
        'shop/__init__.py': factory('name'),
      },
    ],
    ['app site.wsgi.application', site],
    [
      'app site.asgi.application',
      {
        ...site,
        'site/asgi.py':
          'from channels.routing import ProtocolTypeRouter\napplication = ProtocolTypeRouter({})',
      },
    ],
    ['lambda', { 'lambda_function.py': 'def lambda_handler(event, context):\n  return 1' }],
    [
      'lambda hello.app.lambda_handler',
      { 'a.txt': '', 'hello/app.py': 'def lambda_handler(e, c): return 1' },
    ],
    [
      'lambda handler.handler',
      { 'handler.py': 'def handler(event, context):\n  return {"statusCode": 200}' },
    ],
    ['fission', { 'main.py': 'from flask import request\ndef main():\n  return request.path' }],
    ['fission', { 'main.py': flask + view('main') }],
    ['fission', { 'main.py': `${flask}def main(): return 1` }],
    ['fission', { 'main.py': 'def main(event, context):\n  return {"statusCode": 200}' }],
    [
      'fission',
      {
        'main.py': 'def main():\n  return 1',
        'app.py': flask,
        'lambda_function.py': 'def lambda_handler(e, c): return 1',
      },
    ],
    ['fission', { 'main.py': 'from lib import main\ndef other(): pass', 'app.py': flask }],
    [
      'fission',
      { 'main.py': `"""\n${flask}"""\nif __name__ == '__main__':\n  import flask\n  app = flask.Flask(1)` },
    ],
    ['fission', { 'main.py': 'import flask\napp = b\nb = app' }],
    ['fission app.main', { 'app.py': flask + view('main') }],
    ['fission handler.handler', { 'handler.py': 'def handler(event):\n  return 1', 'dev.py': flask }],
    ['fission a.lambda_handler', { 'a.py': 'def lambda_handler(event, context):\n  return event["query"]' }],
    ['fission app.handler', { 'app.py': 'def handler(): pass', 'b.py': '' }],
    [
      'fission job.run',
      { 'job.py': Buffer.from('# coding: latin-1\n# café\ndef _own(): pass\ndef run(): pass', 'latin1') },
    ],
  ])('%s: %j', async (expected, files) => {
    expect(await chosen('python', files)).toBe(expected);
  });

  test.each([
    [{ entrypoint: 'web:app' }, 'app web:app'],
    [{ entrypoint: 'shop:create_app("a")' }, 'app shop:create_app("a")'],
    [{ entrypoint: '' }, 'fission'],
    [{ style: 'app' }, 'app web.app'],
    [{ style: 'lambda' }, 'lambda main.main'],
    [{ style: 'fission', former: { style: 'app', entrypoint: 'web.app' } }, 'fission'],
    [{ style: 'app', former: { style: 'fission', entrypoint: 'job.run' } }, 'app web.app'],
    [{ style: 'lambda', former: { style: 'fission', entrypoint: 'job.run' } }, 'lambda job.run'],
  ])('with %j, a project that has something of each style is %s', async (wish, expected) => {
    const files = {
      'main.py': 'def main(): return 1',
      'web.py': flask,
      'shop.py': factory('name'),
      'job.py': '',
    };
    expect(await chosen('python', files, wish)).toBe(expected);
  });

  test('only an entrypoint that is left out is guessed', async () => {
    const [code, language] = ['def greet(): return 1', 'python'];
    expect((await linter.choose('a', code, { language })).entrypoint).toBe('main.greet');
    expect((await linter.choose('a', code, { language, entrypoint: '' })).entrypoint).toBe('');
  });
});

const goHandler = (name: string) => `func ${name}(w http.ResponseWriter, r *http.Request) {}`;
test.each<[string, string, Files]>([
  ['ruby', 'app', { 'config.ru': 'run App', 'app.rb': 'def helper = 1' }],
  ['ruby', 'fission', { 'config.ru': 'run App', 'a.rb': 'def handler = 1' }],
  ['ruby', 'fission greet', { 'config.ru': 'run App', 'a.rb': 'def greet(context)\nend' }],
  ['ruby', 'fission', { 'a.rb': 'def helper = 1', 'lib/b.rb': 'def handler = 1' }],
  ['go', 'fission Greet', { 'x.go': goHandler('Greet'), 'x_test.go': goHandler('Fake') }],
  ['go', 'fission', { 'x.go': `var Handler = a\n${goHandler('Greet')}` }],
])('%s is %s: %j', async (language, expected, files) => {
  expect(await chosen(language, files)).toBe(expected);
});

test('code with no hint of another style starts no parser', async () => {
  const basics = fakeBasics();
  const own = new Linter(basics);
  await own.choose('a', 'export default () => ({ status: 200, body: 1 })', { language: 'nodejs' });
  await own.refuseTypeScript('a', 'export default () => ({ status: 200, body: JSON.stringify(1) })');
  await own.choose('a', 'def main(event, context): return 1', { language: 'python' });
  expect(basics.clock.pendingTimers).toBe(0);
});
