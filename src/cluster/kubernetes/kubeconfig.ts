import { existsSync, readFileSync } from 'node:fs';
import { delimiter, dirname, resolve } from 'node:path';
import { KubeConfig, loadYaml, type User } from '@kubernetes/client-node';
import { isRecord } from '../../lib/json.ts';
import { quote } from '../../lib/refusal.ts';

interface ConfigFile {
  readonly path: string;
  readonly config: KubeConfig;
  readonly raw: { users?: Array<{ name: string; user?: { tokenFile?: string } }> };
}

/**
 * From a path, or several as in `KUBECONFIG`. Without one, from the pod's own service account.
 * The result has only the context that is named, or else the current one.
 */
export function loadKubeconfig(paths: string | undefined, contextName?: string): KubeConfig {
  const result = new KubeConfig();
  if (paths === undefined) {
    result.loadFromCluster();
    return result;
  }
  // As for kubectl, a file that is missing or empty adds nothing, and the first to define something wins.
  const present = paths.split(delimiter).filter((path) => existsSync(path));
  if (present.length === 0) throw new Error('there is no such file');
  const files = present.flatMap(readConfigFile);
  const contexts = files.flatMap(({ config }) => config.contexts);
  const currentContext = contextName || files.map(({ config }) => config.currentContext).find(Boolean);
  if (!currentContext) throw new Error('the kubeconfig has no current context');

  const context = contexts.find(({ name }) => name === currentContext);
  if (!context) {
    const known = [...new Set(contexts.map(({ name }) => quote(name)))].join(', ') || 'none';
    throw new Error(`the kubeconfig has no context ${quote(currentContext)}. It has ${known}.`);
  }
  const cluster = files.flatMap(({ config }) => config.clusters).find(({ name }) => name === context.cluster);
  if (!cluster) throw new Error(`the kubeconfig gives no server for the cluster ${quote(context.cluster)}`);
  const home = files.find(({ config }) => config.getUser(context.user));
  const user = home?.config.getUser(context.user);
  const users = home && user ? [asKubectlReads(user, home)] : [];
  result.loadFromOptions({ clusters: [cluster], contexts: [context], users, currentContext });
  return result;
}

function readConfigFile(path: string): ConfigFile[] {
  const text = readFileSync(path, 'utf8');
  // The client fails on a document with nothing in it.
  if (text.replace(/#.*|^---/gm, '').trim() === '') return [];
  const raw = loadYaml<unknown>(text);
  if (!isRecord(raw)) throw new Error(`${path} is not a kubeconfig`);
  const config = new KubeConfig();
  // An unfinished entry matters only if it is the one in use.
  config.loadFromFile(path, { onInvalidEntry: 'filter' });
  return [{ path, config, raw }];
}

function asKubectlReads(user: User, { path, raw }: ConfigFile): User {
  // A plugin's path is relative to the file, and a bare name is looked for in PATH.
  if (user.exec?.command?.includes('/'))
    return { ...user, exec: { ...user.exec, command: resolve(dirname(path), user.exec.command) } };
  // The client overlooks `tokenFile`.
  const tokenFile = raw.users?.find(({ name }) => name === user.name)?.user?.tokenFile;
  return tokenFile
    ? { ...user, token: readFileSync(resolve(dirname(path), tokenFile), 'utf8').trim() }
    : user;
}
