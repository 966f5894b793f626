// The machine's registry addresses, proxies and certificate authorities, for a build. Settings are picked
// by name and written anew, so one that is not named here, such as a token, never gets through.
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { type BuildSecret, notSetBy } from '../build-secret.ts';
import type { Language } from '../languages.ts';
import { withoutCredentials } from './credentials.ts';
import type { Variables } from './programs.ts';

type Pairs = Array<[name: string, value: string]>;

export interface RegistrySettings {
  readonly variables: Pairs;
  /** Variables that name a file of certificates on the machine. */
  readonly certificates: Pairs;
  /** Texts, by their path in the build's home. */
  readonly files: Pairs;
}

interface Machine {
  readonly variables: Variables;
  readonly home: string;
  readonly configHome: string;
  readonly secret: BuildSecret | undefined;
}

const proxyVariables = /^(https?|all|no)_proxy$/i;
const certificateVariables =
  /^(SSL_CERT_FILE|NODE_EXTRA_CA_CERTS|(REQUESTS|CURL)_CA_BUNDLE|GIT_SSL_CAINFO|COMPOSER_CAFILE)$/;

const readers: Record<Language, (machine: Machine) => Promise<Partial<RegistrySettings>>> = {
  nodejs: npm,
  python: pip,
  ruby: bundler,
  php: composer,
  go,
};

/** Less those that would prevail over the same setting in the build's secret. */
export async function registrySettings(
  language: Language,
  variables: Variables,
  secret?: BuildSecret,
): Promise<RegistrySettings> {
  const home = variables.HOME ?? homedir();
  const configHome = variables.XDG_CONFIG_HOME ?? join(home, '.config');
  const own = await readers[language]({ variables, home, configHome, secret });
  const given = pairsOf(variables);
  return {
    variables: notSetBy(secret, [...plain(named(given, proxyVariables)), ...(own.variables ?? [])]),
    certificates: notSetBy(secret, [...named(given, certificateVariables), ...(own.certificates ?? [])]),
    files: own.files ?? [],
  };
}

async function npm({ variables, home }: Machine): Promise<Partial<RegistrySettings>> {
  const given = pairsOf(variables).flatMap(([name, value]): Pairs => {
    const key = /^npm_config_(.+)/i.exec(name)?.[1];
    return key ? [[key.toLowerCase().replaceAll('_', '-'), value]] : [];
  });
  const {
    globalconfig = join(dirname(dirname(process.execPath)), 'etc/npmrc'),
    userconfig = join(home, '.npmrc'),
  } = Object.fromEntries(given);
  // A value with ${...} in it takes something from the environment, which is how tokens are usually given.
  const filed = (await assignmentsIn([globalconfig, userconfig])).filter(
    ([, value]) => !value.includes('${'),
  );
  const all = [...filed, ...given];
  const kept = plain(named(all, /^((@[\w.-]+:)?registry|(https-|no)?proxy|strict-ssl)$/));
  return {
    files: [['.npmrc', kept.map(([name, value]) => `${name}=${value}\n`).join('')]],
    certificates: named(all, /^cafile$/).map(([, path]) => ['npm_config_cafile', path]),
  };
}

async function pip({ variables, home, configHome }: Machine): Promise<Partial<RegistrySettings>> {
  const folders = ['/etc/xdg/pip', '/etc', join(home, '.pip'), join(configHome, 'pip')];
  const filed = await assignmentsIn([
    ...folders.map((each) => join(each, 'pip.conf')),
    variables.PIP_CONFIG_FILE,
  ]);
  const all: Pairs = [
    ...filed.map(([key, value]): Pairs[number] => [`PIP_${key.toUpperCase().replaceAll('-', '_')}`, value]),
    ...pairsOf(variables),
  ];
  return {
    variables: plain(named(all, /^PIP_((EXTRA_)?INDEX_URL|TRUSTED_HOST|PROXY)$/)),
    certificates: named(all, /^PIP_CERT$/),
  };
}

