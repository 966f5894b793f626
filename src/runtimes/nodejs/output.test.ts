import { expect, test } from 'vitest';
import { linesByCall } from '../../../test/support/conformance.ts';
import { cjs, startFunction } from '../../../test/support/nodejs-host.ts';

const log = (text: string) => `(console.log('${text}'), process.stdout.write('unfinished'))`;

test.each([
  [
    'fission',
    `({ request }) => new Promise((done) => request.resume().on('end', () => done(${log('read')})))`,
  ],
  ['app', `(req, res) => req.resume().on('end', () => res.on('close', () => ${log('read')}).end())`],
  ['fetch', `async (request) => (await request.text(), ${log('read')}, new Response())`],
  ['lambda', `(event, context, done) => setImmediate(() => done(null, ${log('read')}))`],
])('in the style %s, each call has its own lines, even one with no line break', async (style, handler) => {
  const host = await startFunction(cjs(handler), { style });
  const body = [Buffer.alloc(200_000), Buffer.alloc(200_000)];
  for (const id of ['a', 'b']) await host.call({ method: 'POST', headers: { 'x-request-id': id }, body });
  await expect
    .poll(() => linesByCall(host.log.stdout))
    .toEqual({ a: ['read', 'unfinished'], b: ['read', 'unfinished'] });
});

test('code that logs in a loop waits for its reader, and nothing is queued in memory', async () => {
  const host = await startFunction(
    cjs(`() => {
      for (let line = 0; line < 2000; line++) for (const log of [console.log, console.error]) log('x'.repeat(4999));
      return [process.stdout.writableLength, process.stderr.writableLength];
    }`),
  );
  expect((await host.call()).body).toBe('[0,0]');
  const { stdout, stderr } = await host.stop();
  expect([stdout.length, stderr.length]).toEqual([10_000_000, 10_000_000]);
});
