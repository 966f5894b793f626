// Which server a command goes to, and with which token. A token that was found, and not given, goes only to
// the address that was found with it.
import { dirname, join } from 'node:path';
import { quote } from '../../lib/refusal.ts';
import { dataFiles } from '../../storage/data-files.ts';
import { type Context, contextNamed, readContexts } from '../contexts.ts';
import { Failure } from '../failure.ts';
import { findDataDir, generatedAdminToken, localServer, nearestDataDir } from '../local-server.ts';
import type { Shell } from '../shell.ts';

export interface Connection {
  /** The API port, without a trailing slash. */
  readonly url: string;
  readonly token: string;
  /** Where the token came from, for when it is refused. */
  readonly tokenSource: string;
}

export interface ServerFlags {
  readonly context?: string;
  readonly url?: string;
  readonly dataDir?: string;
}

/** Chosen once for a command, so that a change of the current context cannot move one that is running. */
export interface Server {
  /** The flag, variable or folder that decided. Missing for the current context, which is the last resort. */
  readonly chosenBy?: string;
  /** The context whose token is used. */
  readonly context?: Context;
  /** A local server is looked up each time, since it may come back on another port. */
  connection(): Connection;
}

export function variableOf({ env }: Shell, name: string): string | undefined {
  return env[name]?.trim() || undefined;
}

export function chooseServer(shell: Shell, flags: ServerFlags): Server {
  if (flags.context !== undefined)
    return saved(contextNamed(readContexts(shell), flags.context), '--context');
  if (flags.url !== undefined) return remote(shell, flags.url, '--url');
  const dataDir = findDataDir(shell, flags.dataDir);
  if (flags.dataDir) return local(shell, dataDir, '--data-dir');

  const isSet = (name: string) => variableOf(shell, name) !== undefined;
  const named = variableOf(shell, 'TENANTRY_CONTEXT');
  // An empty --data-dir names no folder, but it does ask for no context.
  if (named && flags.dataDir === undefined) {
    const rival = ['TENANTRY_URL', 'TENANTRY_DATA_DIR', 'TENANTRY_TOKEN'].find(isSet);
    if (rival) throw new Failure('usage', `Both TENANTRY_CONTEXT and ${rival} are set. Unset one of them.`);
    return saved(contextNamed(readContexts(shell), named), 'TENANTRY_CONTEXT');
  }
  const url = variableOf(shell, 'TENANTRY_URL');
  if (url) return remote(shell, url, 'TENANTRY_URL');
  if (isSet('TENANTRY_DATA_DIR')) return local(shell, dataDir, 'TENANTRY_DATA_DIR');
  // Whether or not its server is running: a command that is meant for that one must not go to production.
  const nearest = nearestDataDir(shell);
  if (nearest) return local(shell, nearest, nearest);
  if (flags.dataDir !== undefined) return local(shell, dataDir, dataDir);
  // Nothing says that this token is for the current context's server.
  if (isSet('TENANTRY_TOKEN')) return local(shell, dataDir, 'TENANTRY_TOKEN');

  const all = readContexts(shell);
  return all.current ? saved(contextNamed(all, all.current)) : local(shell, dataDir, dataDir);
}

/** For a remark, which a damaged file must not turn into a failure. */
export function currentContextName(shell: Shell): string | undefined {
  try {
    return readContexts(shell).current;
  } catch {
    return undefined;
  }
}

function saved(context: Context, chosenBy?: string): Server {
  const { name, url, token } = context;
  const login = `tenantry login --context ${name}`;
  function connection(): Connection {
    if (!token) throw new Failure('denied', `You are logged out of ${url}. Log in with: ${login}`);
    return { url, token, tokenSource: `the context ${name}, which "${login}" renews` };
  }
  return { chosenBy, context, connection };
}

function remote(shell: Shell, address: string, chosenBy: string): Server {
  const url = baseUrl(address);
  if (!url) throw new Failure('usage', `Bad value ${quote(address)} for ${chosenBy}: expected ${someUrl}.`);
  const given = givenToken(shell);
  if (given) return { chosenBy, connection: () => ({ url, ...given }) };

  const { contexts, current } = readContexts(shell);
  const logins = contexts.filter((each) => each.url === url && each.token);
  const preferred = variableOf(shell, 'TENANTRY_CONTEXT') ?? current;
  const context = logins.length === 1 ? logins[0] : logins.find(({ name }) => name === preferred);
  if (context) return saved(context, chosenBy);
  const advice =
    logins.length > 0
      ? `choose one of its contexts with --context: ${logins.map(({ name }) => name).join(', ')}`
      : `run: tenantry login ${url}`;
  throw new Failure('denied', `Set TENANTRY_TOKEN to a token for ${url}, or ${advice}`);
}

function local(shell: Shell, dataDir: string, chosenBy: string): Server {
  const given = givenToken(shell);
  function connection(): Connection {
    const url = localServer(dataDir)?.url;
    if (url) return { url, ...(given ?? localAdminToken(shell, dataDir, url)) };
    const current = currentContextName(shell);
    const advice = current
      ? `The context ${current} is not used, because of ${chosenBy}. To use it, add --context ${current}.`
      : 'For a server elsewhere, run "tenantry login URL" or set TENANTRY_URL.';
    const where = chosenBy === dataDir && dirname(dataDir) !== shell.cwd ? ` in ${dirname(dataDir)}` : '';
    throw new Failure(
      'unavailable',
      `No server is running on ${dataDir}. Start one with "tenantry serve"${where}, or name its folder with --data-dir. ${advice}`,
    );
  }
  return { chosenBy, connection };
}

function givenToken(shell: Shell): Omit<Connection, 'url'> | undefined {
  const token = variableOf(shell, 'TENANTRY_TOKEN');
  if (token && /\p{Cc}/u.test(token)) throw new Failure('denied', 'TENANTRY_TOKEN must be a single line.');
  return token ? { token, tokenSource: 'TENANTRY_TOKEN' } : undefined;
}

function localAdminToken(shell: Shell, dataDir: string, url: string): Omit<Connection, 'url'> {
  const configured = variableOf(shell, 'TENANTRY_ADMIN_TOKEN');
  if (configured) return { token: configured, tokenSource: 'TENANTRY_ADMIN_TOKEN' };
  const token = generatedAdminToken(dataDir);
  if (token) return { token, tokenSource: join(dataDir, dataFiles.adminToken) };
  throw new Failure(
    'denied',
    `The server was given an admin token of its own. Set TENANTRY_TOKEN, or run "tenantry login ${url}" and use --context.`,
  );
}

export const someUrl = 'a URL such as https://tenantry.example.com';

/** One spelling for each server, or nothing if the text is no URL. */
export function baseUrl(text: string): string | undefined {
  const url = /^https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
  return url && url.origin + url.pathname.replace(/(\/graphql)?\/*$/, '');
}
