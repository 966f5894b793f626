import { connect } from 'node:net';
import type { Address } from '../fetcher/runtime-protocol.ts';

/** An instance that is only busy keeps the connection waiting. One that is dying has closed it long before. */
const patienceMs = 2000;
const signsOfDeath = ['ECONNREFUSED', 'ECONNRESET', 'EPIPE', 'ENOTCONN', 'ENOENT', 'EHOSTUNREACH'];

/**
 * Tells whether the process behind an address has ended, or is about to. That a connection opens proves
 * nothing, since the kernel takes it for as long as a dying process has its socket. So this opens one and
 * closes its own half: a server that lives closes the other, and the kernel resets one that nobody took.
 * No byte is sent, so it suits any server, and no function sees a call.
 */
export function hasDied(address: Address): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect('socketPath' in address ? { path: address.socketPath } : address);
    // Errors of our own, such as a lack of descriptors, say nothing about the instance.
    socket.on('error', ({ code = '' }: NodeJS.ErrnoException) => resolve(signsOfDeath.includes(code)));
    socket.on('close', () => resolve(false));
    socket.setTimeout(patienceMs, () => socket.destroy());
    socket.resume().end();
  });
}
