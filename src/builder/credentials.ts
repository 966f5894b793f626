// Tells the credentials in a build secret from its harmless settings, and lists the ways in which tools write them.
import { unescape as percentDecoded } from 'node:querystring';
import { isRecord, parseJson } from '../lib/json.ts';
import { quote } from '../lib/refusal.ts';
import type { BuildSecret } from '../workloads/build-secret.ts';

/** Texts to look for. None spans lines. */
export interface Traces {
  /** Kept out of the log: every credential, and every value that is more than a word such as `true`. */
  readonly inLog: readonly string[];
  /** Kept out of the result: the credentials that could not be there by chance, each with its key. */
  readonly inResult: ReadonlyArray<{ readonly key: string; readonly text: string }>;
}

const credentialName =
  /token|secret|passw|passphrase|(pass|pwd|key|auth|ident|credentials?|[\W_]pat|header)$/i;
const harmlessName = /public|(user(name)?|login|email|url|registry|server|host|scope|version|id|file|path)$/i;
/** Bundler names a login after its host. */
const loginName = /^BUNDLE_(?!(BUILD|MIRROR|LOCAL|GEM)__)\w+__|(auth|ident)$/i;
/** What registries ask for in place of a password, where the user's name is the token. */
const placeholders = /^(x-oauth-basic|x|true|false|\$\{.*\})?$/;
const assignment = /^[ \t#;]{0,64}["']?([^\s="']{1,500}?)["']?(?:[ \t]*=[ \t]*|:?[ \t]+)(.+)/gm;
const address = /:\/\/(?:([^\s/"']+)@)?([^\s"']*)/g;
/** These two bound the work of searching. */
const [maxTexts, maxLength] = [100, 4096];

const looksLikeToken = (text: string): boolean =>
  /^[\w+=-]{16,}$/.test(text) && /\d/.test(text) && /[a-z]/i.test(text);
/** Any package may have "password" or "123456" in it. */
const isDistinctive = (text: string): boolean =>
  text.length >= 16 || (text.length >= 8 && !/^([A-Z]?[a-z]*|[A-Z]+|\d+)$/.test(text));

export function tracesOf({ name, variables, files }: BuildSecret): Traces {
  const byKey = [
    ...variables.map(([key, value]) => ({ key, found: [...inSetting(key, value), ...inAddresses(value)] })),
    ...files.map(({ key, text }) => ({ key, found: [...inFile(text), ...inAddresses(text)] })),
  ];
  const credentials = byKey.flatMap(({ key, found }) => linesOf(found).map((text) => ({ key, text })));
  const values = linesOf([
    ...variables.map(([, value]) => value),
    ...files.flatMap(({ text }) => text.split('\n')),
    // Some registries take their token as a part of the path.
    ...[...variables.map(([, value]) => value), ...files.map(({ text }) => text)]
      .flatMap((text) => [...text.matchAll(address)].flatMap(([, , rest = '']) => rest.split('/')))
      .filter(looksLikeToken),
  ]);
  const hidden = new Set([
    ...credentials.map(({ text }) => text),
    ...values.filter(({ length }) => length > 5),
  ]);
  if (hidden.size > maxTexts)
    throw new Error(`The build secret ${quote(name)} has more than ${maxTexts} lines and credentials.`);
  return {
    inLog: [...hidden].flatMap(spellingsOf),
    inResult: credentials
      .filter(({ text }) => isDistinctive(text))
      .flatMap(({ key, text }) => spellingsOf(text).map((spelling) => ({ key, text: spelling }))),
  };
}

function linesOf(texts: string[]): string[] {
  const lines = texts.flatMap((text) => text.match(new RegExp(`.{1,${maxLength}}`, 'g')) ?? []);
  const trimmed = new Set(lines.map((line) => line.trim()));
  return [...trimmed].filter((line) => !placeholders.test(line) && !line.startsWith('-----'));
}

function inFile(text: string): string[] {
  const settings = [...text.matchAll(assignment)].flatMap(([, name = '', value = '']) =>
    inSetting(name, /^(["'])(.*?)\1/.exec(value)?.[2] ?? value.replace(/\s[#;].*/, '')),
  );
  // A .netrc, and YAML between braces, have several settings on a line.
  const inline = text.matchAll(/\b(?:password|npmAuthToken)["':]*\s+["']?([^\s"',}]+)/g);
  return [...settings, ...[...inline].map(([, value = '']) => value)];
}

function inSetting(name: string, given: string): string[] {
  const value = given.trim();
  const json = parseJson(value);
  if (isRecord(json)) return credentialName.test(name) ? inJson(json) : [];
  if (/^\w+:\/\//.test(value) || value.startsWith('${')) return [];
  const decoded = Buffer.from(value, 'base64').toString('latin1');
  const unpacked = /(_auth|_password|ident)$/i.test(name) && /^[ -~]{4,}$/.test(decoded) ? [decoded] : [];
  if (loginName.test(name)) return [value, ...unpacked].flatMap(inLogin);
  if (harmlessName.test(name) || !(credentialName.test(name) || looksLikeToken(value))) return [];
  return [value.replace(/^(authorization: *)?(bearer|basic|token) +/i, ''), ...unpacked];
}

/** As in COMPOSER_AUTH, where a token's name may be that of its host. */
function inJson(json: Record<string, unknown>): string[] {
  return Object.entries(json).flatMap(([name, value]) => {
    if (isRecord(value)) return inJson(value);
    return typeof value === 'string' && !harmlessName.test(name) ? [value] : [];
  });
}

function inAddresses(text: string): string[] {
  return [...text.matchAll(address)].flatMap(([, login = '', rest = '']) => [
    ...(login.includes(':') || looksLikeToken(login) ? inLogin(login) : []),
    ...[...new URLSearchParams(rest.split('?')[1])].flatMap(([name, value]) => inSetting(name, value)),
  ]);
}

/** `user:password`, or a token alone. */
function inLogin(login: string): string[] {
  const [user = '', ...rest] = login.split(':');
  const password = rest.join(':');
  if (password.startsWith('${')) return [];
  const found = placeholders.test(password) ? [user] : [login, password];
  return [...found, ...found.map((each) => percentDecoded(each))];
}

function spellingsOf(text: string): string[] {
  const encoded = encodeURIComponent(text);
  const strictly = encoded.replace(/[!'()*]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`);
  const inUrl = Object.assign(new URL('http://host'), { password: text }).password;
  const percents = [encoded, strictly, strictly.replaceAll('%2F', '/'), inUrl];
  const lowered = percents.map((each) => each.replace(/%../g, (code) => code.toLowerCase()));
  return [...new Set([text, JSON.stringify(text).slice(1, -1), ...percents, ...lowered, ...inBase64(text)])];
}

/** It may start at any of three places in a group. The characters that it shares with its neighbours are left off. */
function inBase64(text: string): string[] {
  const cores = [0, 1, 2].flatMap((before) => {
    const bytes = Buffer.from(' '.repeat(before) + text);
    const [start, end] = [Math.ceil((before * 4) / 3), Math.floor((bytes.length * 4) / 3)];
    return [bytes.toString('base64').slice(start, end), bytes.toString('base64url').slice(start, end)];
  });
  return cores.filter(({ length }) => length > 3);
}
