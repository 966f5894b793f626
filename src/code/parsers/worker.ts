// The thread in which parsers run. Each is loaded when a file first needs it.
import { parentPort } from 'node:worker_threads';
import type { InferRequest, Parse, Parsed, ParsedLanguage, ParseRequest } from './protocol.ts';

const parsers: Record<ParsedLanguage, () => Promise<{ parse: Parse }>> = {
  nodejs: () => import('./javascript.ts'),
  python: () => import('./python.ts'),
  ruby: () => import('./ruby.ts'),
  php: () => import('./php.ts'),
};

const styles = {
  nodejs: () => import('./javascript-style.ts'),
  python: () => import('./python-style.ts'),
};

// A throw ends the thread, on purpose: it leaves a WebAssembly parser in no state to go on.
parentPort?.on('message', async (request: ParseRequest | InferRequest) => {
  if ('sources' in request) return parentPort?.postMessage((await styles[request.language]()).infer(request));
  const { parse } = await parsers[request.language]();
  const { problems, ...rest } = parse(request);
  const brief = problems.map((problem) => ({ ...problem, message: problem.message.slice(0, 300) }));
  parentPort?.postMessage({ problems: brief, ...rest } satisfies Parsed);
});
