// Each language's host follows the requests that its code makes of other functions.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { answering, call } from '../support/api.ts';
import { built } from '../support/builds.ts';
import { lendGoCacheTo } from '../support/go-cache.ts';
import { startHostProcess, writeCode } from '../support/host-process.ts';
import { suiteNeeding } from '../support/needs.ts';
import { pythonHostCommand } from '../support/python-host.ts';
import { pythonPackageNeeds, pythonPackages } from '../support/python-packages.ts';
import { sharedServer } from '../support/server.ts';
import { cutAtDepth, examplesIn } from '../support/siblings.ts';

const server = sharedServer({ settings: { TENANTRY_INSTANCES_PER_TENANT: '100' } });
const namespace = 'acme';
const slow = { timeout: 300_000 };

beforeAll(async () => {
  await server.admin.onboard(namespace);
  const code = answering(
    "'Hello ' + context.request.query.name + ' at ' + parseInt(context.request.headers['x-fission-call'])",
  );
  await server.admin.deploy({ namespace, name: 'greet', code, public: false });
});

async function answerOf(name: string, language: string, input: object) {
  await server.admin.deploy({ namespace, name, language, requestsPerInstance: 20, ...input });
  expect(await built(server.admin, namespace, name)).toMatchObject({ status: 'READY' });
  return call(`${server.routerUrl}/${namespace}/${name}`);
}

const greeting = { status: 200, body: 'Hello Ada at 1' };

/**
 * Each of these calls itself, and answers with what it gets. All the calls are on one function at once, where the
 * server alone could not tell their depths apart.
 */
const node = (name: string) => `const url = process.env.TENANTRY_FUNCTIONS_URL + '/${name}';
  const headers = { Authorization: 'Bearer ' + process.env.TENANTRY_FUNCTIONS_TOKEN };`;
const python = (name: string) => `import os
url = os.environ["TENANTRY_FUNCTIONS_URL"] + "/${name}"
headers = {"Authorization": "Bearer " + os.environ["TENANTRY_FUNCTIONS_TOKEN"]}`;
const withUrllib = (name: string) => `${python(name)}
from urllib.error import HTTPError
from urllib.request import Request, urlopen
def again():
    try:
        return urlopen(Request(url, headers=headers)).read()
    except HTTPError as error:
        return error.read()
`;
const looping = (example: string, name: string) => example.replace('/greet?name=Ada', `/${name}`);
const passedOn = { status: 200, body: cutAtDepth.body };

suiteNeeding('Node.js', { curl: ['curl', '--version'] }, () => {
  test("the guide's examples run", async () => {
    expect(await answerOf('node', 'NODEJS', { code: examplesIn('js')[0] })).toEqual(greeting);
    const code = answering(`require('node:child_process').execSync(${JSON.stringify(examplesIn('sh')[0])})`);
    expect(await answerOf('curl', 'NODEJS', { code })).toEqual(greeting);
  });

  test.each([
    [
      'app',
      `require('node:http').createServer((_, response) => require('node:http').get(url, { headers }, (answer) => answer.pipe(response))).listen(3000);`,
    ],
    [
      'fetch',
      'module.exports = { fetch: async () => new Response(await (await fetch(url, { headers })).text()) };',
    ],
    [
      'lambda',
      'exports.handler = async () => ({ statusCode: 200, body: await (await fetch(url, { headers })).text() });',
    ],
  ])('a loop in the style %s is cut off', async (style, code) => {
    const name = `node-${style}`;
    expect(await answerOf(name, 'NODEJS', { code: node(name) + code, style: style.toUpperCase() })).toEqual(
      passedOn,
    );
  });
});

