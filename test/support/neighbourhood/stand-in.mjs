// stand-in.mjs outside | machine SOCKET
// Answers with its name on a few ports of every address that it has. It goes into the background once it listens.
import { spawn } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';

const [name, apiSocket] = process.argv.slice(2);

if (process.send) {
  const listening = [];
  const listen = (where, serve) => listening.push(once(createServer(serve).listen(where), 'listening'));
  const bind = (port, address, answer) => {
    const socket = createSocket('udp4').bind(port, address);
    socket.on('message', (asked, from) => socket.send(answer(asked), from.port, from.address));
    listening.push(once(socket, 'listening'));
  };
  const greet = (socket) => socket.on('error', () => {}).end(name);
  for (const port of [7001, 7002, 7003]) {
    listen({ port, host: '0.0.0.0' }, greet);
    bind(port, '0.0.0.0', () => name);
  }
  if (apiSocket) {
    // A name of the full length, since versions of Node.js pad a shorter one differently.
    listen({ path: '\0'.padEnd(108, 'x') }, greet);
    listen({ path: apiSocket }, (socket) =>
      socket
        .on('error', () => {})
        .pipe(connect(4000, '127.0.0.1'))
        .pipe(socket),
    );
    bind(53, '127.0.0.53', resolve);
  }
  await Promise.all(listening);
  process.send('listening');
} else {
  const child = spawn(process.execPath, process.argv.slice(1), {
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  });
  await once(child, 'message');
  process.exit();
}

/** A name that begins with "private" is on the private network, and any other is public. */
function resolve(query) {
  const questionEnd = query.indexOf(0, 12) + 5;
  const wantsAddress = query.readUInt16BE(questionEnd - 4) === 1;
  const address = query.includes('private') ? [192, 168, 9, 2] : [203, 0, 113, 2];
  const header = [query[0], query[1], 0x81, 0x80, 0, 1, 0, Number(wantsAddress), 0, 0, 0, 0];
  const record = wantsAddress ? [0xc0, 12, 0, 1, 0, 1, 0, 0, 0, 60, 0, 4, ...address] : [];
  return Buffer.from([...header, ...query.subarray(12, questionEnd), ...record]);
}
