import { executionAsyncResource } from 'node:async_hooks';
import { Duplex } from 'node:stream';
import { createHostServer } from './server.ts';
import { fissionService } from './styles/fission.ts';

/**
 * While a host waits, V8 may collect the shape of the objects that `process.nextTick` makes. On meeting the new
 * shape it gives up optimising them, which costs every request about a quarter more. A live one keeps the shape.
 */
export const keptTicks: object[] = [];

/**
 * Node and Express load and compile much of their code on first use. A rehearsal on a throwaway server, over
 * in-memory connections, moves that cost from a caller's cold start to the host's wait in the pool.
 */
export async function warmUp(): Promise<void> {
  const { server } = createHostServer({
    load: async (_target, host) => fissionService(async () => ({ status: 200, body: { warm: true } }), host),
    loopbackOnly: false,
  });

  const post = (path: string, body: string) =>
    new Promise((resolve) => {
      const connection = new Duplex({ read() {}, write: (_chunk, _encoding, done) => done() });
      server.emit('connection', connection.on('finish', () => connection.destroy()).on('close', resolve));
      connection.push(
        `POST ${path} HTTP/1.1\r\nHost: warm-up\r\nConnection: close\r\nX-Request-Id: warm-up\r\n` +
          `Content-Type: application/json\r\nContent-Length: ${body.length}\r\n\r\n${body}`,
      );
    });

  await post('/v2/specialize', '{"filepath":"unused"}');
  await post('/', '{}');
  process.nextTick(() => keptTicks.push(executionAsyncResource()));
}
