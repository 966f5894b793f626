import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { withoutCallTags } from '../../../src/workloads/call-tags.ts';
import { filesIn } from '../../support/builds.ts';
import { hostConformance } from '../../support/conformance.ts';
import { hostChecks, run } from '../../support/host-checks.ts';
import { type Code, startHostProcess, writeCode } from '../../support/host-process.ts';
import { suiteNeeding } from '../../support/needs.ts';
import { ordinaryNeeds } from '../../support/ordinary-needs.ts';

const HOST = resolve('src/runtimes/ruby/host.rb');
const command = ['ruby', HOST];
/** Without RubyGems there is no Rack, as on a stock image. */
const withoutRack = ['ruby', '--disable-gems', HOST];
const { load, serve, build, callExample } = hostChecks('ruby', command);
const says = (body: string, name = 'handler') => `def ${name}\n  '${body}'\nend\n`;
const evaluator = "def handler(context) = eval(context.request.params['e'])";
const evaluating = (e: string) => ({ path: `/a?${new URLSearchParams({ e })}` });

function testRequestAndResponse(host: string[], hasRack: boolean): void {
  test('a handler has a Rack request, a logger and Rack responses', async () => {
    const served = await hostChecks('ruby', host).serve(evaluator);
    const cases = {
      'Rack.respond_to?(:release)': { body: String(hasRack) },
      "context.request.params.values_at('a', 'id').join": { body: 'é42' },
      "context.request.headers.values_at('X-Fission-Params-Id', 'Cookie').join": { body: '42b=1; c=2' },
      "r = context.request; [r.post?, r.path, r.cookies['c'], r.body.tap(&:rewind).read].join": {
        body: 'true/a2a=%C3%A9',
      },
      "context.env['HTTP_X_FORWARDED_PROTO'] = 'https'; context.request.url[0, 8]": { body: 'https://' },
      "context.logger.info('called'); context.env['REQUEST_METHOD']": { body: 'POST' },
      "Rack::Response.new(['a'], 201, { 'b' => 'c' }).finish": {
        status: 201,
        body: 'a',
        headers: { b: 'c' },
      },
      "Rack::Response.new.tap { |r| r.write('a'); r.redirect('/b') }": {
        status: 302,
        body: 'a',
        headers: { location: '/b' },
      },
    };
    const headers = {
      'content-type': 'application/x-www-form-urlencoded',
      cookie: 'b=1; c=2',
      'x-fission-params-id': '42',
      x_fission_params_id: '0',
    };
    for (const [e, expected] of Object.entries(cases)) {
      const answer = await served.call({ ...evaluating(e), method: 'POST', headers, body: 'a=%C3%A9' });
      expect(answer, e).toMatchObject(expected);
    }
    expect((await served.stop()).stderr).toMatch(/^I, .* called\n$/);
  });

  test('text and forms are read by their charset, and the bytes are still there afterwards', async () => {
    const served = await hostChecks('ruby', host).serve(`def handler(context)
      request = context.request
      { text: request.text, a: request.params['a'], bytes: request.body.read.unpack1('H*') }
    end`);
    const post = (type: string, body: Buffer) =>
      served.call({ method: 'POST', headers: { 'content-type': type }, body });
    const form = 'application/x-www-form-urlencoded';
    for (const [type, body, expected] of [
      ['text/plain; charset=iso-8859-1', Buffer.from('café', 'latin1'), { text: 'café' }],
      ['text/plain; charset="UTF-16LE"', Buffer.from('café', 'utf16le'), { text: 'café' }],
      ['text/plain', Buffer.from('café'), { text: 'café' }],
      [`${form}; charset=iso-8859-1`, Buffer.from('a=caf%E9'), { a: 'café' }],
      [form, Buffer.from('a=caf%C3%A9'), { a: 'café' }],
    ] as const) {
      const answer = JSON.parse((await post(type, body)).body);
      expect(answer, type).toMatchObject({ ...expected, bytes: body.toString('hex') });
    }
    expect(await post('text/plain; charset=absent', Buffer.from('a'))).toMatchObject({
      status: 415,
      body: 'The charset "absent" is not supported.',
    });
  });
}

