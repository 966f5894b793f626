import { expect, test } from 'vitest';
import { call } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { startServer } from '../support/server.ts';

test("a function's pod is no trusted proxy, although its address is in a trusted block", async () => {
  const { admin } = await startServer({ settings: { TENANTRY_TRUSTED_PROXIES: '0.0.0.0/0' } });
  const { name: namespace } = await admin.onboard(uniqueName('posing'));
  const headers = { ...admin.headers, 'x-forwarded-for': '192.0.2.1' };
  const own = `${admin.url}/fn/${namespace}/f`;
  const code = `module.exports = async ({ request }) => {
    if (!request.query.pose) return { status: 200, body: request.headers['x-real-ip'] };
    const answer = await fetch('${own}', ${JSON.stringify({ headers })});
    return { status: 200, body: request.socket.localAddress.replace('::ffff:', '') + ' ' + (await answer.text()) };
  };`;
  await admin.deploy({ namespace, name: 'f', code, requestsPerInstance: 2 });
  expect((await call(own, { headers })).body).toBe('192.0.2.1');

  const [pod, seen] = (await call(`${own}?pose=1`, { headers })).body.split(' ');
  expect(seen).toBe(pod);
  const throughProxy = { ...headers, 'x-forwarded-for': `192.0.2.1, ${pod}` };
  expect((await call(own, { headers: throughProxy })).body).toBe(pod);
});
