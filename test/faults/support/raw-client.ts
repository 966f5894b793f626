// A client on a bare socket, which can stop at any byte and never does anything unasked.
import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';

/** Bytes to send, and the text in the answer that lets the client go on. */
export interface Step {
  send: Buffer;
  until?: string;
}

export class RawClient {
  readonly socket: Socket;

  /** It does not answer the server's FIN with its own, as a peer that has vanished would not. */
  constructor(url: string) {
    this.socket = connect({ host: '127.0.0.1', port: Number(new URL(url).port), allowHalfOpen: true });
    this.socket.on('error', () => {}).pause();
    onTestFinished(() => void this.socket.destroy());
  }

  /** It reads only while a step waits for something. */
  async play(steps: Step[]): Promise<this> {
    if (this.socket.connecting) await once(this.socket, 'connect');
    for (const { send, until } of steps) {
      await new Promise((resolve) => this.socket.write(send, resolve));
      if (until) await this.readUntil(until);
    }
    return this;
  }

  readUntil(text: string): Promise<string> {
    const { socket } = this;
    const chunks: string[] = [];
    return new Promise((resolve, reject) => {
      let tail = '';
      const ended = () => reject(new Error(`It ended before "${text}", with: ${tail}`));
      const read = (chunk: Buffer) => {
        chunks.push(chunk.toString('latin1'));
        const recent = tail + chunks.at(-1);
        tail = recent.slice(-500);
        if (!recent.includes(text)) return;
        socket.pause().off('data', read).off('end', ended).off('close', ended);
        resolve(chunks.join(''));
      };
      socket.on('data', read).on('end', ended).on('close', ended).resume();
    });
  }
}

export function httpRequest(line: string, headers: Record<string, string | number> = {}, body = ''): Buffer {
  const all = { host: '127.0.0.1', ...(body && { 'content-length': Buffer.byteLength(body) }), ...headers };
  const lines = Object.entries(all).map(([name, value]) => `${name}: ${value}\r\n`);
  return Buffer.from(`${line} HTTP/1.1\r\n${lines.join('')}\r\n${body}`);
}

export function upgrade(path: string, headers: Record<string, string> = {}): Step {
  const offer = {
    connection: 'Upgrade',
    upgrade: 'websocket',
    'sec-websocket-version': 13,
    'sec-websocket-key': Buffer.alloc(16).toString('base64'),
  };
  return { send: httpRequest(`GET ${path}`, { ...offer, ...headers }), until: '101 Switching' };
}

/** A text frame of under 64 KB. Its mask is zero, which leaves the payload as it is. */
export function frame(message: object): Buffer {
  const payload = Buffer.from(JSON.stringify(message));
  const { length } = payload;
  const size = length < 126 ? [0x80 | length] : [0x80 | 126, length >> 8, length & 0xff];
  return Buffer.concat([Buffer.from([0x81, ...size, 0, 0, 0, 0]), payload]);
}

export function signIn(token: string): Step[] {
  const init = { type: 'connection_init', payload: { authorization: `Bearer ${token}` } };
  return [
    upgrade('/graphql', { 'sec-websocket-protocol': 'graphql-transport-ws' }),
    { send: frame(init), until: 'connection_ack' },
  ];
}

export function graphqlRequest(token: string, query: string, accept: string): Buffer {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json', accept };
  return httpRequest('POST /graphql', headers, JSON.stringify({ query }));
}

/** By transport, the steps that subscribe and wait for the first event. */
export const subscribing = {
  ws: (token: string, query: string): Step[] => [
    ...signIn(token),
    { send: frame({ id: '1', type: 'subscribe', payload: { query } }), until: '"data":' },
  ],
  sse: (token: string, query: string): Step[] => [
    { send: graphqlRequest(token, query, 'text/event-stream'), until: '"data":' },
  ],
};
