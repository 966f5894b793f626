// The hosts add a header to a function's calls of its siblings. Other requests, and other code, must not notice.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { type Code, startHostProcess, writeCode } from '../support/host-process.ts';
import { suiteNeeding } from '../support/needs.ts';
import { pythonHostCommand } from '../support/python-host.ts';
import { pythonPackageNeeds, pythonPackages } from '../support/python-packages.ts';
import { examplesIn } from '../support/siblings.ts';

const hosts = {
  nodejs: [process.execPath, resolve('dist/runtimes/nodejs/host.mjs')],
  python: pythonHostCommand,
  ruby: ['ruby', resolve('src/runtimes/ruby/host.rb')],
  php: ['php', resolve('src/runtimes/php/host.php')],
};

/** Notes the token and the mark of each request. */
async function startListener(location?: string) {
  const seen: string[] = [];
  const server = createServer(({ headers }, response) => {
    const token = headers.authorization?.includes('the-token') ? 'token' : 'no token';
    seen.push(`${token}, ${headers['x-fission-call'] ?? 'no mark'}`);
    response.writeHead(location ? 302 : 200, location ? { location } : {}).end('answer');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { seen, origin: `http://127.0.0.1:${server.address().port}` };
}

async function serve(language: keyof typeof hosts, code: Code, url: string, { style, ...variables } = {}) {
  const access = { TENANTRY_FUNCTIONS_URL: url, TENANTRY_FUNCTIONS_TOKEN: 'the-token' };
  const host = await startHostProcess(hosts[language], { ...access, ...variables });
  const loaded = await host.specialize({ filepath: writeCode(host.folder, code), functionName: '', style });
  expect(loaded).toMatchObject({ status: 202, body: '' });
  return (mark = '3-a') => host.call({ headers: { 'x-fission-call': mark } });
}

/** What another address is sent when a sibling redirects to it, as one that hands out a download would. */
async function redirected(language: keyof typeof hosts, code: string, variables = {}) {
  const other = await startListener();
  const sibling = await startListener(other.origin.replace('127.0.0.1', 'localhost'));
  await (await serve(language, code, sibling.origin, variables))();
  expect(sibling.seen).toEqual([expect.stringMatching(/^token/)]);
  return other.seen;
}

const untouched = ['no token, no mark'];

test("Node.js: the guide's example takes nothing along when it is redirected", async () => {
  expect(await redirected('nodejs', examplesIn('js')[0])).toEqual(untouched);
});

test('Node.js: code that watches the headers of all messages still sees those of requests', async () => {
  const { origin, seen } = await startListener();
  const code = `const http = require('node:http');
    const names = [];
    const { setHeader } = http.OutgoingMessage.prototype;
    http.OutgoingMessage.prototype.setHeader = function (name, value) {
      names.push(name);
      return setHeader.call(this, name, value);
    };
    const { TENANTRY_FUNCTIONS_URL: url, TENANTRY_FUNCTIONS_TOKEN: token } = process.env;
    module.exports = async () => {
      await new Promise((done) => http.get(url, { headers: { 'x-own': '1', authorization: token } }, done));
      return { status: 200, body: names.join() };
    };`;
  expect((await (await serve('nodejs', code, origin))()).body).toContain('x-own');
  expect(seen).toEqual(['token, 3-a']);
});

test('Node.js: a request that a background loop makes for a call is left for the server to place', async () => {
  const { origin, seen } = await startListener();
  const code = `const { TENANTRY_FUNCTIONS_URL: url, TENANTRY_FUNCTIONS_TOKEN: authorization } = process.env;
    const waiting = [];
    let wake;
    (async () => {
      await new Promise((resolve) => (wake = resolve));
      waiting.pop()(await fetch(url, { headers: { authorization } }));
    })();
    module.exports = async () => {
      const { status } = await new Promise((resolve) => wake(waiting.push(resolve)));
      return { status, body: '' };
    };`;
  expect((await (await serve('nodejs', code, origin))()).status).toBe(200);
  expect(seen).toEqual(['token, no mark']);
});

suiteNeeding('Python', pythonPackageNeeds(), () => {
  const access = `import os
url = os.environ["TENANTRY_FUNCTIONS_URL"]
headers = {"Authorization": "Bearer " + os.environ["TENANTRY_FUNCTIONS_TOKEN"]}`;

  test("the guide's example takes nothing along when it is redirected", async () => {
    expect(await redirected('python', examplesIn('python')[0])).toEqual(untouched);
  });

  test('each client marks a request as it sends it, and not after a redirect', async () => {
    const PYTHONPATH = pythonPackages();
    const following = `${access}
import aiohttp, asyncio, httpx, requests
async def get():
    async with aiohttp.ClientSession() as session:
        await session.get(url, headers=headers)
def main():
    requests.get(url, headers=headers)
    httpx.get(url, headers=headers, follow_redirects=True)
    asyncio.run(get())
    return ""`;
    const other = await startListener();
    const sibling = await startListener(other.origin);
    await (await serve('python', following, sibling.origin, { PYTHONPATH }))();
    expect(sibling.seen).toEqual(Array(3).fill('token, 3-a'));
    expect(other.seen).toEqual(Array(3).fill('no token, no mark'));

    const keeping = `${access}
import functools, httpx
prepared = functools.cache(lambda: httpx.Request("GET", url, headers=headers))
def main():
    httpx.Client().send(prepared())
    return ",".join(prepared().headers)`;
    const { origin, seen } = await startListener();
    const ask = await serve('python', keeping, origin, { PYTHONPATH });
    expect([(await ask('9-a')).body, (await ask('0-b')).body]).toEqual(Array(2).fill('host,authorization'));
    expect(seen).toEqual(['token, 9-a', 'token, 0-b']);
  });

  test('a module that the host has changed can still be pickled by its spec, and reloaded', async () => {
    const { origin, seen } = await startListener();
    const code = `${access}
import http.client, importlib, pickle, urllib.request
def main():
    pickle.dumps([importlib.reload(http.client).__spec__, http.client.HTTPConnection("host").putheader])
    return urllib.request.urlopen(urllib.request.Request(url, headers=headers)).read()`;
    expect((await (await serve('python', code, origin))()).body).toBe('answer');
    expect(seen).toEqual(['token, 3-a']);
  });

  test("a package of the function's own can have a client's name", async () => {
    const code = {
      'main.py': 'from aiohttp.client_reqrep import ClientRequest\ndef main(): return ClientRequest().word',
      'aiohttp/__init__.py': '',
      'aiohttp/client_reqrep.py': 'class ClientRequest:\n    def __init__(self): self.word = "own"',
    };
    expect((await (await serve('python', code, ''))()).body).toBe('own');
  });
});

suiteNeeding('Ruby', { Sinatra: ['ruby', '-e', 'require "sinatra/base"'] }, () => {
  test.each([
    ['nothing', ''],
    ['an alias', 'alias_method :plain_exec, :exec; def exec(*given) = plain_exec(*given)'],
    ['a module', 'prepend(Module.new { def exec(*) = super })'],
  ])('a Rack app marks its calls if it has wrapped requests in %s', async (_, wrapping) => {
    const { origin, seen } = await startListener();
    const app = `require 'net/http'
      require 'sinatra/base'
      class Net::HTTPGenericRequest; ${wrapping}; end
      url = URI(ENV['TENANTRY_FUNCTIONS_URL'] + '/')
      run(Sinatra.new do
        get('/') { Net::HTTP.get(url, 'Authorization' => ENV['TENANTRY_FUNCTIONS_TOKEN']) + Net::HTTP.get(url) }
      end)`;
    const ask = await serve('ruby', { 'config.ru': app }, origin, { style: 'app' });
    expect(await ask()).toMatchObject({ status: 200, body: 'answeranswer' });
    expect(seen).toEqual(['token, 3-a', ...untouched]);
  });
});

suiteNeeding('PHP', { PHP: ['php', '--version'] }, () => {
  test("the guide's example does not follow a redirect", async () => {
    expect(await redirected('php', examplesIn('php')[0])).toEqual([]);
  });
});
