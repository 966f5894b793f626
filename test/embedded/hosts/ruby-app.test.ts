import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { withoutCallTags } from '../../../src/workloads/call-tags.ts';
import { hostChecks } from '../../support/host-checks.ts';
import { type Call, type Code, startHostProcess, writeCode } from '../../support/host-process.ts';
import { suiteNeeding } from '../../support/needs.ts';

const HOST = resolve('src/runtimes/ruby/host.rb');
/** GEM_PATH lets these tests be run on another version of Rack and Sinatra than the machine's. */
const command = ['env', `GEM_PATH=${process.env.GEM_PATH ?? ''}:`, 'ruby', HOST];
const checks = hostChecks('ruby', command);
const serve = (code: Code, entrypoint = '') => checks.serve(code, entrypoint, 'app');
const MEGABYTE = 2 ** 20;

/** What the router adds for an app. */
const routed = {
  host: 'shop.example.com',
  'x-forwarded-prefix': '/acme/caf%C3%A9',
  'x-forwarded-proto': 'https',
  'x-forwarded-host': 'shop.example.com',
  'x-forwarded-for': '203.0.113.7',
  'x-real-ip': '203.0.113.7',
};
const to = (path: string, call: Call = {}): Call => ({
  path,
  ...call,
  headers: { ...routed, ...call.headers },
});

/** Answers with the Ruby expression in the header X-Do. */
const evaluator = (middleware = '') => `require 'digest'\n${middleware}
  def ok(value) = [200, {}, [value.to_json]]
  run ->(env) { input = env['rack.input']; eval(env['HTTP_X_DO']) }`;
const doing = (expression: string, { headers, ...call }: Call = {}) =>
  to('/', { ...call, headers: { ...headers, 'x-do': expression } });

const ROUTES = `
  get('/') { 'home' }
  get('/users/:name') { { name: params[:name], link: url('/next'), ip: request.ip }.to_json }
  get('/old') { redirect to('/new') }
  get('/page') { erb :page }
  get('/mode') { settings.environment.to_s }
  get('/cookies') { response.set_cookie('a', '1'); response.set_cookie('b', '2'); request.cookies['c'] }
  get('/events') { stream { |out| out << 'a' << 'b' } }
  get('/fail') { raise 'deliberate' }
  post('/form') { request.body.rewind; [params[:a][:b], request.body.read].to_json }
  post('/file') { params[:file][:tempfile].read }
`;
const assets = { 'views/page.erb': '<%= 1 + 1 %>', 'public/style.css': 'a {}' };
const sinatraApps = {
  classic: {
    ...assets,
    'app.rb': `require 'sinatra'\nset :run, true\n${ROUTES}`,
    'config.ru': "require 'app'\nuse Rack::Lint\nrun Sinatra::Application",
  },
  modular: {
    ...assets,
    'app.rb': `require 'sinatra/base'\nclass App < Sinatra::Base\n${ROUTES}\nrun! if app_file == $0\nend`,
    'config.ru': "require_relative 'app'\nuse Rack::Lint\nrun App",
  },
};

