import type { Server } from 'node:http';
import type { Duplex } from 'node:stream';
import { WebSocketServer } from 'ws';
import { CallScope } from './current-call.ts';
import type { Specialization } from './specialization.ts';

const GOING_AWAY = 1001;
const INTERNAL_ERROR = 1011;

/** Hands each WebSocket to the function as `fn(ws, clients)`. Returns a function that closes them all. */
export function acceptWebSockets(server: Server, specialization: Specialization): () => void {
  const webSockets = new WebSocketServer({ noServer: true });

  server.on('upgrade', (request, socket, head) => {
    const handler = specialization.loaded?.handler;
    if (!handler) return refuse(socket, specialization.whyUnavailable);
    webSockets.handleUpgrade(request, socket, head, (webSocket) => {
      const scope = new CallScope(request);
      // Its events come from a connection that is older than the scope.
      const emit = webSocket.emit.bind(webSocket);
      webSocket.emit = (event: string | symbol, ...args: unknown[]) => {
        try {
          return scope.run(() => emit(event, ...args));
        } finally {
          if (event === 'close') scope.endPart();
        }
      };
      webSocket.on('error', (error) => console.error('A WebSocket failed:', error.message));
      void scope.run(async () => {
        try {
          await handler(webSocket, webSockets.clients);
        } catch (error) {
          console.error('The function failed:', error);
          webSocket.close(INTERNAL_ERROR);
        }
        scope.endPart();
      });
    });
  });

  return () => {
    webSockets.close();
    for (const client of webSockets.clients) client.close(GOING_AWAY);
  };
}

function refuse(socket: Duplex, text: string): void {
  const head = [
    'HTTP/1.1 500 Internal Server Error',
    'Connection: close',
    'Content-Type: text/plain; charset=utf-8',
    `Content-Length: ${Buffer.byteLength(text)}`,
  ];
  socket.on('error', () => socket.destroy());
  socket.end(`${head.join('\r\n')}\r\n\r\n${text}`, () => socket.destroy());
}
