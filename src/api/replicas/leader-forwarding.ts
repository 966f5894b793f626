import { once } from 'node:events';
import { Agent, request as httpRequest, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { forwardingOf } from '../../calls/forwarding.ts';
import { endToEnd } from '../../calls/headers.ts';
import type { Election } from '../../cluster/election.ts';
import type { Installation } from '../../cluster/installation.ts';
import { sleep } from '../../lib/clock.ts';
import { type HttpHandlers, pathOf, sendJson, wantsWebSocket } from '../../lib/http-listener.ts';
import type { Basics } from '../../lib/index.ts';
import type { Readiness } from '../../lib/readiness.ts';
import { sameSecret } from '../../lib/secrets.ts';
import { onAbort } from '../../lib/signals.ts';
import { tunnel } from '../../router/proxy.ts';

/** What every replica answers for itself: calls, archives and its own health. */
const ownPaths = /^\/(fn\/|archives\/|healthz$|readyz$)/;
/** Holds a replica's signature of who made the request, since the leader sees only the replica's address. */
const forwardedHeader = 'x-tenantry-forwarded';
/** Long enough for a handover, but not for a leader that has died. */
const patienceMs = 3000;
const retryMs = 50;

export interface ForwardingDeps {
  readonly election: Election;
  readonly installation: Installation;
  readonly readiness: Readiness;
  /** Whether this replica, if it leads, is ready to answer as the leader. */
  hasTakenOver(): boolean;
}

/** Has the leader answer the API, so that there is one log of events and one view of each tenant. */
export function answeredByLeader(
  basics: Basics,
  { election, installation, readiness, hasTakenOver }: ForwardingDeps,
  own: HttpHandlers,
): HttpHandlers {
  /** What is in progress with the present leader, be that this replica. */
  const exchanges = new Set<Socket | ServerResponse>();
  const track = (exchange: Socket | ServerResponse): void => {
    exchanges.add(exchange);
    exchange.once('close', () => exchanges.delete(exchange));
  };
  const answersItself = (): boolean => election.leads && hasTakenOver();
  const isOwn = ({ url = '/' }: IncomingMessage): boolean => ownPaths.test(pathOf(url));
  // No connection is kept, so a leader that has gone refuses the request before it could have acted on it.
  const agent = new Agent({ keepAlive: false });
  /** The open streams to leaders, each with the leader that it is to. */
  const streams = new Map<{ destroy(): unknown }, string>();

  // Subscribers reconnect, and find the next leader. A server that is stopping ends them more gently.
  const cutExchanges = (): void => {
    if (!readiness.stopping.aborted) for (const exchange of exchanges) exchange.destroy();
  };
  election.onTerm((term) => onAbort(term, cutExchanges));
  const cutStreams = (): void => {
    for (const [stream, leader] of streams)
      if (readiness.stopping.aborted || leader !== election.leaderUrl) stream.destroy();
  };
  election.onHolder(cutStreams);
  readiness.stopping.addEventListener('abort', cutStreams);

  function keepUntilLeaderChanges(stream: Socket | ServerResponse, leader: string): void {
    streams.set(stream, leader);
    stream.once('close', () => streams.delete(stream));
    cutStreams();
  }

  /** Resolves to false if the leader could not be reached, and nothing was sent. */
  async function forward(
    leader: string,
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<boolean> {
    const upgrade = wantsWebSocket(request) ? { connection: 'upgrade', upgrade: 'websocket' } : {};
    const headers = {
      ...endToEnd(request.headers),
      ...upgrade,
      [forwardedHeader]: signatureOf(installation, request),
    };
    const outgoing = httpRequest(leader, { method: request.method, path: request.url, headers, agent });
    const cancel = basics.clock.after(patienceMs, () => outgoing.destroy(new Error('It does not answer.')));
    try {
      const [socket] = (await once(outgoing, 'socket')) as [Socket];
      await Promise.race([once(socket, 'connect'), once(outgoing, 'error')]);
      if (socket.destroyed) return false;
      socket.setKeepAlive(true, patienceMs);
    } catch {
      return false;
    } finally {
      cancel();
      outgoing.on('error', () => {});
    }
    outgoing.on('error', () =>
      response.headersSent
        ? response.destroy()
        : noLeader(response, 'The leader was lost before it answered.'),
    );
    outgoing.on('upgrade', (answer, socket, head) => {
      if (head.length > 0) socket.unshift(head);
      tunnel(
        request.socket,
        endToEnd(answer.headers),
        socket.on('error', () => socket.destroy()),
      );
      keepUntilLeaderChanges(request.socket, leader);
    });
    outgoing.on('response', (answer) => {
      response.writeHead(answer.statusCode ?? 502, endToEnd(answer.headers)).flushHeaders();
      answer.on('error', () => response.destroy()).pipe(response);
      if (answer.headers['content-type']?.startsWith('text/event-stream'))
        keepUntilLeaderChanges(response, leader);
    });
    response.once('close', () => outgoing.destroy());
    if (wantsWebSocket(request)) outgoing.end();
    else request.pipe(outgoing);
    return true;
  }

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    for (let waitedMs = 0; waitedMs <= patienceMs && !request.socket.destroyed; waitedMs += retryMs) {
      if (answersItself()) {
        track(response);
        return own.request(request, response);
      }
      // One that was passed on is passed on only once more, by a leader that has just handed over.
      const mayPassOn = request.headers[forwardedHeader] === undefined || readiness.stopping.aborted;
      const leader = mayPassOn ? election.leaderUrl : undefined;
      const askedAt = basics.clock.now();
      if (leader && (await forward(leader, request, response))) return;
      waitedMs += basics.clock.now() - askedAt;
      await sleep(basics.clock, retryMs, basics.signal);
    }
    noLeader(response, 'No replica leads just now. Try again in a few seconds.');
  }

  return {
    request: (request, response) =>
      isOwn(request) ? own.request(request, response) : answer(request, response),
    upgrade(request, socket, head) {
      const taken = (answersItself() || isOwn(request)) && own.upgrade?.(request, socket, head) === true;
      if (taken) track(socket);
      return taken;
    },
  };
}

export function isPassedOnByReplica(installation: Installation, request: IncomingMessage): boolean {
  const given = request.headers[forwardedHeader];
  return (
    typeof given === 'string' &&
    installation.isLoaded &&
    sameSecret(given, signatureOf(installation, request))
  );
}

function signatureOf(installation: Installation, { headers }: IncomingMessage): string {
  return installation.sign('forwarded', JSON.stringify(forwardingOf(headers))).toString('base64url');
}

/** In a shape that both GraphQL and REST clients understand. */
function noLeader(response: ServerResponse, message: string): void {
  const errors = [{ message, extensions: { code: 'UNAVAILABLE' } }];
  sendJson(response, 503, { error: message, errors }, { 'retry-after': '1' });
}
