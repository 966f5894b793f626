import { once } from 'node:events';
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { packageFile } from '../../../src/lib/package-root.ts';
import { withoutCallTags } from '../../../src/workloads/call-tags.ts';
import { runBuildScript, temporaryFolder, writeSource } from '../../support/build-script.ts';
import { filesIn } from '../../support/builds.ts';
import { hostConformance } from '../../support/conformance.ts';
import { type Call, type Code, startHostProcess } from '../../support/host-process.ts';
import { suiteNeeding } from '../../support/needs.ts';
import { ordinaryNeeds } from '../../support/ordinary-needs.ts';

const command = ['php', packageFile('dist/runtimes/php/host.php')];

async function loadPath(filepath: string, functionName = '') {
  const temporary = temporaryFolder();
  const host = await startHostProcess(command, { TMPDIR: temporary });
  return { ...host, temporary, loaded: await host.specialize({ filepath, functionName }) };
}
const load = (code: Code, entrypoint = '') => loadPath(writeSource(code), entrypoint);

/** A function that writes a PHP expression to the response, as Fission's handlers do. */
const writing = (expression: string, name = 'handler') =>
  `function ${name}($context) { extract($context); $response->getBody()->write(${expression}); }`;

async function upload(): Promise<Call> {
  const form = new FormData();
  form.append('tags[]', 'a');
  form.append('tags[]', 'é');
  form.append('docs[]', new Blob(['one\r\n\r\ntwo'], { type: 'text/plain' }), 'note.txt');
  const encoded = new Response(form);
  const body = Buffer.from(await encoded.arrayBuffer());
  return { method: 'POST', headers: Object.fromEntries(encoded.headers), body };
}

