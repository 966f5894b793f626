import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { StallWatch } from './stall-watch.ts';

test('a peer is stalled once it takes nothing for the limit, and not while it is slow or has nothing to take', async () => {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const peer = connect(server.address().port, '127.0.0.1').pause();
  const [socket] = await once(server, 'connection');
  onTestFinished(() => {
    for (const end of [socket, peer]) end.destroy();
    server.close();
  });
  const watch = new StallWatch(1000);
  const stalledAt = (...times: number[]) => times.map((now) => watch.stalled([socket], now).length > 0);
  expect(stalledAt(0, 5000)).toEqual([false, false]);

  // One write, so that its progress cannot be told from writes that have ended.
  socket.write(Buffer.alloc(100e6));
  expect(stalledAt(6000, 6999)).toEqual([false, false]);
  // What only joins the queue is no progress, although Node.js counts it now in bytes and now in characters.
  socket.write('é');
  expect(stalledAt(7000)).toEqual([true]);
  await new Promise((resolve) =>
    peer.on('data', () => peer.bytesRead > 30e6 && resolve(peer.pause())).resume(),
  );
  expect(stalledAt(8000, 9000)).toEqual([false, true]);
});
