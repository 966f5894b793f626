import { createHash } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { extname, join } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { pathOf, sendJson } from '../lib/http-listener.ts';
import { packageFile } from '../lib/package-root.ts';

interface BuiltFile {
  readonly type: string;
  readonly etag: string;
  readonly plain: Buffer;
  readonly gzipped: Buffer;
}

const page = '/index.html';
/** The addresses that the page draws itself, so that each can be opened directly. */
const pagePaths = /^\/((tenants|admin)(\/.*)?)?$/;
/** These files have a hash of their content in their names. */
const assetPrefix = '/assets/';

const contentTypes: Record<string, string> = {
  '.css': 'text/css; charset=utf-8',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.svg': 'image/svg+xml',
};

const securityHeaders = {
  'content-security-policy': [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    // The editor draws its lint marks with data URLs.
    "img-src 'self' data:",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; '),
  'cross-origin-opener-policy': 'same-origin',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
};

export function isDashboardPath(path: string): boolean {
  return pagePaths.test(path) || path.startsWith(assetPrefix);
}

/** Such a request for an unknown path is a person's, who is better served by a page than by JSON. */
export function wantsPage({ method, headers }: IncomingMessage): boolean {
  return method === 'GET' && (headers.accept ?? '').startsWith('text/html');
}

/** Serves the built dashboard from memory. A request's path is only ever a key, and never reaches the disk. */
export function dashboardFiles(
  directory = packageFile('dist/web'),
): (request: IncomingMessage, response: ServerResponse) => Promise<void> {
  let loading: Promise<Map<string, BuiltFile>> | undefined;

  return async (request, response) => {
    if (request.method !== 'GET' && request.method !== 'HEAD')
      return sendJson(response, 405, { error: 'Use GET.' }, { allow: 'GET, HEAD' });
    loading ??= load(directory);
    const files = await loading.catch(() => undefined);
    if (!files?.has(page)) {
      loading = undefined;
      return sendJson(response, 503, { error: 'The dashboard is not built. Run "npm run build".' });
    }
    const path = pathOf(request.url ?? '/');
    const isAsset = path.startsWith(assetPrefix);
    const file = files.get(isAsset ? path : page);
    if (!file) return sendJson(response, 404, { error: 'There is nothing at this path.' });
    response.statusCode = isDashboardPath(path) ? 200 : 404;
    send(file, isAsset ? 'public, max-age=31536000, immutable' : 'no-cache', request, response);
  };
}

function send(file: BuiltFile, caching: string, request: IncomingMessage, response: ServerResponse): void {
  const headers = { ...securityHeaders, 'cache-control': caching, etag: file.etag, vary: 'accept-encoding' };
  if (response.statusCode === 200 && request.headers['if-none-match'] === file.etag) {
    response.writeHead(304, headers).end();
    return;
  }
  const compressed = /\bgzip\b(?!\s*;\s*q=0(?![.\d]*[1-9]))/.test(request.headers['accept-encoding'] ?? '');
  const body = compressed ? file.gzipped : file.plain;
  response
    .writeHead(response.statusCode, {
      ...headers,
      'content-type': file.type,
      'content-length': body.length,
      ...(compressed && { 'content-encoding': 'gzip' }),
    })
    .end(body);
}

async function load(directory: string): Promise<Map<string, BuiltFile>> {
  const files = new Map<string, BuiltFile>();
  for (const name of await readdir(directory, { recursive: true })) {
    const type = contentTypes[extname(name)];
    if (!type) continue;
    const plain = await readFile(join(directory, name));
    const etag = `W/"${createHash('sha256').update(plain).digest('base64url')}"`;
    files.set(`/${name}`, { type, etag, plain, gzipped: await promisify(gzip)(plain) });
  }
  return files;
}
