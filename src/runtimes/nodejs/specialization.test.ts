import { once } from 'node:events';
import { describe, expect, test } from 'vitest';
import { startHost } from '../../../test/support/nodejs-host.ts';
import { isLoopback } from './specialization.ts';

describe('specialization', () => {
  test('an empty host refuses WebSockets', async () => {
    const host = await startHost();
    expect((await once(host.openWebSocket(), 'error'))[0].message).toBe('Unexpected server response: 500');
  });

  test('one racer wins while the code loads, and a malformed path is the function’s', async () => {
    const host = await startHost();
    const code = 'await null; export default ({ request }) => request.url;';
    const answers = await Promise.all([1, 2, 3].map(() => host.specialize(code)));
    expect(answers.map(({ status }) => status).sort()).toEqual([202, 400, 400]);
    expect(await host.call({ path: '/%zz' })).toMatchObject({ status: 200, body: '/%zz' });
  });

  test.each([
    ['127.0.0.1', true],
    ['::ffff:127.0.0.1', true],
    ['::1', true],
    ['10.0.0.127', false],
    ['::ffff:10.127.0.1', false],
    ['::12', false],
    [undefined, false],
  ])('a peer at %s is on loopback: %s', (address, expected) => {
    expect(isLoopback(address)).toBe(expected);
  });
});
