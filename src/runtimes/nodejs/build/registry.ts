// npm's registry settings, which the server and the build secret give, made to hold for the other tools too.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

export type NpmSettings = ReadonlyMap<string, string>;

export const textOf = (path: string): string => (existsSync(path) ? readFileSync(path, 'utf8') : '');

/** `npm config` will not tell a credential, nor an address that has one. */
export function npmSettings(): NpmSettings {
  const given = new Map(
    Object.entries(process.env).flatMap(([name, value]) => {
      const key = /^npm_config_(.+)/i.exec(name)?.[1];
      return key && value ? [[key.toLowerCase().replace(/(?!^)_/g, '-'), value] as const] : [];
    }),
  );
  const files = [
    given.get('globalconfig') ?? join(process.execPath, '../../etc/npmrc'),
    given.get('userconfig') ?? join(homedir(), '.npmrc'),
    '.npmrc',
  ];
  const lines = files
    .map(textOf)
    .join('\n')
    .matchAll(/^[ \t]*([^\s#;=]+)[ \t]*=[ \t]*(["']?)(.*?)\2\s*$/gm);
  const expanded = (value: string): string =>
    value.replace(/\$\{(\w+)\??\}/g, (_, name) => process.env[name] ?? '');
  return new Map([
    ...[...lines].map(([, key = '', , value = '']) => [key, expanded(value)] as const),
    ...given,
  ]);
}

/**
 * A lockfile has the address that each package came from, and Yarn 1 goes there whatever its settings say. The
 * public registries and their copies are all at the root of a host `registry.…`. So may a private one be, but
 * then the settings name it.
 */
export function behindMirror(lockfile: string, settings: NpmSettings): string {
  const mirror = settings.get('registry')?.replace(/\/*$/, '/');
  const named = [...settings].flat().join(' ');
  const address = /(?<=(?:resolved"?:?|tarball:) "?)https?:(\/\/registry\.[\w.-]+)\//g;
  return lockfile.replace(address, (whole, host: string) =>
    mirror && !named.includes(host) ? mirror : whole,
  );
}

/** Yarn 2 and later read no .npmrc. What a .yarnrc.yml says already is left as it is. */
export function tellYarn(settings: NpmSettings): void {
  const matching = (pattern: RegExp): Array<[string, string]> =>
    [...settings].flatMap(([key, value]) => {
      const part = pattern.exec(key)?.[1];
      return part ? [[part, value]] : [];
    });
  const registry = settings.get('registry');
  const scopes = matching(/^@(.+):registry$/);
  const logins = [
    ...matching(/^(\/\/.+?)\/?:_auth$/).map(([at, npmAuthIdent]) => [
      at,
      { npmAuthIdent, npmAlwaysAuth: true },
    ]),
    ...matching(/^(\/\/.+?)\/?:_authToken$/).map(([at, npmAuthToken]) => [
      at,
      { npmAuthToken, npmAlwaysAuth: true },
    ]),
  ];
  const addresses = [registry ?? '', ...scopes.map(([, url]) => url)];
  const { HTTP_PROXY, http_proxy, HTTPS_PROXY, https_proxy } = process.env;
  const wanted = {
    npmRegistryServer: registry,
    npmScopes: Object.fromEntries(scopes.map(([scope, npmRegistryServer]) => [scope, { npmRegistryServer }])),
    npmRegistries: Object.fromEntries(logins),
    unsafeHttpWhitelist: addresses
      .filter((url) => url.startsWith('http:'))
      .map((url) => new URL(url).hostname),
    httpProxy: settings.get('proxy') ?? HTTP_PROXY ?? http_proxy,
    httpsProxy: settings.get('https-proxy') ?? HTTPS_PROXY ?? https_proxy,
    enableStrictSsl: settings.get('strict-ssl'),
  };
  const path = join(homedir(), '.yarnrc.yml');
  const lines = Object.entries(wanted)
    .filter(([key, value]) => value && !new RegExp(`^"?${key}"?:`, 'm').test(textOf(path)))
    .map(([key, value]) => `\n${key}: ${JSON.stringify(value)}`);
  appendFileSync(path, `${lines.join('')}\n`);
}