suiteNeeding('the PHP host', { php: ['php', '--version'] }, () => {
  describe('conformance', () => {
    const broken = { code: '<?php\n\nfunction (', cause: /^ParseError: .*\(index\.php:3\)$/ };
    hostConformance({ language: 'php', command, broken, survivesCrash: true });
  });

  describe.each([
    ['a handler', 'index.php::handler'],
    ['a script', 'script.php'],
  ])('the ordinary needs of %s', (_, entrypoint) => {
    ordinaryNeeds({
      start: () => load(filesIn('test/fixtures/needs/php'), entrypoint),
      trace:
        /^[^/]* deliberate in lib\/fail\.php:5\nStack trace:\n#0 lib\/act\.php\(\d+\): .*\n#1 \w+\.php\(\d+\): .*\n(.* (in |\()lib\/fail\.php.*\n)*$/,
      limitsBodies: true,
    });
  });

  test.each([
    ['a script', '<?php\nthrow new Exception("deliberate");'],
    ['a handler', '<?php function handler() {\nthrow new Exception("deliberate"); }'],
    ['a handler that cannot take its argument', '<?php\nfunction handler(int $n) {}'],
    ['a handler that does not load', '<?php function handler() {}\nthrow new Exception("deliberate");'],
  ])('inline code is index.php in the log of %s', async (_, code) => {
    const host = await load(code);
    await host.call();
    const log = withoutCallTags((await host.stop()).stderr);
    expect(log).toContain('index.php:2');
    expect(log).not.toMatch(/deployarchive|\//);
  });

  test('another style than Fission’s does not load', async () => {
    const host = await startHostProcess(command);
    expect(
      await host.specialize({ filepath: writeSource('a'), functionName: '', style: 'app' }),
    ).toMatchObject({
      status: 500,
      body: 'PHP has no style "app". Use --style fission.',
    });
  });

  test('the example greets', async () => {
    const host = await loadPath(packageFile('examples/functions/php'));
    expect((await host.call({ path: '/?name=Ada' })).body).toBe('{"hello":"Ada"}');
  });

  test.each<[string, Code, string]>([
    ['a single script', '<?php echo "yes";', ''],
    ['a single file’s handler', `<?php ${writing('"yes"')}`, ''],
    ['a single file, whatever its name', `<?php ${writing('"yes"', 'run')}`, 'hello.php::run'],
    ['a single file’s function by a bare word', `<?php ${writing('"yes"', 'run')}`, 'run'],
    ['index.php', { 'index.php': 'yes', 'a.php': 'no' }, ''],
    ['the only PHP file', { 'a.php': 'yes', '._a.php': 'no', 'a.txt': 'no' }, ''],
    ['a named file as a script', { 'lib/a.php': `<?php ${writing('"no"')} echo "yes";` }, 'lib/a.php'],
    ['a script that may end before a require', '<?php if (!$_GET) exit("yes"); require "absent.php";', ''],
    [
      'a script that ends in an included file',
      { 'index.php': '<?php require "a"; require "b";', a: 'yes<?php exit;' },
      '',
    ],
    [
      'a script that changes its folder',
      { 'index.php': '<?php chdir("a"); require "./b";', 'a/b': 'yes' },
      '',
    ],
    [
      'a script that sets its include path',
      { 'index.php': '<?php set_include_path("a"); require "b";', 'a/b': 'yes' },
      '',
    ],
    [
      'a script below the top of its include path',
      { 'web/a.php': '<?php require "lib/b";', 'lib/b': 'yes' },
      'web/a.php',
    ],
    ['a handler that declares getallheaders', `<?php function getallheaders() {} ${writing('"yes"')}`, ''],
    ['a script that requires only in a function', '<?php function f() { require "absent.php"; } ?>yes', ''],
    ['a handler in a namespace', `<?php namespace A\\B; ${writing('"yes"')}`, ''],
    ['a script whose handler is a method', '<?php class A { function handler() {} } echo "yes";', ''],
    ['a static method', { 'a.php': `<?php class A { static ${writing('"yes"', 'b')} }` }, 'a.php::A::b'],
    ['a handler with globals', `<?php $a = "yes"; ${writing('$GLOBALS["a"]')}`, ''],
    ['a file with a BOM and CRLF', `\uFEFF<?php\r\nnamespace A;\r\n${writing('"yes"')}\r\n`, ''],
    ['an included file with a BOM', { 'index.php': '<?php require "b/c.php";', 'b/c.php': '\uFEFFyes' }, ''],
  ])('runs %s', async (_, code, entrypoint) => {
    const host = await load(code, entrypoint);
    expect(await host.call(), host.loaded.body).toMatchObject({ status: 200, body: 'yes' });
  });

  test.each<[Code, string, string]>([
    [
      { 'a.php': '', 'b.php': '' },
      '',
      'The archive has no index.php, and no entrypoint names another file. Files found: a.php, b.php.',
    ],
    [{ 'a.php': '' }, 'b.php::run', 'The archive has no file "b.php". Files found: a.php.'],
    [{ 'a.php': '', '../b.php': '' }, '../b.php', 'The archive has no file "../b.php". Files found: a.php.'],
    [{ 'a.php': '' }, 'a.php::run', 'a.php declares no function "run".'],
    [{ 'a.php': '<?php\nthrow new Exception("no key");' }, '::run', 'Uncaught Exception: no key (a.php:2)'],
    [{ 'a.php': '<?php exit;' }, '::run', 'The code called exit while it was loading.'],
  ])('explains why %j does not load as "%s"', async (code, entrypoint, body) => {
    expect((await load(code, entrypoint)).loaded).toMatchObject({ status: 500, body });
  });

  describe('a script', () => {
    test('may declare functions and exit, call after call and many at once', async () => {
      const host = await load('<?php function f() { return $_GET["n"]; } class A {} echo f(); exit("!");');
      const numbers = Array.from({ length: 20 }, (_, n) => n);
      const answers = await Promise.all(numbers.map((n) => host.call({ path: `/?n=${n}` })));
      expect(answers.map(({ body }) => body)).toEqual(numbers.map((n) => `${n}!`));
      expect(await host.stop()).toEqual({ exitCode: 0, stdout: '', stderr: '' });
    });

    test('sees the request as under a web server', async () => {
      const host = await load(`<?php file_put_contents('php://output', json_encode([
        $_GET, $_POST, $_REQUEST, $_COOKIE, file_get_contents('php://input'), getallheaders()['X-Test'],
        $_SERVER['REQUEST_METHOD'], $_SERVER['REQUEST_URI'], $_SERVER['HTTP_X_TEST']]));`);
      const headers = {
        'content-type': 'application/x-www-form-urlencoded',
        cookie: 'c=%C3%A9',
        'x-test': 't',
      };
      const { body } = await host.call({ method: 'POST', path: '/p?a[]=1', headers, body: 'b=x+y' });
      const [get, post] = [{ a: ['1'] }, { b: 'x y' }];
      expect(JSON.parse(body)).toEqual([
        ...[get, post, { ...get, ...post }, { c: 'é' }],
        ...['b=x+y', 't', 'POST', '/p?a[]=1', 't'],
      ]);
      expect(host.log.stderr).toBe('');
    });

    test('can do with the other php:// streams what it could without a web server', async () => {
      const host =
        await load(`<?php $file = fopen('php://temp', 'r+'); fwrite($file, 'abcdef'); ftruncate($file, 4);
        flock($file, LOCK_EX); fflush($file); fseek($file, 1);
        echo json_encode([ftell($file), fstat($file)['size'], fread($file, 9), feof($file), fclose($file)]);`);
      expect(JSON.parse((await host.call()).body)).toEqual([1, 4, 'bcd', true, true]);
      expect((await host.stop()).stderr).toBe('');
    });

    test('receives uploads', async () => {
      const host = await load(`<?php $docs = $_FILES['docs'];
        move_uploaded_file($docs['tmp_name'][0], 'kept');
        echo json_encode([$_POST, $docs['name'], file_get_contents('kept')]);`);
      const { body } = await host.call(await upload());
      expect(JSON.parse(body)).toEqual([{ tags: ['a', 'é'] }, ['note.txt'], 'one\r\n\r\ntwo']);
    });

    test('sets the status, headers and cookies, and answers a large body', async () => {
      const host = await load(`<?php echo str_repeat('x', 1_000_000);
        header('Content-Type: text/csv'); header('Location: /next'); header('X-Gone: 1'); header_remove('x-gone');
        setcookie('a', 'b c', ['path' => '/', 'httponly' => true]); setcookie('d', 'e');
        http_response_code((int) ($_GET['code'] ?? 0));`);
      const { status, headers, bytes } = await host.call();
      expect([status, bytes.length, headers['x-gone']]).toEqual([302, 1_000_000, undefined]);
      expect(headers).toMatchObject({
        'content-type': 'text/csv',
        location: '/next',
        'set-cookie': ['a=b%20c; path=/; httponly', 'd=e'],
      });
      expect((await host.call({ path: '/?code=201' })).status).toBe(201);
    });

    test.each([
      ['throw new Exception("deliberate");', /deliberate.*Stack trace/s],
      ['header("X-A: 1\\r\\nX-B: 2");', /"X-A" has a character that HTTP forbids/],
    ])('fails without its output on %s', async (statement, cause) => {
      const host = await load(`<?php echo "half"; ${statement}`);
      expect(await host.call()).toMatchObject({ status: 500, body: 'Internal server error' });
      await expect.poll(() => host.log.stderr).toMatch(cause);
    });

    test('has $logger', async () => {
      const host = await load('<?php $logger->warning("x"); echo "hello";');
      expect(await host.call()).toMatchObject({ status: 200, body: 'hello' });
      await expect.poll(() => host.log.stderr).toBe('WARNING: x\n');
    });

    test('keeps the headers that a shutdown function sets, and is told of one that comes too late', async () => {
      const host = await load(`<?php register_shutdown_function(function () { header('X-A: 1'); exit('b'); });
        echo 'a'; if ($_GET) flush();`);
      expect(await host.call()).toMatchObject({ body: 'ab', headers: { 'x-a': '1' } });
      expect((await host.call({ path: '/?flush=1' })).body).toBe('ab');
      await expect.poll(() => host.log.stderr).toContain('"X-A: 1" is left out');
    });

    test('answers HEAD with the length that it states', async () => {
      const host = await load("<?php header('Content-Length: 7');");
      expect((await host.call({ method: 'HEAD' })).headers['content-length']).toBe('7');
    });

    test('cuts the connection if it is killed', async () => {
      const host = await load('<?php echo "half"; exec("kill -9 " . getmypid());');
      await expect(host.call()).rejects.toMatchObject({ code: 'ECONNRESET' });
      await expect.poll(() => host.log.stderr).toContain('ended with status 9 before it answered');
    });

    test('has its warnings in the log, with the id of the call, and not in the body', async () => {
      const host = await load('<?php echo "a", $missing, "b";');
      expect((await host.call({ headers: { 'x-request-id': 'a' } })).body).toBe('ab');
      await expect.poll(() => host.log.stderr).toContain('\x1f[a] PHP Warning:  Undefined variable $missing');
    });
  });

  describe('a function', () => {
    test('has nothing that it returns or sets left out of its answer', async () => {
      const host = await load(
        "<?php function handler($context) { extract($context); return eval($_GET['e']); }",
      );
      const json = { 'content-type': 'application/json' };
      const cases = {
        'return "é";': { status: 200, body: 'é', headers: { 'content-type': 'text/plain; charset=utf-8' } },
        'return ["status" => "ok"];': { status: 200, body: '{"status":"ok"}', headers: json },
        'return ["statusCode" => 403, "body" => "no"];': { status: 403, body: 'no' },
        'return ["statusCode" => 403, "a" => 1];': { status: 200, body: '{"statusCode":403,"a":1}' },
        'return ["statusCode" => 200, "headers" => ["content-type" => "text/csv"], "cookies" => ["a=1", "b=2"], "body" => "YSxi", "isBase64Encoded" => true];':
          { body: 'a,b', headers: { 'content-type': 'text/csv', 'set-cookie': ['a=1', 'b=2'] } },
        'header("Content-Type: text/csv"); http_response_code(201); return "a";': {
          status: 201,
          headers: { 'content-type': 'text/csv' },
        },
        'setcookie("b", "2"); header("X-A: 2"); return $response->withHeader("Set-Cookie", "a=1")->withHeader("x-a", "1");':
          { status: 200, headers: { 'set-cookie': ['a=1', 'b=2'], 'x-a': '1' } },
        'return $response->getBody()->write("written");': { body: 'written' },
        'return 42;': { body: '42' },
        'return null;': { status: 200, body: '' },
        'return ["\\xff"];': { status: 500 },
      };
      for (const [e, expected] of Object.entries(cases))
        expect(await host.call({ path: `/?${new URLSearchParams({ e })}` }), e).toMatchObject(expected);
    });

    test('keeps its state between calls, and nothing of the last request', async () => {
      const host = await load(`<?php $n = 0; ${writing('++$GLOBALS["n"] . ($_SERVER["HTTP_X_A"] ?? "")')}`);
      expect((await host.call({ headers: { 'x-a': 'a' } })).body).toBe('1a');
      expect((await host.call()).body).toBe('2');
    });

    test('has its shutdown functions and destructors run on SIGTERM', async () => {
      const host =
        await load(`<?php register_shutdown_function(function () { usleep(200000); echo "done\\n"; });
        $kept = new class { function __destruct() { echo "destroyed\\n"; } }; ${writing('"yes"')}`);
      expect((await host.call()).body).toBe('yes');
      expect(await host.stop()).toEqual({ exitCode: 0, stdout: 'done\ndestroyed\n', stderr: '' });
    });

    test('has every getter of PSR-7, and each `with` changes a copy', async () => {
      const host = await load(`<?php function handler($context) {
        extract($context);
        $changes = [
          [$request, ['Method' => 'PUT', 'RequestTarget' => '*', 'ProtocolVersion' => '2', 'QueryParams' => [1],
            'CookieParams' => [1], 'UploadedFiles' => [1], 'ParsedBody' => [1], 'Body' => $response->getBody()]],
          [$request->getUri(), ['Scheme' => 'https', 'UserInfo' => 'a', 'Host' => 'b', 'Port' => 1, 'Path' => '/c',
            'Query' => 'd', 'Fragment' => 'e']],
        ];
        foreach ($changes as [$subject, $values]) foreach ($values as $name => $value)
          if ($subject->{"with$name"}($value)->{"get$name"}() !== $value || $subject->{"get$name"}() === $value) return $name;
        $file = $request->getUploadedFiles()['docs'][0];
        return [$request->getServerParams()['REQUEST_METHOD'], $response->withStatus(201, 'Made')->getReasonPhrase(),
          $file->getSize(), $file->getError(), $file->getClientMediaType()];
      }`);
      expect((await host.call(await upload())).body).toBe('["POST","Made",10,0,"text/plain"]');
    });

    test('streams a PSR-7 body that does not know its size', async () => {
      const host = await load(`<?php function handler($context) {
        return $context['response']->withStatus(201)->withBody(new class implements Psr\\Http\\Message\\StreamInterface {
          public $pieces = ['a', '', 'b'];
          function getSize() { return null; }
          function eof() { return !$this->pieces; }
          function read() { return array_shift($this->pieces); }
        });
      }`);
      expect(await host.call()).toMatchObject({
        status: 201,
        body: 'ab',
        headers: { 'transfer-encoding': 'chunked' },
      });
    });

    test('gets a PSR-7 request and a PSR-3 logger', async () => {
      const host = await load(`<?php function handler($context) {
        ['request' => $request, 'response' => $response, 'logger' => $logger] = $context;
        $logger->info('Hello {name}', ['name' => 'Zoë', 'n' => 1]);
        $file = $request->getUploadedFiles()['docs'][0];
        $response->getBody()->write(json_encode([
          (string) $request->getUri()->withPort(81), $request->getParsedBody(), $file->getClientFilename(),
          (string) $file->getStream(), $request->withAttribute('a', 1)->getAttributes(), $request->getAttributes()]));
        return 'ignored';
      }`);
      expect(JSON.parse((await host.call({ ...(await upload()), path: '/p?q=1' })).body)).toEqual([
        ...['http://localhost:81/p?q=1', { tags: ['a', 'é'] }],
        ...['note.txt', 'one\r\n\r\ntwo', { a: 1 }, []],
      ]);
      await expect.poll(() => host.log.stderr).toBe('INFO: Hello Zoë {"n":1}\n');
      expect(readdirSync(host.temporary)).toEqual([]);
    });
  });

  test.each([
    ['nonsense\r\n\r\n', 400],
    ['POST / HTTP/1.1\r\nContent-Length: -1\r\n\r\n', 400],
    ['POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n', 400],
    ['POST / HTTP/1.1\r\nContent-Length: 99999999999\r\n\r\n', 413],
  ])('refuses %j and carries on', async (request, status) => {
    const host = await load('yes');
    const socket = connect(host.socketPath);
    socket.write(request);
    expect(await text(socket)).toMatch(new RegExp(`^HTTP/1.1 ${status} `));
    expect((await host.call()).body).toBe('yes');
  });

  test('outlives a caller that leaves before its answer', async () => {
    const gate = join(temporaryFolder(), 'gate');
    const host = await load(`<?php error_log('waiting'); while (!file_exists('${gate}')) usleep(10000);
      echo str_repeat('x', 1_000_000);`);
    const socket = connect(host.socketPath);
    socket.write('GET / HTTP/1.1\r\n\r\n');
    await expect.poll(() => host.log.stderr).toContain('waiting');
    await once(socket.destroy(), 'close');
    writeFileSync(gate, '');
    expect((await host.call()).status).toBe(200);
    expect((await host.stop()).exitCode).toBe(0);
  });
});

suiteNeeding('the PHP build', { composer: ['composer', '--no-interaction', '--version'] }, () => {
  const build = (code: Code) =>
    runBuildScript('php', writeSource(code), {
      COMPOSER_HOME: temporaryFolder(),
      COMPOSER_DISABLE_NETWORK: '1',
    });
  const manifest = (fields: object) =>
    JSON.stringify({
      repositories: [{ type: 'path', url: 'packages/*' }, { packagist: false }],
      ...fields,
    });
  const library = (name: string, fields = {}) => JSON.stringify({ name, version: '1.0.0', ...fields });

  test('installs what the function needs, and not what its development does', async () => {
    const { succeeded, log, filepath } = await build({
      'composer.json': manifest({ require: { 'test/greet': '*' }, 'require-dev': { 'test/tool': '*' } }),
      'packages/greet/composer.json': library('test/greet', { autoload: { files: ['greet.php'] } }),
      'packages/greet/greet.php': '<?php function greet() { return "from a dependency"; }',
      'packages/tool/composer.json': library('test/tool'),
      'index.php': `<?php require __DIR__ . '/vendor/autoload.php'; ${writing('greet()')}`,
    });
    expect(succeeded, log).toBe(true);
    expect(existsSync(join(filepath, 'vendor/test/tool'))).toBe(false);
    expect((await (await loadPath(filepath)).call()).body).toBe('from a dependency');
  });

  test('fails with the name of a package that does not exist', async () => {
    const outcome = await build({
      'composer.json': manifest({ require: { 'test/absent': '*' } }),
      'packages/README': '',
    });
    expect(outcome).toMatchObject({ succeeded: false, log: expect.stringContaining('test/absent') });
  });

  test('passes a single file through', async () => {
    expect((await (await loadPath((await build('yes')).filepath)).call()).body).toBe('yes');
  });
});
