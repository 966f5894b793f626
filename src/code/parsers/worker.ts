// The thread in which parsers run. Each is loaded when a file first needs it.
import { parentPort } from 'node:worker_threads';
import type { Parse, Parsed, ParsedLanguage, ParseRequest } from './protocol.ts';

const parsers: Record<ParsedLanguage, () => Promise<{ parse: Parse }>> = {
  nodejs: () => import('./javascript.ts'),
  python: () => import('./python.ts'),
  ruby: () => import('./ruby.ts'),
  php: () => import('./php.ts'),
};

// A throw ends the thread, on purpose: it leaves a WebAssembly parser in no state to go on.
parentPort?.on('message', async (request: ParseRequest) => {
  const { parse } = await parsers[request.language]();
  const { problems, presence } = parse(request);
  const brief = problems.map((problem) => ({ ...problem, message: problem.message.slice(0, 300) }));
  parentPort?.postMessage({ problems: brief, presence } satisfies Parsed);
});
