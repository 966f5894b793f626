import { createServer, IncomingMessage, type Server, ServerResponse, STATUS_CODES } from 'node:http';
import { Server as NetServer } from 'node:net';
import express, { type Express, type Request, type Response } from 'express';
import { createBodyParser } from './body.ts';
import { sendFailure, sendText } from './reply.ts';
import { isSpecializeRequest, Specialization, type SpecializationOptions } from './specialization.ts';
import { acceptWebSockets } from './websocket.ts';

export interface HostOptions extends SpecializationOptions {
  /** The largest request body that is parsed, such as `1mb`. */
  bodyLimit: string;
}

export interface HostServer {
  server: Server;
  /** Stops accepting connections, and closes the open ones once no call is in flight. */
  drain(): Promise<void>;
}

export function createHostServer(options: HostOptions): HostServer {
  const specialization = new Specialization(options);
  const app = createApp(specialization, options.bodyLimit);
  const server = createServer({
    ...adoptMessageClasses(app),
    // The gateway owns every deadline, and closes the connections it no longer wants.
    keepAliveTimeout: 0,
    requestTimeout: 0,
    headersTimeout: 0,
    // Room for the headers that the gateway adds to a request already at its own limit.
    maxHeaderSize: 64 * 1024,
  });
  const closeWebSockets = acceptWebSockets(server, specialization);

  let callsInFlight = 0;
  let drained: Promise<void> | undefined;
  let onIdle: (() => void) | undefined;
  const endCall = () => {
    if (--callsInFlight === 0) onIdle?.();
  };

  server.on('request', (request: Request, response: Response) => {
    callsInFlight++;
    response.on('close', endCall);
    if (drained) response.shouldKeepAlive = false;
    // Replaces Express's last resort, an HTML page with a stack trace.
    app(request, response, (error?: unknown) => sendExpressError(response, error));
  });

  function drain(): Promise<void> {
    drained ??= new Promise<void>((resolve) => {
      // The HTTP server's own close() would cut off responses that have ended but are still being written.
      NetServer.prototype.close.call(server);
      closeWebSockets();
      onIdle = resolve;
      if (callsInFlight === 0) resolve();
    }).then(() => server.closeAllConnections());
    return drained;
  }

  return { server, drain };
}

function createApp(specialization: Specialization, bodyLimit: string): Express {
  const parseBody = createBodyParser(bodyLimit);
  const app = express().disable('x-powered-by').disable('etag');
  return app.use((request, response) => {
    if (isSpecializeRequest(request)) return specialization.answer(request, response);
    const { loaded } = specialization;
    if (loaded) return parseBody(request, response, () => loaded.call(request, response));
    if (request.path === '/healthz' && !specialization.failed) return sendText(response, 200, 'ok');
    return sendText(response, 500, specialization.whyUnavailable);
  });
}

/**
 * Express swaps the prototype of each request and response, which slows V8's every later access to them.
 * Objects of these classes are born with the prototypes it wants, so the swap changes nothing.
 */
function adoptMessageClasses(app: Express) {
  class HostRequest extends IncomingMessage {}
  class HostResponse<Incoming extends IncomingMessage> extends ServerResponse<Incoming> {}
  app.request = Object.setPrototypeOf(HostRequest.prototype, app.request);
  app.response = Object.setPrototypeOf(HostResponse.prototype, app.response);
  return { IncomingMessage: HostRequest, ServerResponse: HostResponse };
}

/** Helpers such as `response.sendFile` and `response.format` report their failures here. */
function sendExpressError(response: Response, error: unknown): void {
  const status = error ? Number((error as { status?: unknown }).status) : 404;
  if (status >= 400 && status < 500) sendText(response, status, STATUS_CODES[status] ?? 'Bad Request');
  else sendFailure(response, error);
}
