/**
 * Frameworks ask a request's socket for the caller's address and scheme, unless they are told to trust a proxy.
 * So the socket says what the router does, as if the caller had connected directly.
 */
import type { EventEmitter } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { callerOf } from '../caller.ts';

const WRITABLE = { writable: true, configurable: true };

export function presentCaller(request: IncomingMessage, response?: EventEmitter): void {
  const { socket } = request;
  const { scheme, address } = callerOf(request);
  const peer = {
    remoteAddress: address,
    remoteFamily: address.includes(':') ? 'IPv6' : 'IPv4',
    encrypted: scheme === 'https',
  };
  if (!Object.hasOwn(socket, 'remoteAddress'))
    Object.defineProperties(socket, { remoteAddress: WRITABLE, remoteFamily: WRITABLE });
  Object.assign(socket, peer);

  // The connection goes on to carry others' calls, while the code may yet ask about this one.
  response?.on('close', () => {
    request.socket &&= new Proxy(socket, {
      get: (_socket, key) => Reflect.get(Object.hasOwn(peer, key) ? peer : socket, key),
    });
  });
}
