import { spawnSync } from 'node:child_process';
import { readdirSync, renameSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { hostConformance } from '../../support/conformance.ts';
import { hostChecks, run } from '../../support/host-checks.ts';
import { type Code, startHostProcess, writeCode } from '../../support/host-process.ts';
import { suiteNeeding } from '../../support/needs.ts';
import { python3 } from '../../support/python-host.ts';

const HOST = resolve('src/runtimes/python/host.py');
/** With -S no installed package can be imported, as on a stock image. */
const command = [python3, '-B', '-S', HOST];
/** Debian's Flask is for Debian's Python, which need not be the first on the PATH. */
const importFlask = ['-c', 'import flask'];
const flaskPython = spawnSync('python3', importFlask).status === 0 ? 'python3' : '/usr/bin/python3';
const withPackages = [flaskPython, '-B', HOST];
const { load, serve, build, callExample } = hostChecks('python', command);
const says = (body: string, name = 'main') => `def ${name}():\n    return "${body}"\n`;
const post = (type: string, body: string | Buffer, path = '/') => ({
  method: 'POST',
  path,
  headers: { 'content-type': type },
  body,
});

suiteNeeding('the Python host', { Python: ['python3', '--version'] }, () => {
  hostConformance({
    language: 'python',
    command,
    broken: { code: '\ndef main(:', cause: /^SyntaxError: .* \(main\.py:2\)$/ },
  });

  test('the example greets', async () => {
    expect(await callExample()).toEqual({ hello: 'Ada' });
  });

  test.each<[string, Code, string?]>([
    ['code with a BOM and CRLF', '\uFEFFdef main():\r\n    return "right"\r\n'],
    ['only the function part for inline code', says('wrong') + says('right', 'b'), 'any.b'],
    ['a bare word as a function of main.py', { 'main.py': says('right', 'b'), 'b.py': says('wrong') }, 'b'],
    [
      'a module in a package',
      { 'a/__init__.py': 'from .b import c', 'a/b.py': 'from .d import c', 'a/d.py': says('right', 'c') },
      'a.b.c',
    ],
    [
      'a module named like a standard one',
      { 'json.py': `import json\njson.dumps\n${says('right')}` },
      'json.main',
    ],
    ['modules named like the host’s', { 'main.py': 'from server import main', 'server.py': says('right') }],
    [
      'code that needs the main thread',
      `import signal\nsignal.signal(signal.SIGHUP, print)\n${says('right')}`,
    ],
    ['a coroutine', `async ${says('right')}`],
    ['a handler with a default', 'def main(word="right"):\n    return word'],
    ['a handler with an optional event', 'def main(event=None, context=None):\n    return event and "right"'],
  ])('loads %s', async (_title, code, entrypoint) => {
    const host = await serve(code, entrypoint);
    expect(await host.call()).toMatchObject({ status: 200, body: 'right' });
    expect(readdirSync(host.folder, { recursive: true }).join()).not.toContain('__pycache__');
    expect(await host.stop()).toEqual({ exitCode: 0, stdout: '', stderr: '' });
  });

  test.each<[Code, string, string?]>([
    [
      { 'main.py': 'import lib.a', 'lib/a.py': '\n1 / 0' },
      'ZeroDivisionError: division by zero (lib/a.py:2)',
    ],
    ['import flask', "ModuleNotFoundError: No module named 'flask' (main.py:1)"],
    ['raise SystemExit("see /usr/a/b\\nor /api/c")', 'SystemExit: see b or /api/c (main.py:1)'],
    [{ 'a.py': says('', 'c') }, 'a.py has no function named "b". Functions found: c.', 'a.b'],
    [
      { 'a.txt': '', 'app/main.py': '' },
      'The archive has no module "main". Files found: a.txt, app/main.py.',
    ],
    [
      { 'a.txt': '', '../b.py': says('') },
      'The archive has no module "...b". Files found: a.txt.',
      '../b.main',
    ],
    ['def main(a, b, c): pass', '"main" needs 3 arguments. A handler takes none, or (event, context).'],
  ])('explains why %j does not load', async (code, body, entrypoint) => {
    expect((await load(code, entrypoint)).answer).toMatchObject({ status: 500, body });
  });

  test.each([
    ['a handler', 'signal.signal(signal.SIGTERM, finish)', 'done\n'],
    [
      'a handler that exits, and then atexit',
      'signal.signal(signal.SIGTERM, lambda *_: sys.exit(print("signal")))\natexit.register(finish)',
      'signal\ndone\n',
    ],
    [
      'a thread that a handler wakes',
      'signal.signal(signal.SIGTERM, lambda *_: stop.set())\nThread(target=lambda: finish(stop.wait())).start()',
      'done\n',
    ],
    ['atexit, despite a thread', 'atexit.register(finish)\nThread(target=stop.wait).start()', 'done\n'],
    [
      'atexit, despite a forked process',
      `atexit.register(finish)
context = __import__("multiprocessing").get_context("fork")
started = context.Event()
context.Process(target=lambda: stop.wait(started.set()), daemon=True).start()
started.wait()`,
      'done\n',
    ],
  ])('SIGTERM waits for %s', async (_title, cleanUp, stdout) => {
    const host = await serve(`import atexit, signal, sys, time
from threading import Event, Thread
stop = Event()
def finish(*_):
    time.sleep(0.2)
    print("done")
${cleanUp}
${says('right')}`);
    expect(await host.stop()).toEqual({ exitCode: 0, stdout, stderr: '' });
  });

  test('results take Flask’s forms, and one that cannot be sent is a 500', async () => {
    const host = await serve('import sys\ndef main(event):\n    return eval(event["body"])');
    const invalid = {
      status: 500,
      body: 'The function returned an invalid response. Its log has the details.',
    };
    const failed = { status: 500, body: 'Internal server error' };
    const cases = {
      '"é"': { status: 200, body: 'é', headers: { 'content-type': 'text/html; charset=utf-8' } },
      '[1], 201': { status: 201, body: '[1]', headers: { 'content-type': 'application/json' } },
      '"a", "404 Gone Fishing"': { status: 404 },
      '"a", [("Content-Type", "b/c"), ("Content-Length", 9)]': {
        body: 'a',
        headers: { 'content-type': 'b/c' },
      },
      'iter(["a", "", b"b"])': { body: 'ab', headers: { 'transfer-encoding': 'chunked' } },
      None: invalid,
      '"a", 100': invalid,
      '"a", {"b": "c\\r\\nd: e"}': invalid,
      '{"a": {1}}': invalid,
      '(1 / 0 for _ in "a")': failed,
      'sys.exit()': failed,
    };
    for (const [result, expected] of Object.entries(cases)) {
      expect(await host.call(post('text/plain', result)), result).toMatchObject(expected);
    }
    const failsLate = await host.open(post('text/plain', '(str(1 / n) for n in (1, 0))'));
    await expect(text(failsLate)).rejects.toThrow('aborted');
  });

  test('the event and the context describe the call, and bad bodies are refused', async () => {
    const host = await serve('def main(event, context):\n    return event | vars(context)');
    const form = post('application/x-www-form-urlencoded', 'a=%C3%A9', '/a%20b?c=');
    const headers = { ...form.headers, 'x-fission-function-name': 'greet', 'x-request-id': '7' };
    expect(JSON.parse((await host.call({ ...form, headers })).body)).toMatchObject({
      path: '/a b',
      query: { c: '' },
      body: { a: 'é' },
      function_name: 'greet',
      request_id: '7',
    });
    expect((await host.call(post('application/json', '['))).status).toBe(400);
    expect((await host.call(post('a/b', Buffer.alloc(32 * 1024 * 1024 + 1)))).status).toBe(413);
  });
});

suiteNeeding('the Python host with Flask', { Flask: [flaskPython, ...importFlask] }, () => {
  const { serve } = hostChecks('python', withPackages);

  test('a handler has Flask’s request, application and responses', async () => {
    const host = await serve(
      'from flask import *\ndef main():\n    current_app.logger.info("called")\n    return eval(request.args["e"])',
    );
    const cases = {
      'request.method + request.path + request.get_json()["a"]': { status: 200, body: 'PATCH/é/b' },
      'request.headers["X-Fission-Params-Id"]': { body: '42' },
      'jsonify(a=1), 201, {"b": "c"}': { status: 201, body: '{"a":1}\n', headers: { b: 'c' } },
      'Response(iter("ab"))': { body: 'ab', headers: { 'transfer-encoding': 'chunked' } },
      'redirect("/a")': { status: 302, headers: { location: '/a' } },
      'abort(403)': { status: 403 },
      None: { status: 500 },
      '1 / 0': { status: 500, body: 'Internal server error' },
    };
    for (const [e, expected] of Object.entries(cases)) {
      const answer = await host.call({
        method: 'PATCH',
        path: `/%C3%A9/?${new URLSearchParams({ e })}`,
        headers: {
          'content-type': 'application/json',
          'x-fission-params-id': '42',
          x_fission_params_id: '0',
        },
        body: [Buffer.from('{"a":'), Buffer.from('"b"}')],
      });
      expect(answer, e).toMatchObject(expected);
    }
    expect((await host.stop()).stderr).toMatch(/INFO.*called.*ZeroDivisionError/s);
  });

  test.each<[string, Code, string]>([
    [
      'by an import in the handler',
      'def main():\n    from flask import request\n    return request.method',
      'GET',
    ],
    [
      'only by functions that use it',
      'import sys\ndef main():\n    return str("flask" in sys.modules)',
      'False',
    ],
    [
      'after the function’s own packages',
      { 'main.py': 'from werkzeug import main', 'werkzeug.py': says('own') },
      'own',
    ],
  ])('the system’s packages are loaded %s', async (_title, code, body) => {
    expect(await (await serve(code)).call()).toMatchObject({ status: 200, body });
  });
});

suiteNeeding('the Python build', { pip: ['python3', '-m', 'pip', '--version'] }, () => {
  const offline = { PIP_NO_INDEX: '1' };

  test('installs requirements.txt into a result that can be moved', async () => {
    const host = await startHostProcess(command);
    const wheel = writeCode(join(host.folder, 'index'), {
      'greeting.py': says('installed', 'greet'),
      'greeting-1.0.dist-info/METADATA': 'Metadata-Version: 2.1\nName: greeting\nVersion: 1.0\n',
      'greeting-1.0.dist-info/WHEEL': 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
      'greeting-1.0.dist-info/RECORD': '',
    });
    const zip = ['-m', 'zipfile', '-c', '../greeting-1.0-py3-none-any.whl', ...readdirSync(wheel)];
    await run('python3', zip, { cwd: wheel });
    const { result, files } = await build(
      host.folder,
      { 'main.py': 'from greeting import greet as main', 'requirements.txt': '\uFEFFgreeting==1.0\r\n' },
      // pip splits this setting at spaces, which a URL does not have.
      { ...offline, PIP_FIND_LINKS: new URL(`file://${host.folder}/index`).href },
    );
    expect(files).toContain('greeting-1.0.dist-info');
    const filepath = join(host.folder, 'moved');
    renameSync(result, filepath);
    await host.specialize({ filepath, functionName: '' });
    expect((await host.call()).body).toBe('installed');
  });

  test('fails on a requirement that cannot be had, and names it', async () => {
    const { folder } = await startHostProcess(command);
    await expect(build(folder, { 'requirements.txt': 'absent' }, offline)).rejects.toThrow(
      /found for absent/,
    );
  });
});
