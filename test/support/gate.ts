import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import { setTimeout as pause } from 'node:timers/promises';
import { request } from 'undici';
import { expect, onTestFinished } from 'vitest';

/** A server that keeps functions waiting until the test opens it, so that no test has to sleep. */
export async function startGate() {
  const host = process.env.NODE_IP ?? '127.0.0.1';
  const held = new Set<ServerResponse>();
  let isOpen = false;
  const server = createServer((_request, response) => {
    if (isOpen) return void response.end();
    held.add(response.on('close', () => held.delete(response)));
  });
  await once(server.listen(0, host), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://${host}:${server.address().port}/`;
  return {
    url,
    query: `?gate=${url}`,
    holding: (count: number) => expect.poll(() => held.size).toBe(count),
    open() {
      isOpen = true;
      for (const response of held) response.end();
    },
  };
}

/** Calls a URL from a few workers, one call after another, until it is stopped. Bounded in count. */
export function steadyCalls(url: string, workers = 3, gapMs = 0) {
  const answers: Array<{ status: number; body: string }> = [];
  let running = true;
  const work = async () => {
    while (running && answers.length < 200_000) {
      // Not `fetch`, which would cost more than the router and the function together.
      const { statusCode, body } = await request(url);
      answers.push({ status: statusCode, body: await body.text() });
      if (gapMs > 0) await pause(gapMs);
    }
  };
  const done = Promise.all(Array.from({ length: workers }, work));
  const stop = async () => {
    running = false;
    await done;
    return answers;
  };
  onTestFinished(async () => void (await stop()));
  return { answers, stop };
}
