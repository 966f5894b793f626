// The saved logins. Each is a context: a name for a server, its token, and perhaps a default tenant.
import {
  chmodSync,
  closeSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf } from '../lib/errors.ts';
import { isRecord, parseJson } from '../lib/json.ts';
import { quote } from '../lib/refusal.ts';
import { Failure } from './failure.ts';
import { unreadable, unwritable } from './file-failures.ts';
import type { Shell } from './shell.ts';

export interface Context {
  name: string;
  /** It never changes, so that the token cannot be pointed at another server. */
  readonly url: string;
  /** Missing after a logout. */
  token?: string;
  /** The server's mark for whose token it is, so that a login replaces only the same caller's. */
  identity?: string;
  tenant?: string;
}

export interface Saved {
  current?: string;
  contexts: Context[];
}

/** Needs no quotes in any shell. */
export const contextName = /^[a-z0-9][\w.@-]*$/i;

const lockRetryMs = 25;
/** A command holds the lock only while it writes a small file, so one this old was left by a killed command. */
const staleLockMs = 5000;

/** Only the Shell's variables decide, so a command that is given none sees nobody's logins. */
function contextsFile({ env }: Shell): string | undefined {
  const usual = process.platform === 'win32' ? env.APPDATA : env.HOME && join(env.HOME, '.config');
  // A relative path would let a checkout bring its own file, and the XDG specification says to ignore one.
  const folder = [env.XDG_CONFIG_HOME, usual].find((each) => each && isAbsolute(each));
  return folder && join(folder, 'tenantry', 'contexts.json');
}

export function readContexts(shell: Shell): Saved {
  const path = contextsFile(shell);
  if (!path) return { contexts: [] };
  let text: string;
  try {
    text = readFileSync(path, 'utf8');
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return { contexts: [] };
    throw unreadable(path, error);
  }
  // The parser's own message would quote the file, and so perhaps a token.
  const saved = parseJson(text.replace(/^\uFEFF/, ''));
  if (isSaved(saved)) return saved;
  const problem =
    saved === undefined ? 'it is not JSON in UTF-8' : 'it does not hold a list of valid contexts';
  throw new Failure('failed', `Cannot read ${path}: ${problem}. Repair it, or delete it and log in again.`);
}

function isSaved(value: unknown): value is Saved {
  return (
    isRecord(value) &&
    isLineOrMissing(value.current) &&
    Array.isArray(value.contexts) &&
    value.contexts.every(isContext) &&
    new Set(value.contexts.map(({ name }) => name)).size === value.contexts.length
  );
}

function isContext(value: unknown): value is Context {
  if (!isRecord(value) || typeof value.name !== 'string' || typeof value.url !== 'string') return false;
  const isServer = /^https?:\/\//.test(value.url) && URL.canParse(value.url);
  return isServer && contextName.test(value.name) && [value.token, value.tenant].every(isLineOrMissing);
}

function isLineOrMissing(value: unknown): boolean {
  return value === undefined || (typeof value === 'string' && /^\P{Cc}+$/u.test(value));
}

export function contextNamed({ contexts }: Saved, name: string): Context {
  const context = contexts.find((each) => each.name === name);
  if (context) return context;
  const names = contexts.map((each) => each.name).join(', ');
  const advice = names ? `There are: ${names}.` : 'Make one with "tenantry login".';
  throw new Failure('notFound', `There is no context named ${quote(name)}. ${advice}`);
}

/**
 * Lets `change` edit what is saved, and writes the result. As in git, the draft of the new file is also the lock,
 * so two commands take turns, and a reader sees the old file or the new one.
 */
export async function changeContexts<T>(shell: Shell, change: (saved: Saved) => T): Promise<T> {
  const path = contextsFile(shell);
  if (!path)
    throw new Failure('failed', 'There is no folder to save logins in. Set HOME or XDG_CONFIG_HOME.');
  const draft = `${path}.lock`;
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    chmodSync(dirname(path), 0o700);
    while (!createdAnew(draft)) {
      shell.signal.throwIfAborted();
      const lock = lstatSync(draft, { throwIfNoEntry: false });
      if (lock && Math.abs(Date.now() - lock.mtimeMs) > staleLockMs) rmSync(draft, { force: true });
      await sleep(lockRetryMs);
    }
    // Nothing waits from here on, so the Shell's handling of Ctrl-C cannot come between and leave the lock.
    try {
      shell.signal.throwIfAborted();
      const saved = readContexts(shell);
      const result = change(saved);
      writeFileSync(draft, `${JSON.stringify(saved, null, 2)}\n`, { flush: true, mode: 0o600 });
      renameSync(draft, path);
      return result;
    } catch (error) {
      rmSync(draft, { force: true });
      throw error;
    }
  } catch (error) {
    throw codeOf(error) ? unwritable(path, error) : error;
  }
}

function createdAnew(path: string): boolean {
  try {
    closeSync(openSync(path, 'wx', 0o600));
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    throw error;
  }
}
