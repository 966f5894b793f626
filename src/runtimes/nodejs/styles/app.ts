/** The style `app`: a server that the code starts, or the app, server or `(req, res)` listener that it exports. */
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, IncomingMessage, type RequestListener, ServerResponse } from 'node:http';
import { createRequire } from 'node:module';
import type { Server } from 'node:net';
import { Readable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { headerOf } from '../caller.ts';
import type { CallScope } from '../current-call.ts';
import { type Choice, frameworkOf } from '../exports.ts';
import { hasBegun, sendCommonAnswer, sendFailure } from '../reply.ts';
import type { Handler, Host, MessagePrototypes, Service } from '../service.ts';
import { presentCaller } from './caller-socket.ts';
import type { Listeners } from './listeners.ts';

/** How long code that is still busy may take to listen, if it exports no app and if it does. */
const PATIENCE_MS = { withoutExport: 60_000, withExport: 3000 };
const PLAIN_MESSAGES = { request: IncomingMessage.prototype, response: ServerResponse.prototype };
const KOA_SOURCE = /\/node_modules\/koa\/lib\/application\.js$/;

type Loaded = Choice & { script: string; isNamed: boolean };
type Mounted = IncomingMessage & { baseUrl?: string; originalUrl?: string };
interface Koa {
  callback(): RequestListener;
  createContext(request: Mounted, response: ServerResponse): { request: object };
}

export async function appService(
  load: () => Promise<Loaded>,
  listeners: Listeners,
  host: Host,
): Promise<Service> {
  const { found, isNamed, script } = await start(load, listeners, host);
  for (const [path, koa] of Object.entries(createRequire(script).cache)) {
    if (KOA_SOURCE.test(path)) tellKoaItsPrefix(koa?.exports.prototype);
  }
  const exported = found === undefined ? undefined : await serverOf(found);

  function chooseServer(): Server | undefined {
    const listening = [...listeners.ports.keys()];
    const ofExport = listening.find(
      (one) => one === exported || one.listeners('request').includes(found as Handler),
    );
    if (isNamed && exported) return ofExport ?? exported;
    const onPort = listening.find((one) => listeners.ports.get(one) === listeners.port);
    // A library may listen too, to offer its metrics for example.
    const isOnlyExported = frameworkOf(found) && !mentionsListen(script);
    return onPort ?? ofExport ?? (isOnlyExported ? exported : (listening[0] ?? exported));
  }
  // There is one, or `start` would have failed.
  let server = chooseServer() as Server;
  // One that listens late may have more to it than the export, such as WebSockets. One on any free port is a helper.
  listeners.on('listening', (port) => {
    if (port !== 0) server = chooseServer() ?? server;
  });

  let prototypes: MessagePrototypes = PLAIN_MESSAGES;
  return {
    call(request, response, scope) {
      const handlers = server.rawListeners('request') as Handler[];
      const wanted = handlers.length === 1 && isExpress(handlers[0]) ? handlers[0] : PLAIN_MESSAGES;
      if (wanted !== prototypes) {
        prototypes = wanted;
        host.createMessagesWith(wanted);
        Object.setPrototypeOf(request, wanted.request);
        Object.setPrototypeOf(response, wanted.response);
      }
      mount(request);
      presentCaller(request, response);
      if (wanted !== PLAIN_MESSAGES) server.emit('request', request, response);
      else for (const handler of handlers) callListener(handler, server, request, response, scope);
    },
    upgrade(request, socket, head) {
      mount(Object.setPrototypeOf(request, IncomingMessage.prototype));
      presentCaller(request);
      return server.emit('upgrade', request, socket, head);
    },
  };
}

/** Runs the code until it listens, or until it is clear that it will not. What would crash it at home fails it. */
async function start(load: () => Promise<Loaded>, listeners: Listeners, host: Host): Promise<Loaded> {
  const over = new AbortController();
  const { signal } = over;
  const crashes = ['uncaughtException', 'unhandledRejection'].map(async (event) => {
    const hostsOwn = process.listenerCount(event);
    for (;;) {
      const [error] = await once(process, event, { signal });
      if (process.listenerCount(event) <= hostsOwn) throw error;
    }
  });
  const listened = once(listeners, 'listening', { signal });
  listened.catch(() => {});

  async function run(): Promise<Loaded> {
    const loaded = await load();
    // An app that is also exported may not be ready before it listens, for want of its database or its routes.
    if (loaded.problem || listeners.ports.size > 0 || mentionsListen(loaded.script)) {
      const patience = loaded.problem ? PATIENCE_MS.withoutExport : PATIENCE_MS.withExport;
      await Promise.race([
        listened,
        host.nothingPending(signal),
        setTimeout(patience, null, { signal, ref: false }),
      ]);
    }
    if (loaded.problem && listeners.ports.size === 0) throw loaded.problem;
    return loaded;
  }
  return Promise.race([run(), ...crashes]).finally(() => over.abort());
}

function mentionsListen(script: string): boolean {
  return /\blisten\s*\(/.test(readFileSync(script, 'utf8'));
}

async function serverOf(app: unknown): Promise<Server> {
  switch (frameworkOf(app)) {
    case 'http':
      return app as Server;
    case 'Koa':
      tellKoaItsPrefix(app as Koa);
      return createServer((app as Koa).callback());
    case 'Fastify': {
      const fastify = app as { ready(): Promise<unknown>; server: Server };
      await fastify.ready();
      return fastify.server;
    }
    default:
      return createServer(app as RequestListener);
  }
}

function isExpress(handler: unknown): handler is MessagePrototypes {
  return (handler as Partial<MessagePrototypes>).request instanceof IncomingMessage;
}

/** As Express does for an app that is mounted in another. Fastify and Connect read `originalUrl` too. */
function mount(request: Mounted): void {
  const prefix = headerOf(request, 'x-forwarded-prefix') ?? '';
  const asked = headerOf(request, 'x-fission-full-url');
  request.baseUrl = prefix;
  // Static files redirect from the bare prefix to the one with a slash, below which relative links work.
  const isBare =
    prefix !== '' && asked === prefix + request.url?.slice(1) && /^\/(\?|$)/.test(request.url ?? '');
  request.originalUrl = isBare ? asked : prefix + request.url;
}

/** As koa-mount does. A Koa app that only listens is out of reach, so its class is told instead. */
function tellKoaItsPrefix(koa: Koa): void {
  const { createContext } = koa;
  koa.createContext = function (request, response) {
    const context = createContext.call(this, request, response);
    const { baseUrl: mountPath, originalUrl = request.url } = request;
    Object.assign(context.request, { originalUrl });
    return Object.assign(context, { mountPath, originalUrl });
  };
}

/** Unlike `emit`, this sees a listener's rejection, and an answer that it returns. */
function callListener(
  listener: Handler,
  server: Server,
  request: IncomingMessage,
  response: ServerResponse,
  scope: CallScope,
): void {
  scope.settle(
    () => listener.call(server, request, response),
    (value) => {
      const isBusy =
        value === request || value === response || (value instanceof Readable && value.readableFlowing);
      if (!isBusy && !hasBegun(response)) sendCommonAnswer(response, value);
    },
    (error) => sendFailure(response, error),
  );
}
