import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { ConsoleUser, refused, withDemoLogins } from '../support/console.ts';
import { suiteNeeding } from '../support/needs.ts';
import { startServer } from '../support/server.ts';

test('`env` chooses the validation endpoint, and its default chooses none', async () => {
  const asked: string[] = [];
  const cloud = createServer((request, response) => {
    asked.push(request.url);
    response.end();
  });
  await once(cloud.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => cloud.close().closeAllConnections());
  const endpoints = ['prod', 'test'].map((env) => ({
    env,
    url: `http://127.0.0.1:${cloud.address().port}/${env}`,
  }));
  const server = await startServer({
    settings: { TENANTRY_VALIDATION_ENDPOINTS: JSON.stringify(endpoints) },
  });
  const signIn = (sub: string, env?: string) => {
    const parts = [{ alg: 'RS256' }, { sub, email: `${sub}@example.com` }, 'signature'];
    const token = parts.map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.');
    return new ConsoleUser(server, null).ok('POST', '/auth', { token, env });
  };

  expect(await signIn('ann')).toMatchObject({ env: 'test', email: 'ann@example.com' });
  await signIn('bob', 'test');
  expect(asked).toEqual(['/prod', '/test']);
});

test('signing in and the status answer while a tenant is onboarded, and a deployment waits for it', async () => {
  let release: () => void;
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  const slowPart = { name: 'slow', add: () => held, resync: async () => {}, remove: async () => {} };
  const user = new ConsoleUser(await startServer({ settings: withDemoLogins, subscribers: [slowPart] }));

  await user.ok('POST', '/auth', { token: user.token });
  const deployed = user.deploy('early');
  await expect
    .poll(() => user.ok('GET', '/ns/status'))
    .toMatchObject({
      ready: false,
      phase: 'REGISTERING',
      stages: [{ done: true }, { done: true }, { done: false }],
    });
  release();
  await deployed;
  expect(await user.invoke('early')).toBe('hello');
});

test("requests count toward the tenant's rate", async () => {
  const server = await startServer({ settings: { ...withDemoLogins, TENANTRY_REQUESTS_PER_SECOND: '1' } });
  const user = new ConsoleUser(server);
  await expect
    .poll(() => user.send('GET', '/functions'))
    .toEqual(refused(429, 'TENANTRY_REQUESTS_PER_SECOND'));
});

suiteNeeding('the console API with Python', { Python: ['python3', '--version'] }, () => {
  test('a handler that takes an event and a context runs, as main.main', async () => {
    const user = new ConsoleUser(await startServer({ settings: withDemoLogins }));
    await user.deploy('py', { language: 'Python', code: 'def main(event, context):\n    return "hi"\n' });
    const details = await user.ok('GET', '/functions/py');
    expect(details).toMatchObject({ environment: 'python-env', entrypoint: 'main.main' });
    // A console's form sends back what it was shown.
    await user.ok('PUT', '/functions/py/timeout', { timeout: 30, entrypoint: details.entrypoint });
    expect(await user.invoke('py')).toBe('hi');
  });
});