suiteNeeding('Python', pythonPackageNeeds(), () => {
  test("the guide's example runs", async () => {
    expect(await answerOf('python', 'PYTHON', { code: examplesIn('python')[0] })).toEqual(greeting);
  });

  test.each([
    ['fission', 'def main(): return again()'],
    ['lambda', 'def lambda_handler(event, context): return {"statusCode": 200, "body": again().decode()}'],
  ])('a loop in the style %s is cut off', async (style, code) => {
    const name = `python-${style}`;
    expect(
      await answerOf(name, 'PYTHON', { code: withUrllib(name) + code, style: style.toUpperCase() }),
    ).toEqual(passedOn);
  });

  test(
    "an app's mark goes with each common client's requests that have the token, and with no others",
    slow,
    async () => {
      const echo = createServer(({ headers }, response) => response.end(headers['x-fission-call'] ?? 'none'));
      await once(echo.listen(0, '127.0.0.1'), 'listening');
      onTestFinished(() => echo.close().closeAllConnections());
      const variables = {
        PYTHONPATH: pythonPackages(),
        TENANTRY_FUNCTIONS_URL: `http://127.0.0.1:${echo.address().port}`,
        TENANTRY_FUNCTIONS_TOKEN: 'the-token',
      };
      const wsgi = `import flask, httpx, requests
app = flask.Flask(__name__)
@app.get("/")
def ask():
    return [client.get(url, headers=sent).text for sent in (headers, {"Authorization": "other"}) for client in (requests, httpx)]`;
      const asgi = `import aiohttp, fastapi, httpx
app = fastapi.FastAPI()
@app.get("/")
async def ask():
    marks = []
    for sent in (headers, {}):
        async with httpx.AsyncClient(headers=sent) as first, aiohttp.ClientSession(headers=sent) as second:
            marks += [(await first.get(url)).text, await (await second.get(url)).text()]
    return marks`;
      for (const code of [wsgi, asgi]) {
        const host = await startHostProcess(pythonHostCommand, variables);
        const filepath = writeCode(host.folder, { 'main.py': `${python('echo')}\n${code}` });
        expect(await host.specialize({ filepath, functionName: '', style: 'app' })).toMatchObject({
          status: 202,
        });
        const { body } = await host.call({ headers: { 'x-fission-call': '3-abc' } });
        expect(JSON.parse(body)).toEqual(['3-abc', '3-abc', 'none', 'none']);
      }
    },
  );
});

suiteNeeding('Ruby', { Ruby: ['ruby', '--version'] }, () => {
  test("the guide's example runs, and is cut off if it calls itself", async () => {
    const [example] = examplesIn('ruby');
    expect(await answerOf('ruby', 'RUBY', { code: example })).toEqual(greeting);
    expect(await answerOf('ruby-loop', 'RUBY', { code: looping(example, 'ruby-loop') })).toEqual(passedOn);
  });
});

suiteNeeding('PHP', { PHP: ['php', '--version'] }, () => {
  const lenient = (name: string) =>
    looping(examplesIn('php')[0], name).replace("['header'", "['ignore_errors' => true, 'header'");

  test("the guide's example runs, and is cut off if it calls itself, as a handler or a script", async () => {
    expect(await answerOf('php', 'PHP', { code: examplesIn('php')[0] })).toEqual(greeting);
    expect(await answerOf('php-loop', 'PHP', { code: lenient('php-loop') })).toEqual(passedOn);
    const script = `${lenient('php-script').replace('handler', 'again')} echo again();`;
    expect(await answerOf('php-script', 'PHP', { code: script })).toEqual(passedOn);
  });

  test('a token that is kept from a deep call does not make later calls deep', async () => {
    const code = examplesIn('php')[0].replace('$options =', 'static $options; $options ??=');
    await server.admin.deploy({
      namespace,
      name: 'php-keeps',
      language: 'PHP',
      code,
      requestsPerInstance: 1,
      maxInstances: 1,
    });
    const through = examplesIn('js')[0].replace('greet', 'php-keeps');
    expect((await answerOf('to-php', 'NODEJS', { code: through })).body).toBe('Hello Ada at 2');
    expect(await call(`${server.routerUrl}/${namespace}/php-keeps`)).toEqual(greeting);
  });
});

suiteNeeding('Go', { Go: ['go', 'version'] }, () => {
  test(
    "the guide's example runs, and is cut off if it calls itself, with the call's context or in its goroutine",
    slow,
    async () => {
      await lendGoCacheTo(server.app.dataDir.path, (await server.admin.tenant(namespace)).uid);
      const [example] = examplesIn('go');
      expect(await answerOf('go', 'GO', { code: example })).toEqual(greeting);
      const bothWays = `${looping(example, 'go-loop').replace('Handler', 'again').replace('"io"', '"context"; "io"')}
      func Handler(w http.ResponseWriter, r *http.Request) {
        if r.Header.Get("X-Fission-Call")[0]%2 == 0 {
          again(w, r.WithContext(context.Background()))
          return
        }
        done := make(chan bool)
        go func() { again(w, r); close(done) }()
        <-done
      }`;
      expect(await answerOf('go-loop', 'GO', { code: bothWays })).toEqual(passedOn);
    },
  );
});
