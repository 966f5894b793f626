import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { Archive } from '../cluster/fission.ts';
import { Pacer } from '../lib/pacer.ts';
import { quote } from '../lib/refusal.ts';
import type { Archives } from '../storage/archives/archives.ts';
import type { Spool } from '../storage/spool.ts';
import type { UnzipLimits } from '../storage/zip/zip-entry.ts';
import { looksLikeZip } from '../storage/zip/zip-format.ts';
import { readZip } from '../storage/zip/zip-reader.ts';
import type { Traces } from './credentials.ts';

export interface ResultCheckDeps {
  readonly archives: Archives;
  readonly spool: Spool;
  readonly limits: UnzipLimits;
}

/** Rejects, naming the file, if a build's result holds a credential. It is checked here, whichever fetcher sent it. */
export async function requireNoCredentials(
  { archives, spool, limits }: ResultCheckDeps,
  result: { readonly namespaceUid: string; readonly archive: Archive },
  traces: Traces['inResult'],
  signal: AbortSignal,
): Promise<void> {
  if (traces.length === 0) return;
  const sought = traces.map(({ key, text }) => ({ key, bytes: Buffer.from(text) }));
  const overlap = Math.max(...sought.map(({ bytes }) => bytes.length));
  const pacer = new Pacer();

  async function search(where: string, content: AsyncIterable<Buffer>): Promise<void> {
    let window = Buffer.alloc(0);
    for await (const chunk of content) {
      signal.throwIfAborted();
      window = Buffer.concat([window.subarray(-overlap), chunk]);
      for (const { key, bytes } of sought) {
        if (window.includes(bytes)) {
          const leak = `${where} holds a credential from the build secret's key ${quote(key)}`;
          throw new Error(
            `The build's result was not kept: ${leak}. Keep it out of the files that are deployed.`,
          );
        }
        await pacer.pause();
      }
    }
  }

  await spool.withFolder(async (folder) => {
    const path = join(folder, 'result');
    await archives.saveTo(result.namespaceUid, result.archive, path);
    if (!looksLikeZip(await buffer(createReadStream(path, { end: 3 }))))
      return search('its one file', createReadStream(path));
    await readZip(path, limits, async (zip) => {
      for (const entry of zip.entries) await search(quote(entry.name), zip.content(entry));
    });
  });
}
