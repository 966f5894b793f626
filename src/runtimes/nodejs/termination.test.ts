import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { cjs, startFunction } from '../../../test/support/nodejs-host.ts';

test('SIGTERM lets an unread answer finish, and exits despite timers', async () => {
  const size = 8_000_000;
  const host = await startFunction(`setInterval(() => {}, 1000);
    process.on('SIGTERM', () => console.log('terminated'));
    module.exports = () => 'a'.repeat(${size});`);
  const unread = await host.open();
  const stopped = host.stop();
  await expect.poll(() => host.log.stdout).toBe('terminated\n');
  expect((await text(unread)).length).toBe(size);
  expect(await stopped).toMatchObject({ exitCode: 0, stderr: '' });
});

test.each([
  ['an async listener', `process.on('SIGTERM', async () => { await pause(200); done(); });`],
  [
    'a listener with callbacks',
    `process.once('SIGTERM', () => setTimeout(() => require('zlib').gzip('a', done), 200));`,
  ],
  ['a listener that exits', `process.on('SIGTERM', () => void pause(200).then(done).then(process.exit));`],
  [
    'a listener that waits for an earlier interval',
    `let tick; setInterval(() => tick?.(), 200);
    process.on('SIGTERM', () => new Promise((resolve) => { tick = resolve; }).then(done));`,
  ],
  [
    'a listener with an interval of its own',
    `process.on('SIGTERM', () => { const own = setInterval(() => done(clearInterval(own)), 200); });`,
  ],
  ['an exit listener', `process.on('exit', done); require('net').createServer().listen(0, '127.0.0.1');`],
])('%s finishes, and then the host exits despite intervals and connections', async (_title, cleanUp) => {
  const host = await startFunction(`const pause = require('timers/promises').setTimeout;
    const done = () => console.log('done');
    setInterval(() => {}, 1000);
    ${cleanUp}
    module.exports = () => String(require('timers').setInterval(() => {}, 1000));`);
  expect((await host.call()).status).toBe(200);
  expect(await host.stop()).toEqual({ exitCode: 0, stdout: 'done\n', stderr: '' });
});

test('a SIGTERM listener that fails is logged, and the next still runs', async () => {
  const host = await startFunction(`process.on('SIGTERM', () => { throw new Error('no disk'); });
    process.on('SIGTERM', (signal) => console.log(signal));
    ${cjs('() => 1')}`);
  expect(await host.stop()).toEqual({
    exitCode: 0,
    stdout: 'SIGTERM\n',
    stderr: expect.stringContaining('no disk'),
  });
});
