// What a build makes of the keys of its package's build secret, on either backend.
import type { Cluster } from '../cluster/index.ts';
import { kinds } from '../cluster/kinds.ts';
import { isConfiguration } from '../cluster/markers.ts';
import { isDnsSubdomain } from '../cluster/names.ts';
import { quote, refusal } from '../lib/refusal.ts';

/** By key: where the tools look for the file, below HOME. */
const homeFiles = new Map([
  ['.npmrc', '.npmrc'],
  ['.yarnrc', '.yarnrc'],
  ['.yarnrc.yml', '.yarnrc.yml'],
  ['.netrc', '.netrc'],
  ['pip.conf', '.config/pip/pip.conf'],
  ['uv.toml', '.config/uv/uv.toml'],
  ['.gitconfig', '.gitconfig'],
  ['.git-credentials', '.git-credentials'],
]);
const variableName = /^[A-Za-z_]\w*$/;
/** Those that tell a build where its files and programs are, and those that a shell keeps for itself. */
const ownVariables =
  /^(TENANTRY_.*|SRC_PKG|DEPLOY_PKG|HOME|PATH|TMPDIR|XDG_CONFIG_HOME|COMPOSER_HOME|GOCACHE|PWD|IFS|OPTIND)$/;

export interface BuildSecret {
  readonly name: string;
  /** Differs once the secret has been changed. */
  readonly version: string | undefined;
  readonly variables: ReadonlyArray<readonly [name: string, value: string]>;
  readonly files: ReadonlyArray<{ readonly key: string; readonly path: string; readonly text: string }>;
  /** The keys that are neither. */
  readonly unused: readonly string[];
}

/** Refuses one that a build cannot be given. Only what the API made counts, since others' may live beside it. */
export async function readBuildSecret(
  cluster: Pick<Cluster, 'get'>,
  namespace: string,
  name: string,
): Promise<BuildSecret> {
  const found = isDnsSubdomain(name) && (await cluster.get(kinds.secret, { namespace, name }));
  if (!found || !isConfiguration(found))
    throw refusal('NOT_FOUND', `The build secret ${quote(name)} does not exist.`, 'buildSecret');
  const [data, version] = [found.data ?? {}, found.metadata.resourceVersion];
  const entries = Object.entries(data).map(
    ([key, value]) => [key, Buffer.from(value, 'base64').toString()] as const,
  );
  const variables = entries.filter(([key]) => variableName.test(key));
  for (const [key, value] of variables) requireFitForBuild(name, key, value);
  const files = entries.flatMap(([key, text]) => {
    const path = homeFiles.get(key);
    return path ? [{ key, path, text }] : [];
  });
  const unused = Object.keys(data).filter((key) => !variableName.test(key) && !homeFiles.has(key));
  return { name, version, variables, files, unused };
}

export function requireFitForBuild(secret: string, key: string, value = ''): void {
  const problem =
    (ownVariables.test(key) && 'is a variable that the build sets itself') ||
    (value.includes('\0') && 'has a NUL in its value, which no variable can hold');
  if (!problem) return;
  const message = `The key ${quote(key)} of the build secret ${quote(secret)} ${problem}.`;
  throw refusal('INVALID', message, 'buildSecret');
}

export const unusedKeyNote = (key: string): string =>
  `The build secret's key ${quote(key)} is not used: it is neither a variable's name nor one of ${[...homeFiles.keys()].join(', ')}.`;

/** The variables that stand for the settings of a file, and that the tools would prefer to it. */
const variablePrefixes: Record<string, string> = {
  '.npmrc': 'NPM_CONFIG_',
  '.yarnrc': 'YARN_',
  '.yarnrc.yml': 'YARN_',
  'pip.conf': 'PIP_',
  'uv.toml': 'UV_',
};

/** The server's settings, by their variables' names, less those that the secret sets in any way. */
export function notSetBy<Pair extends readonly [string, string]>(
  secret: BuildSecret | undefined,
  settings: readonly Pair[],
): Pair[] {
  const plain = (name: string): string => name.toUpperCase().replace(/[-_]/g, '');
  const filed = secret?.files.flatMap(({ key, text }) => {
    const prefix = variablePrefixes[key];
    const names = prefix ? (text.match(/^(@[\w.-]+:)?[\w-]+(?=[ \t:=])/gm) ?? []) : [];
    return names.map((name) => prefix + name);
  });
  const taken = new Set([...(secret?.variables.map(([name]) => name) ?? []), ...(filed ?? [])].map(plain));
  return settings.filter(([name]) => !taken.has(plain(name)));
}
