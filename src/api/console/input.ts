import type { IncomingMessage } from 'node:http';
import { join } from 'node:path';
import type { z } from 'zod';
import { pathOf } from '../../lib/http-listener.ts';
import type { Caller } from '../auth/caller.ts';
import { requestTooLarge } from '../limits.ts';
import { requireShortTexts } from '../long-texts.ts';
import { isMultipart, receiveMultipartFile } from '../multipart.ts';
import { valueLimit } from '../request-body.ts';
import type { ApiDeps } from '../services.ts';
import type { Share } from '../sharing/share.ts';
import { parsed } from './fields.ts';
import { readJson } from './json-body.ts';
import type { FormArchive, Route, RouteCall } from './route.ts';

export type Received = Pick<RouteCall<unknown>, 'input' | 'bytes'>;

/** Reads and validates what the route takes, and runs the work while any uploaded file exists. */
export async function withInput<T>(
  deps: ApiDeps,
  { route: { json, form, query, passesJsonOn }, request }: { route: Route; request: IncomingMessage },
  caller: Caller,
  share: Share,
  work: (received: Received) => Promise<T>,
): Promise<T> {
  const { limits, allowances } = deps;
  if (Number(request.headers['content-length']) > limits.maxRequestBytes) throw requestTooLarge(limits);
  if (form && (isMultipart(request) || !json))
    return withForm(deps, form, request, (input) => work({ input, bytes: [] }));
  if (json) {
    const values = passesJsonOn ? undefined : valueLimit(limits);
    const { bytes, value } = await readJson(request, share, allowances.bodyLimitOf(caller), values);
    requireShortTexts(value, limits.maxTextLength);
    return work({ input: parsed(json, value), bytes });
  }
  const url = request.url ?? '';
  const parameters = Object.fromEntries(new URLSearchParams(url.slice(pathOf(url).length)));
  return work({ input: query && parsed(query, parameters), bytes: [] });
}

function withForm<T>(
  { services: { spool, limits }, limits: { consoleArchiveBytes } }: ApiDeps,
  schema: z.ZodType,
  request: IncomingMessage,
  work: (input: FormArchive) => Promise<T>,
): Promise<T> {
  // The console's limit only ever tightens those that hold for every archive.
  const maxBytes = Math.min(consoleArchiveBytes, limits.maxArchiveBytes);
  const maxUnpackedBytes = Math.min(consoleArchiveBytes, limits.maxUnpackedBytes);
  const unzipLimits = { maxUnpackedBytes, maxEntries: limits.maxEntries };
  return spool.withFolder(async (folder) => {
    const path = join(folder, 'archive');
    const { fields, filename } = await receiveMultipartFile(request, 'archive', path, maxBytes);
    return work(Object.assign({}, parsed(schema, fields), { upload: { path, filename }, unzipLimits }));
  });
}
