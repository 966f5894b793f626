import { type Client, createClient } from 'graphql-ws';
import { createContext, type ReactNode, use, useEffect, useState } from 'react';

interface Socket {
  readonly client?: Client;
  readonly status: 'connecting' | 'live' | 'reconnecting';
}

const pingEveryMs = 10_000;
const pongWithinMs = 10_000;
const retry = { firstMs: 200, maxMs: 3000 };

const SocketContext = createContext<Socket>({ status: 'connecting' });

export const useSocket = (): Socket => use(SocketContext);

/** Holds the one WebSocket that all subscriptions share, and opens it again whenever it is lost. */
export function SocketProvider({ token, children }: { token: string; children: ReactNode }) {
  const [socket, setSocket] = useState<Socket>({ status: 'connecting' });

  useEffect(() => {
    const client = openClient(token);
    setSocket({ client, status: 'connecting' });
    const listeners = [
      client.on('connected', () => setSocket({ client, status: 'live' })),
      client.on('closed', () => setSocket({ client, status: 'reconnecting' })),
    ];
    return () => {
      for (const stopListening of listeners) stopListening();
      // It rejects if the socket was still opening, which no longer matters.
      Promise.resolve(client.dispose()).catch(() => {});
    };
  }, [token]);

  return <SocketContext value={socket}>{children}</SocketContext>;
}

function openClient(token: string): Client {
  let pongDeadline: number | undefined;
  const client = createClient({
    url: `${location.origin.replace('http', 'ws')}/graphql`,
    connectionParams: { authorization: `Bearer ${token}` },
    lazy: false,
    onNonLazyError: () => {},
    keepAlive: pingEveryMs,
    retryAttempts: Number.POSITIVE_INFINITY,
    shouldRetry: () => true,
    retryWait: (failures) => {
      const waitMs = Math.min(retry.firstMs * 2 ** failures, retry.maxMs) * (1 - Math.random() / 2);
      return new Promise((resolve) => setTimeout(resolve, waitMs));
    },
    // After a sleep or a change of network, a dead socket can look open for minutes.
    on: {
      ping(received) {
        if (!received) pongDeadline = setTimeout(() => client.terminate(), pongWithinMs);
      },
      pong: () => clearTimeout(pongDeadline),
      closed: () => clearTimeout(pongDeadline),
    },
  });
  return client;
}