async function bundler({ variables, home, secret }: Machine): Promise<Partial<RegistrySettings>> {
  const config = await textOf(variables.BUNDLE_USER_CONFIG ?? join(home, '.bundle/config'));
  const filed = matches(config, /^"?(BUNDLE_\S+?)"?: +(.+)$/gm);
  // Bundler does not read the sources of RubyGems, so the first of them stands in for the public one.
  const gemrc = (await textOf(join(home, '.gemrc'))) || (await textOf('/etc/gemrc'));
  const source = /^:?sources:\s*-\s*["']?([^\s"']+)/m.exec(gemrc)?.[1];
  const fallback: Pairs = source ? [['BUNDLE_MIRROR__HTTPS://RUBYGEMS__ORG/', source]] : [];
  const all = [...fallback, ...filed, ...pairsOf(variables)];
  // The password for a host called mirror.example has a name of the same form.
  const mirrors = plain(
    named(all, /^BUNDLE_MIRROR__[^@\s]+$/).filter(([, value]) => /^https?:\/\//.test(value)),
  );
  const lines = notSetBy(secret, mirrors).map(([name, value]) => `${name}: ${JSON.stringify(value)}\n`);
  return {
    files: [['.bundle/config', `---\n${lines.join('')}`]],
    certificates: named(all, /^BUNDLE_SSL_CA_CERT$/),
  };
}

/** Parsing drops every other field, such as a repository's headers. */
const composerRepository = z.union([
  z.object({ type: z.literal('composer'), url: z.string().transform((url) => withoutCredentials(url)) }),
  z.literal(false),
  z.record(z.string(), z.literal(false)),
]);
const composerConfig = z.object({
  repositories: z.union([z.array(z.unknown()), z.record(z.string(), z.unknown())]).default([]),
  config: z.object({ cafile: z.string().optional(), 'secure-http': z.boolean().optional() }).catch({}),
});

async function composer({ variables, home, configHome }: Machine): Promise<Partial<RegistrySettings>> {
  const { COMPOSER_HOME } = variables;
  const folders = COMPOSER_HOME ? [COMPOSER_HOME] : [join(configHome, 'composer'), join(home, '.composer')];
  const text = (await Promise.all(folders.map((each) => textOf(join(each, 'config.json'))))).find(Boolean);
  const { repositories: given, config } = await Promise.resolve(text ?? '{}')
    .then((json) => composerConfig.parse(JSON.parse(json)))
    .catch(() => composerConfig.parse({}));
  const kept = Object.entries(given).flatMap(([name, repository]) => {
    const { success, data } = composerRepository.safeParse(repository);
    return success ? [[name, data] as const] : [];
  });
  const repositories = Array.isArray(given) ? kept.map(([, each]) => each) : Object.fromEntries(kept);
  const written = { repositories, config: { 'secure-http': config['secure-http'] ?? true } };
  return {
    files: [['.composer/config.json', JSON.stringify(written)]],
    certificates: config.cafile ? [['COMPOSER_CAFILE', config.cafile]] : [],
  };
}

async function go({ variables, configHome }: Machine): Promise<Partial<RegistrySettings>> {
  const all = [
    ...(await assignmentsIn([variables.GOENV ?? join(configHome, 'go/env')])),
    ...pairsOf(variables),
  ];
  const kept = named(all, /^GO((NO)?(PROXY|SUMDB)|PRIVATE|INSECURE)$/);
  return { variables: kept.map(([name, value]) => [name, withoutCredentials(value, /([\s,|]+)/)]) };
}

function pairsOf(variables: Variables): Pairs {
  return Object.entries(variables).flatMap(([name, value]): Pairs => (value ? [[name, value]] : []));
}

/** Of two with the same name, the later counts. */
function named(pairs: Pairs, names: RegExp): Pairs {
  return [...new Map(pairs.filter(([name]) => names.test(name)))];
}

function plain(pairs: Pairs): Pairs {
  return pairs.map(([name, value]) => [name, withoutCredentials(value)]);
}

/** The `name = value` lines of the files, in order. Indented lines that assign nothing continue a value. */
async function assignmentsIn(paths: Array<string | undefined>): Promise<Pairs> {
  const text = (await Promise.all(paths.map(textOf))).join('\n');
  return matches(text, /^[ \t]*([\w@:.-]+)[ \t]*=(.*(?:\r?\n[ \t]+(?![\w-]+[ \t]*=)[^\s#;].*)*)/gm);
}

function matches(text: string, pattern: RegExp): Pairs {
  return [...text.matchAll(pattern)].map(([, name = '', value = '']) => [
    name,
    value
      .trim()
      .replace(/^(["'])(.*)\1$/, '$2')
      .replace(/\s+/g, ' '),
  ]);
}

async function textOf(path: string | undefined): Promise<string> {
  return path ? readFile(path, 'utf8').catch(() => '') : '';
}
