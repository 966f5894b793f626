// The parsers' process. It replaces their thread when that fails or grows, which costs the server nothing,
// whereas starting a process holds up its calls.
import { getPriority, setPriority } from 'node:os';
import { Worker } from 'node:worker_threads';
import { codeOf } from '../../lib/errors.ts';
import type { InferRequest, ParsedLanguage, ParseOutcome, ParseRequest } from './protocol.ts';

const resourceLimits = { maxOldGenerationSizeMb: 128, maxYoungGenerationSizeMb: 8 };
/** WebAssembly never gives memory back, and what one language's parser keeps is of no use to another's. */
const mostKeptBytes = { sameLanguage: 150 * 2 ** 20, otherLanguage: 100 * 2 ** 20 };

/** That of functions. */
const niceness = 5;

let worker: Worker | undefined;
let lastLanguage: ParsedLanguage | undefined;

function startWorker(): Worker {
  const started = new Worker(new URL('worker.mjs', import.meta.url), { resourceLimits });
  let failure = 'the parser failed on it, or ran out of memory';
  started.on('message', reply);
  started.on('error', (error) => {
    if (codeOf(error) === 'ERR_WORKER_OUT_OF_MEMORY') failure = 'parsing took too much memory';
  });
  return started.on('exit', () => {
    if (worker !== started) return;
    worker = undefined;
    reply({ failure });
  });
}

function reply(outcome: ParseOutcome): void {
  process.send?.(outcome);
}

// The server comes first when the processors are busy.
setPriority(Math.max(getPriority(), niceness));

process.on('disconnect', () => process.exit());
process.on('message', async (request: ParseRequest | InferRequest) => {
  const most = request.language === lastLanguage ? mostKeptBytes.sameLanguage : mostKeptBytes.otherLanguage;
  lastLanguage = request.language;
  if (process.memoryUsage.rss() > most) {
    const grown = worker;
    worker = undefined;
    await grown?.terminate();
  }
  // This thread's heap is small, and the files that it has passed on would lie in it for long.
  if (!worker) globalThis.gc?.();
  worker ??= startWorker();
  worker.postMessage(request);
});