suiteNeeding('Ruby apps', { Sinatra: ['ruby', '-rsinatra/base', '-e', ''] }, () => {
  test.each(Object.entries(sinatraApps))('a %s Sinatra app runs as it is', async (_, code) => {
    const host = await serve(code);
    const form = new FormData();
    form.append('file', new Blob(['é'.repeat(MEGABYTE)]), 'a.txt');
    const upload = new Response(form);
    const base = 'https://shop.example.com/acme/caf%C3%A9';
    const cases: [Call, object][] = [
      [to('/'), { status: 200, body: 'home' }],
      [to('/', { method: 'HEAD' }), { body: '', headers: { 'content-length': '4' } }],
      [to('/users/Zo%C3%AB'), { body: `{"name":"Zoë","link":"${base}/next","ip":"203.0.113.7"}` }],
      [to('/old'), { status: 302, headers: { location: `${base}/new` } }],
      [to('/page'), { body: '2' }],
      [to('/style.css'), { body: 'a {}', headers: { 'content-length': '4' } }],
      [to('/mode'), { body: 'production' }],
      [
        to('/cookies', { headers: { cookie: 'c=3' } }),
        {
          body: '3',
          headers: { 'set-cookie': [expect.stringMatching(/^a=1/), expect.stringMatching(/^b=2/)] },
        },
      ],
      [to('/events'), { body: 'ab', headers: { 'transfer-encoding': 'chunked' } }],
      [to('/absent'), { status: 404 }],
      [
        to('/file', {
          method: 'POST',
          headers: Object.fromEntries(upload.headers),
          body: Buffer.from(await upload.arrayBuffer()),
        }),
        { status: 200, body: 'é'.repeat(MEGABYTE) },
      ],
      [to('/fail'), { status: 500, body: '<h1>Internal Server Error</h1>' }],
    ];
    for (const [call, expected] of cases)
      expect(await host.call(call), call.path ?? '').toMatchObject(expected);

    const { exitCode, stderr } = await host.stop();
    expect(exitCode).toBe(0);
    expect(withoutCallTags(stderr)).toMatch(/deliberate:\n\tapp\.rb:\d+:in /);
    expect(stderr).not.toMatch(/deployarchive|tenantry_host|taken the stage/);
  });

  test('Sinatra reads a form, and then its bytes', async () => {
    const host = await serve({ ...sinatraApps.modular, 'config.ru': "require 'app'\nrun App" });
    const headers = { 'content-type': 'application/x-www-form-urlencoded' };
    const { body } = await host.call(to('/form', { method: 'POST', headers, body: 'a[b]=%C3%A9' }));
    expect(JSON.parse(body)).toEqual(['é', 'a[b]=%C3%A9']);
  });

  test.each(['RACK_ENV', 'APP_ENV'])('%s chooses another mode', async (name) => {
    const host = await startHostProcess(command, { [name]: 'staging' });
    await host.specialize({
      filepath: writeCode(host.folder, sinatraApps.modular),
      functionName: '',
      style: 'app',
    });
    expect((await host.call(to('/mode'))).body).toBe('staging');
  });

  test('bare Rack gets an environment that Rack::Lint accepts', async () => {
    const host = await serve({ 'web/site.ru': evaluator('use Rack::Lint') }, 'web/site.ru');
    const keys = 'SCRIPT_NAME PATH_INFO QUERY_STRING SERVER_NAME SERVER_PORT REMOTE_ADDR rack.url_scheme';
    const headers = { 'x-do': `ok env.values_at(*%w[${keys}])`, 'x-text': 'caf\xe9' };
    const ask = async (call: Call) => JSON.parse((await host.call(call)).body).join(' ');
    expect(await ask(to('/a%2Fb?c=%20', { headers }))).toBe(
      '/acme/caf%C3%A9 /a%2Fb c=%20 shop.example.com 443 203.0.113.7 https',
    );
    expect(await ask({ headers: { ...headers, host: '[::1]:8080' } })).toBe(' /  [::1] 8080 127.0.0.1 http');

    const reading =
      'ok [input.gets, input.read(2), input.read(0), input.read(1, +""), input.read, input.read, input.read(1), input.gets]';
    for (const body of ['one\ntwo three', ['o', 'ne\nt', 'wo three'].map((part) => Buffer.from(part))]) {
      const answer = await host.call(doing(reading, { method: 'POST', body }));
      expect(JSON.parse(answer.body)).toEqual(['one\n', 'tw', '', 'o', ' three', '', null, null]);
    }
  });

  test('answers leave as given, in the conventions of Rack 2 and of Rack 3', async () => {
    const host = await serve(evaluator());
    const cookies = { headers: { 'set-cookie': ['a=1', 'b=2'] } };
    const cases = {
      '[200, { "Set-Cookie" => "a=1\\nb=2" }, []]': cookies,
      '[200, { "set-cookie" => %w[a=1 b=2] }, []]': cookies,
      '[200, { "content-length" => "2" }, %w[a b].each]': { body: 'ab', headers: { 'content-length': '2' } },
      '[200, { "Transfer-Encoding" => "chunked" }, ["1\\r\\na\\r\\n", "0\\r\\n\\r\\n"].each]': { body: 'a' },
      '[200, {}, ->(out) { out.write("a"); out.flush << "b"; out.close }]': { body: 'ab' },
      '[200, {}, ->(out) { Thread.new { sleep 0.05; out << "later"; out.close } }]': { body: 'later' },
      '[200, {}, Rack::BodyProxy.new(["a"]) { $closed = true }]': { body: 'a' },
      'ok $closed': { body: 'true' },
      '[200, { "content-length" => "1" }, ["ab"].each]': { status: 500 },
    };
    for (const [expression, expected] of Object.entries(cases))
      expect(await host.call(doing(expression)), expression).toMatchObject(expected);
    await expect(host.call(doing('[200, { "content-length" => "2" }, ["a"].each]'))).rejects.toThrow(
      'aborted',
    );
  });

  test('an app reads a body while it is still being sent, or leaves it unread', async () => {
    const host = await serve(evaluator());
    const echo = '[200, {}, Enumerator.new { |out| input.each { |line| out << line } }]';
    const sending = request({ socketPath: host.socketPath, ...doing(echo), method: 'POST' });
    sending.write('one\n');
    const [response] = await once(sending, 'response');
    sending.end('two\n');
    expect(await text(response)).toBe('one\ntwo\n');

    const ignored = await host.call(doing('ok 1', { method: 'POST', body: 'GET / HTTP/1.1\r\n\r\n' }));
    const next = await host.call(doing('ok 2'));
    expect([ignored.body, next.body, next.connection === ignored.connection]).toEqual(['1', '2', true]);
  });

  test('a body of 100 MB is not held in memory, and a smaller one can be rewound', async () => {
    const host = await serve(evaluator());
    const digest = 'sum = Digest::SHA256.new; piece = +""; sum << piece while input.read(65536, piece)';
    const send = async (expression: string, megabytes: number) => {
      const body = Array(megabytes).fill(randomBytes(MEGABYTE));
      const answer = await host.call(doing(`${expression}; ok sum.hexdigest`, { method: 'POST', body }));
      expect(answer.body).toBe(
        `"${body.reduce((sum, part) => sum.update(part), createHash('sha256')).digest('hex')}"`,
      );
    };
    const peak = () =>
      1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${host.pid}/status`, 'utf8'))?.[1]);
    const before = peak();
    await send(digest, 100);
    expect(peak() - before).toBeLessThan(25 * MEGABYTE);
    await send(`input.read; input.rewind; raise unless input.size == 3 << 20; ${digest}`, 3);
  });

  test('Bundler may choose another version of a library that the host uses', async () => {
    const host = await serve({
      Gemfile: "gem 'json', path: 'vendor/json'",
      'vendor/json/json.gemspec':
        "Gem::Specification.new('json', '99') { |gem| gem.summary = gem.author = 'a' }",
      'config.ru': `require 'bundler/setup'\nrun ->(_) { [200, {}, ['set up']] }`,
    });
    expect((await host.call()).body).toBe('set up');
  });

  test.each<[Code, string | undefined, string | RegExp]>([
    [
      { 'handler.rb': 'def handler = 1' },
      'app',
      'The archive has no rackup file "config.ru". Rackup files found: none. For a handler method, use --style fission.',
    ],
    [
      'def handler = 1',
      'app',
      'config.ru does not call `run` with an app. For a handler method, use --style fission.',
    ],
    ['\nraise "no key"', 'app', 'RuntimeError: no key (config.ru:2)'],
    [
      { 'config.ru': "require 'lib/a'", 'lib/a.rb': '\n\n1 / 0' },
      'app',
      'ZeroDivisionError: divided by 0 (lib/a.rb:3)',
    ],
    [{ 'config.ru': '\na = )' }, 'app', /^SyntaxError: .* \(config\.ru:2\)$/],
    [sinatraApps.modular, undefined, /named "handler".* use --style app with a config\.ru\.$/],
    [{ 'config.ru': '' }, undefined, /no \.rb file.* use --style app with a config\.ru\.$/],
  ])('explains why %j does not load in the style %s', async (code, style, cause) => {
    const { answer } = await checks.load(code, '', style);
    expect(answer).toMatchObject({
      status: 500,
      body: typeof cause === 'string' ? cause : expect.stringMatching(cause),
    });
  });

  test('without the rack gem, the load error says to add it', async () => {
    const { answer } = await hostChecks('ruby', ['ruby', '--disable-gems', HOST]).load('run 1', '', 'app');
    expect(answer.body).toBe("An app needs the rack gem. Add `gem 'rack'` to the Gemfile.");
  });
});
