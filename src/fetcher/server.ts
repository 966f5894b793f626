import { createServer, type IncomingMessage, type Server } from 'node:http';
import { text } from 'node:stream/consumers';
import { messageOf } from '../lib/errors.ts';
import { isRecord, parseJson } from '../lib/json.ts';
import { packageVersion } from '../lib/package-root.ts';
import { type FetchContext, fetchAll } from './fetch.ts';
import { FetchError } from './fetch-error.ts';
import {
  type FetchRequest,
  isSignedBy,
  type SpecializeRequest,
  signatureHeader,
  type UploadRequest,
} from './protocol.ts';
import type { Address } from './runtime-protocol.ts';
import { specialize } from './specialize.ts';

export interface FetcherOptions extends FetchContext {
  readonly pod: string;
  readonly runtime: Address;
  /** Without it, every request for work is refused. */
  readonly publicKey: string | undefined;
  /** Given where the pod's spec says what to load. */
  readonly atStartup: SpecializeRequest | undefined;
}

const maxBodyBytes = 2 ** 20;

/**
 * The fetcher can read its namespace's Secrets, and user code shares its network. So it works only for
 * the gateway, and not at all once user code has been loaded.
 */
export function createFetcher(options: FetcherOptions): { server: Server; started: Promise<void> } {
  let spent = options.atStartup !== undefined;
  let ready = !spent;

  async function signedBody(request: IncomingMessage, path: string): Promise<unknown> {
    if (!(Number(request.headers['content-length']) <= maxBodyBytes))
      throw new FetchError(400, 'The body is missing or too large.');
    const body = await text(request);
    const { namespace, pod, publicKey } = options;
    const signature = String(request.headers[signatureHeader] ?? '');
    if (!publicKey || !isSignedBy(publicKey, signature, { namespace, pod, path, body })) {
      throw new FetchError(401, 'The request is not signed by the gateway for this pod.');
    }
    const parsed = parseJson(body);
    if (!isRecord(parsed)) throw new FetchError(400, 'The body is not a JSON object.');
    return parsed;
  }

  async function answer(request: IncomingMessage): Promise<string> {
    const path = request.url ?? '';
    if (request.method === 'POST' && (path === '/specialize' || path === '/fetch')) {
      const body = await signedBody(request, path);
      if (spent) throw new FetchError(409, 'This pod already has its function.');
      spent = path === '/specialize';
      await (spent
        ? specialize(options, options.runtime, body as SpecializeRequest)
        : fetchAll(options, body as FetchRequest));
      return '';
    }
    if (request.method === 'POST' && path === '/upload') {
      const body = (await signedBody(request, path)) as UploadRequest;
      if (spent) throw new FetchError(409, 'This pod already has its function.');
      // Only a builder's pod needs it.
      const { upload } = await import('./upload.ts');
      return JSON.stringify(await upload(options.sharedDir, body));
    }
    if (path === '/readiness-healthz' && !ready) throw new FetchError(503, 'The function is still loading.');
    if (path === '/version') return JSON.stringify({ Version: packageVersion() });
    // Fission's runtimes report WebSockets here. The gateway holds a lease for each, and needs no report.
    if (['/healthz', '/readiness-healthz', '/wsevent/start', '/wsevent/end'].includes(path)) return '';
    throw new FetchError(404, 'There is nothing at this path.');
  }

  const server = createServer((request, response) => {
    answer(request).then(
      (body) => response.end(body),
      (error: unknown) => {
        const status = error instanceof FetchError ? error.status : 500;
        response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' }).end(messageOf(error));
      },
    );
  });
  const started = (async () => {
    if (options.atStartup) await specialize(options, options.runtime, options.atStartup);
    ready = true;
  })();
  return { server, started };
}
