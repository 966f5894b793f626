import { join } from 'node:path';
import { quote } from '../../lib/refusal.ts';
import { dataFiles } from '../../storage/data-files.ts';
import { Failure } from '../failure.ts';
import { findDataDir, generatedAdminToken, localServer } from '../local-server.ts';
import type { Shell } from '../shell.ts';

export interface Connection {
  /** The API port, without a trailing slash. */
  readonly url: string;
  readonly token: string;
  /** Where the token came from, for when it is refused. */
  readonly tokenSource: string;
}

/** The local admin token only ever goes to the address that was found beside it. */
export function findConnection(shell: Shell, flags: { url?: string; dataDir?: string }): Connection {
  const variable = (name: string): string | undefined => shell.env[name]?.trim() || undefined;
  const token = variable('TENANTRY_TOKEN');
  if (token && /\p{Cc}/u.test(token)) throw new Failure('denied', 'TENANTRY_TOKEN must be a single line.');
  const given = token && { token, tokenSource: 'TENANTRY_TOKEN' };

  // A flag beats a variable, so --data-dir beats TENANTRY_URL.
  const remote = flags.url ?? (flags.dataDir ? undefined : variable('TENANTRY_URL'));
  if (remote !== undefined) {
    const url = baseUrl(remote, flags.url === undefined ? 'TENANTRY_URL' : '--url');
    if (!given) throw new Failure('denied', `Set TENANTRY_TOKEN to a token for ${url}.`);
    return { url, ...given };
  }

  const dataDir = findDataDir(shell, flags.dataDir);
  const url = localServer(dataDir)?.url;
  if (!url) {
    throw new Failure(
      'unavailable',
      `No server is running on ${dataDir}. Start one with "tenantry serve", or name one with --data-dir or TENANTRY_URL.`,
    );
  }
  return { url, ...(given || localAdminToken(dataDir, variable('TENANTRY_ADMIN_TOKEN'))) };
}

function localAdminToken(dataDir: string, configured: string | undefined): Omit<Connection, 'url'> {
  if (configured) return { token: configured, tokenSource: 'TENANTRY_ADMIN_TOKEN' };
  const token = generatedAdminToken(dataDir);
  if (token) return { token, tokenSource: join(dataDir, dataFiles.adminToken) };
  throw new Failure('denied', 'The server was given an admin token of its own. Set TENANTRY_TOKEN.');
}

function baseUrl(text: string, source: string): string {
  const url = /^https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
  const expected = 'a URL such as https://tenantry.example.com';
  if (!url) throw new Failure('usage', `Bad value ${quote(text)} for ${source}: expected ${expected}.`);
  return url.origin + url.pathname.replace(/(\/graphql)?\/*$/, '');
}
