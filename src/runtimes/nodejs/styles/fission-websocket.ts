import { WebSocketServer } from 'ws';
import type { Handler, Service } from '../service.ts';
import { traceOf } from '../traces.ts';

const GOING_AWAY = 1001;
const INTERNAL_ERROR = 1011;

/** Hands each WebSocket to the function as `fn(ws, clients)`. */
export function acceptWebSockets(handler: Handler): Pick<Service, 'upgrade' | 'close'> {
  const webSockets = new WebSocketServer({ noServer: true });
  return {
    upgrade(request, socket, head, scope) {
      webSockets.handleUpgrade(request, socket, head, (webSocket) => {
        scope.includeUntilClosed(webSocket);
        webSocket.on('error', (error) => console.error('A WebSocket failed:', error.message));
        scope.settle(
          () => handler(webSocket, webSockets.clients),
          () => {},
          (error) => {
            console.error('The function failed:', traceOf(error));
            webSocket.close(INTERNAL_ERROR);
          },
        );
      });
      return true;
    },
    close() {
      webSockets.close();
      for (const client of webSockets.clients) client.close(GOING_AWAY);
    },
  };
}