suiteNeeding('the Ruby host', { Ruby: ['ruby', '--version'] }, () => {
  hostConformance({
    language: 'ruby',
    command: withoutRack,
    broken: { code: '\na = )', cause: /^SyntaxError: .*expected.* \(handler\.rb:2\)$/ },
  });
  testRequestAndResponse(withoutRack, false);

  ordinaryNeeds({
    start: async () => hostChecks('ruby', withoutRack).serve(filesIn('test/fixtures/needs/ruby')),
    trace: /^The function failed: RuntimeError: deliberate\n(\tfrom (lib\/fail|handler)\.rb:\d+:in .*\n)+$/,
    limitsBodies: true,
  });

  test('inline code is handler.rb in every trace, whoever prints it', async () => {
    const host = await serve(`def handler
      Thread.new { raise 'in a thread' }.join
    rescue => error
      warn error.backtrace, caller
      raise ArgumentError, __dir__ == Dir.pwd ? 'at home' : 'elsewhere'
    end`);
    await host.call();
    const { stderr } = await host.stop();
    const log = withoutCallTags(stderr);
    expect(log).toMatch(/^handler\.rb:2:in .*in a thread/m);
    expect(log).toMatch(
      /ArgumentError: at home\n\tfrom handler\.rb:5:.*Caused by RuntimeError: in a thread/s,
    );
    expect(log).not.toMatch(/deployarchive|host/);
  });

  test('its folder is first on the load path, even where a file has the name of a library', async () => {
    const host = await serve({
      'a.rb': "require 'csv'\ndef handler = defined?(CSV) ? 'the library' : WHOSE",
      'csv.rb': "WHOSE = 'own'",
    });
    expect((await host.call()).body).toBe('own');
  });

  test('an unknown style does not load', async () => {
    expect((await load(says('a'), '', 'fetch')).answer).toMatchObject({
      status: 500,
      body: 'Ruby has no style "fetch". Use --style fission or app.',
    });
  });

  test('the example greets', async () => {
    expect(await callExample()).toEqual({ hello: 'Ada' });
  });

  test.each<[string, Code, string?]>([
    ['code with a BOM and CRLF', "\uFEFFdef handler\r\n  'right'\r\nend\r\n"],
    ['a named method', says('wrong') + says('right', 'greet'), 'greet'],
    [
      'every file once, except for tests and vendored code',
      {
        'a.rb': "require_relative 'lib/word'\ndef handler = WORD + END_OF_WORD",
        'lib/word.rb': "WORD = 'ri'",
        'z.rb': "END_OF_WORD = 'ght'",
        '._a.rb': '\0)',
        'spec/a_spec.rb': 'raise',
        'vendor/a.rb': 'raise',
      },
    ],
    [
      'code with names that the host uses',
      `class Server; end\nRequest = 1\n${says('', 'load')}${says('right')}`,
    ],
  ])('loads %s', async (_title, code, entrypoint) => {
    const host = await serve(code, entrypoint);
    expect(await host.call()).toMatchObject({ status: 200, body: 'right' });
    expect(await host.stop()).toEqual({ exitCode: 0, stdout: '', stderr: '' });
  });

  test.each<[Code, string, string?]>([
    [{ 'lib/a.rb': '\n1 / 0' }, 'ZeroDivisionError: divided by 0 (lib/a.rb:2)'],
    ["require 'absent'", 'LoadError: cannot load such file -- absent (handler.rb:1)'],
    ["raise 'é /usr/a/b or /api/c'", 'RuntimeError: é b or /api/c (handler.rb:1)'],
    [says('', 'a'), 'The code has no top-level method named "exit". Methods found: a.', 'exit'],
    [{ 'a.txt': '' }, 'The archive has no .rb file to load. Files found: a.txt.'],
    ['def handler(a, b); end', '"handler" needs 2 arguments. A handler takes none, or one.'],
  ])('explains why %j does not load', async (code, body, entrypoint) => {
    const { host, answer } = await load(code, entrypoint);
    expect(answer).toMatchObject({ status: 500, body });
    expect((await host.stop()).stderr).toMatch(/^The function failed to load: \w+: /);
  });

  test.each([
    ['a trap', "trap('TERM') { finish }", 'done\n'],
    ['a trap that a call has set', 'def first_call = Signal.trap(:SIGTERM, proc { finish })', 'done\n'],
    [
      'a trap that calls an earlier one',
      "trap(15) { finish }\nformer = Kernel.trap('TERM') { former.call }",
      'done\n',
    ],
    ['a thread that a trap starts', "trap('TERM') { Thread.new { finish } }", 'done\n'],
    [
      'a trap that exits, and then at_exit',
      "trap('TERM') { puts 'signal'; exit }\nat_exit { finish }",
      'signal\ndone\n',
    ],
    ['at_exit', "trap('HUP') { puts 'wrong' }\nat_exit { finish }", 'done\n'],
  ])('SIGTERM waits for %s, and for no other thread', async (_title, cleanUp, stdout) => {
    const host = await serve(`Thread.new { sleep }
      def finish = sleep(0.2) && puts('done')
      def first_call = nil
      def handler = first_call
      ${cleanUp}`);
    expect((await host.call()).status).toBe(200);
    expect(await host.stop()).toEqual({ exitCode: 0, stdout, stderr: '' });
  });

  test('a result is a Rack triple or a body, and one that cannot be sent is a 500', async () => {
    const host = await serve(evaluator);
    const invalid = {
      status: 500,
      body: 'The function returned an invalid response. Its log has the details.',
    };
    const failed = { status: 500, body: 'Internal server error' };
    const cases = {
      nil: { status: 200, body: '' },
      '{ a: 1 }': { body: '{"a":1}', headers: { 'content-type': 'application/json' } },
      '[200, { "set-cookie" => "a=1\\nb=2" }, ["é", "é".b]]': {
        body: 'éé',
        headers: { 'set-cookie': ['a=1', 'b=2'] },
      },
      '[200, {}, ["a", "", "b"].each]': { body: 'ab', headers: { 'transfer-encoding': 'chunked' } },
      '{ status: 404, a: 1 }': { status: 200, body: '{"status":404,"a":1}' },
      '{ statusCode: 403, body: "no" }': { status: 403, body: 'no' },
      '{ statusCode: 403, body: "no", a: 1 }': { status: 200, body: '{"statusCode":403,"body":"no","a":1}' },
      '{ statusCode: "ok" }': { status: 200, body: '{"statusCode":"ok"}' },
      '{ statusCode: 201, body: { a: 1 } }': { status: 201, body: '{"a":1}' },
      '{ "statusCode" => 200, "headers" => { "Content-Type" => "text/csv" }, "body" => "YSxi", "isBase64Encoded" => true, "cookies" => %w[a=1 b=2], "multiValueHeaders" => { "x-a" => [1, 2] } }':
        { body: 'a,b', headers: { 'content-type': 'text/csv', 'set-cookie': ['a=1', 'b=2'], 'x-a': '1, 2' } },
      '"é".encode("iso-8859-1")': { body: 'é' },
      '[200, { "x-empty" => "" }, []]': { headers: { 'x-empty': '' } },
      '[200, { "Transfer-Encoding" => "chunked" }, ["a"].each]': { body: 'a' },
      '[1, 2]': invalid,
      '[200, {}, [1]]': invalid,
      '[200, { "a" => "b\\rc" }, []]': invalid,
      '[200, {}, Enumerator.new { raise }]': failed,
      exit: failed,
    };
    for (const [e, expected] of Object.entries(cases)) {
      expect(await host.call(evaluating(e)), e).toMatchObject(expected);
    }
    const failsLate = await host.open(evaluating("Enumerator.new { |body| body << 'a'; raise }"));
    await expect(text(failsLate)).rejects.toThrow('aborted');
  });
});

