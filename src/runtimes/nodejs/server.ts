import { once } from 'node:events';
import { createServer, IncomingMessage, type Server, ServerResponse, STATUS_CODES } from 'node:http';
import { Server as NetServer, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { CallScope } from './current-call.ts';
import { sendFailure, sendText } from './reply.ts';
import type { Host } from './service.ts';
import { isSpecializeRequest, Specialization, type SpecializationOptions } from './specialization.ts';

export interface HostServer {
  server: Server;
  /** Stops accepting connections, and closes the open ones once no call is in flight. */
  drain(): Promise<void>;
}

export function createHostServer(options: SpecializationOptions): HostServer {
  const classes = {
    IncomingMessage: withLoosePrototype(IncomingMessage),
    ServerResponse: withLoosePrototype(ServerResponse),
  };
  const server = createServer({
    ...classes,
    // The gateway owns every deadline, and closes the connections it no longer wants.
    keepAliveTimeout: 0,
    requestTimeout: 0,
    headersTimeout: 0,
    // Room for the headers that the gateway adds to a request already at its own limit.
    maxHeaderSize: 64 * 1024,
  });
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket.on('close', () => sockets.delete(socket))));

  let callsInFlight = 0;
  let drained: Promise<void> | undefined;
  const awaitingCalls: (() => void)[] = [];
  const endCall = () => {
    if (--callsInFlight === 0) for (const resume of awaitingCalls.splice(0)) resume();
  };

  async function requestsFinished(): Promise<void> {
    if (callsInFlight > 0) await new Promise<void>((resume) => awaitingCalls.push(resume));
  }

  const host: Host = {
    createMessagesWith({ request, response }) {
      Object.assign(classes.IncomingMessage, { prototype: request });
      Object.assign(classes.ServerResponse, { prototype: response });
    },
    // While the code loads, the only request is the one to load it.
    callsFinished: async () => specialization.service && requestsFinished(),
    async nothingPending(signal) {
      const handles = [server, ...sockets];
      for (const handle of handles) handle.unref();
      await once(process, 'beforeExit', { signal }).catch(() => {});
      for (const handle of handles) handle.ref();
    },
  };
  const specialization: Specialization = new Specialization(options, host);

  server.on('request', (request, response) => {
    callsInFlight++;
    response.on('close', endCall);
    if (drained) response.shouldKeepAlive = false;
    const { service } = specialization;
    if (isSpecializeRequest(request)) return specialization.answer(request, response);
    if (!service) {
      const isHealthy = request.url?.split('?')[0] === '/healthz' && !specialization.failed;
      return sendText(response, isHealthy ? 200 : 500, isHealthy ? 'ok' : specialization.whyUnavailable);
    }
    const scope = new CallScope(request, response);
    scope.run(() => {
      try {
        service.call(request, response, scope);
      } catch (error) {
        sendFailure(response, error);
      }
    });
  });

  server.on('upgrade', (request, socket, head) => {
    socket.on('error', () => socket.destroy());
    const { service } = specialization;
    if (!service) return refuseUpgrade(socket, 500, specialization.whyUnavailable);
    const scope = new CallScope(request, socket);
    scope.run(() => {
      try {
        if (!service.upgrade?.(request, socket, head, scope))
          refuseUpgrade(socket, 400, 'This function does not accept WebSockets.');
      } catch (error) {
        console.error('The function failed:', error);
        socket.destroy();
      }
    });
  });

  function drain(): Promise<void> {
    if (drained) return drained;
    // The HTTP server's own close() would cut off responses that have ended but are still being written.
    NetServer.prototype.close.call(server);
    specialization.service?.close?.();
    drained = requestsFinished().then(() => {
      server.closeAllConnections();
      // WebSockets are left for the code's clean-up to say goodbye on, but the host does not wait for them.
      for (const socket of sockets) socket.unref();
    });
    return drained;
  }

  return { server, drain };
}

/** Unlike a class, a function can be given another prototype. */
function withLoosePrototype<Class extends typeof IncomingMessage | typeof ServerResponse>(
  base: Class,
): Class {
  function Message(this: object, first: unknown, second: unknown): void {
    Reflect.apply(base, this, [first, second]);
  }
  Message.prototype = base.prototype;
  // V8 sizes an instance by the constructors that its own inherits from, and one that is too small is slow.
  return Object.setPrototypeOf(Message, base);
}

function refuseUpgrade(socket: Duplex, status: number, text: string): void {
  const head = [
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
    'Connection: close',
    'Content-Type: text/plain; charset=utf-8',
    `Content-Length: ${Buffer.byteLength(text)}`,
  ];
  socket.end(`${head.join('\r\n')}\r\n\r\n${text}`, () => socket.destroy());
}
