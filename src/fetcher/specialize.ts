import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, messageOf } from '../lib/errors.ts';
import { type FetchContext, fetchAll } from './fetch.ts';
import { FetchError } from './fetch-error.ts';
import type { SpecializeRequest } from './protocol.ts';
import { type Address, type Answer, type LoadRequest, postJson } from './runtime-protocol.ts';

const runtimeStartMs = 60_000;

/** Fetches the function, then has the runtime beside us load it. */
export async function specialize(
  context: FetchContext,
  runtime: Address,
  request: SpecializeRequest,
): Promise<void> {
  await fetchAll(context, request.FetchReq);
  const { status, body } = await callRuntime(runtime, request.LoadReq);
  if (status >= 300)
    throw new FetchError(500, body || `The runtime answered ${status} when asked to load the code.`);
}

async function callRuntime(runtime: Address, load: LoadRequest): Promise<Answer> {
  const giveUpAt = performance.now() + runtimeStartMs;
  for (;;) {
    try {
      return await (load.envVersion >= 2
        ? postJson(runtime, '/v2/specialize', JSON.stringify(load))
        : postJson(runtime, '/specialize', ''));
    } catch (error) {
      // Only a refused connection means that the runtime is still starting.
      if (codeOf(error) !== 'ECONNREFUSED')
        throw new FetchError(500, `The runtime ended while the code was loading (${messageOf(error)}).`);
      if (performance.now() > giveUpAt)
        throw new FetchError(500, 'The runtime does not listen on port 8888.');
      await sleep(20);
    }
  }
}