suiteNeeding('the Ruby host with Rack', { Rack: ['ruby', '-rrack', '-e', ''] }, () => {
  testRequestAndResponse(command, true);
});

suiteNeeding('the Ruby build', { Bundler: ['bundle', '--version'] }, () => {
  const gemspec = (name: string) => `Gem::Specification.new('${name}', '1.0') do |gem|
    gem.summary = gem.author = 'a'
    gem.files = Dir['*/*.rb']
    gem.require_paths = Dir['*/']
  end`;

  test.each([false, true])(
    'installs a Gemfile into a result that can be moved (locked: %s)',
    async (locked) => {
      const host = await startHostProcess(command);
      const gem = writeCode(join(host.folder, 'gem'), {
        'greeting.gemspec': gemspec('greeting'),
        'code/greeting.rb': "GREETING = 'installed'",
      });
      const source = writeCode(host.folder, {
        // With every gem in vendor/cache, Bundler needs no source.
        Gemfile: "gem 'greeting'\ngem 'mark', path: 'vendor/mark'\n",
        'vendor/mark/mark.gemspec': gemspec('mark'),
        'vendor/mark/lib/mark.rb': "MARK = '!'",
        'handler.rb': `${locked ? "require 'bundler/setup'" : ''}
        require 'greeting'
        require 'mark'
        def handler = GREETING + MARK`,
      });
      mkdirSync(join(source, 'vendor/cache'));
      await run('gem', ['build', '--output', join(source, 'vendor/cache/greeting-1.0.gem')], { cwd: gem });
      if (locked) await run('bundle', ['install', '--local', '--path', '../first'], { cwd: source });
      // The author's .bundle/config is left, and names a folder that only the author has.
      rmSync(join(host.folder, 'first'), { recursive: true, force: true });

      const { result, files } = await build(host.folder, {});
      expect(files).toContainEqual(expect.stringMatching(/^vendor\/bundle\/ruby\/.*\/greeting-1.0.gemspec$/));
      const filepath = join(host.folder, 'moved');
      renameSync(result, filepath);
      expect(await host.specialize({ filepath, functionName: '' })).toMatchObject({ status: 202, body: '' });
      expect((await host.call()).body).toBe('installed!');
    },
  );

  test('fails on a gem that cannot be had, and names it', async () => {
    const { folder } = await startHostProcess(command);
    await expect(build(folder, { Gemfile: "gem 'absent'" })).rejects.toThrow(/Could not find gem 'absent'/);
  });
});
