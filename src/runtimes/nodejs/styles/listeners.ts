/** The HTTP servers that the code has told to listen. None of them binds a port: the host hands them their calls. */
import { EventEmitter } from 'node:events';
import { Server as HttpServer } from 'node:http';
import { Server } from 'node:net';
import type { Host } from '../service.ts';

const DEFAULT_PORT = '3000';

/** Emits 'listening', with the port, once a server's own callback has run. */
export class Listeners extends EventEmitter {
  /** Oldest first. */
  readonly ports = new Map<Server, number>();
  readonly port: number;

  /** From now on, `listen` on an HTTP server comes here. */
  constructor(host: Host) {
    super();
    process.env.PORT ??= DEFAULT_PORT;
    this.port = Number(process.env.PORT);
    const listeners = this;
    const { listen } = Server.prototype;
    Server.prototype.listen = function (this: Server, ...args: unknown[]) {
      // Those of `https` and `http2` are no `http.Server`, but take the same requests.
      const isHttp = this instanceof HttpServer || this.listenerCount('request') > 0;
      return isHttp ? listeners.#pretend(this, args, host) : Reflect.apply(listen, this, args);
    };
  }

  #pretend(server: Server, args: unknown[], host: Host): Server {
    const { ports } = this;
    const [first] = args;
    const port = Number(typeof first === 'object' ? (first as { port?: unknown } | null)?.port : first) || 0;
    const callback = args.at(-1);
    if (typeof callback === 'function') server.once('listening', callback as () => void);

    ports.set(server, port);
    Object.defineProperty(server, 'listening', { get: () => ports.has(server), configurable: true });
    server.address = () =>
      ports.has(server) ? { address: '127.0.0.1', family: 'IPv4', port: port || this.port } : null;
    // Code that exits from this callback counts on its calls having finished.
    server.close = (onClosed) => {
      ports.delete(server);
      if (onClosed) server.once('close', onClosed);
      void host.callsFinished().then(() => server.emit('close'));
      return server;
    };
    // As late as the real event, so that the rest of the file has run.
    setImmediate(() => {
      server.emit('listening');
      if (ports.has(server)) this.emit('listening', port);
    });
    return server;
  }
}
