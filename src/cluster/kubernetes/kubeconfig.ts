import { readFileSync } from 'node:fs';
import { delimiter, dirname, resolve } from 'node:path';
import { KubeConfig, loadYaml } from '@kubernetes/client-node';

/** From a path, or several as in `KUBECONFIG`. Without one, from the pod's own service account. */
export function loadKubeconfig(paths: string | undefined): KubeConfig {
  const config = new KubeConfig();
  if (paths === undefined) {
    config.loadFromCluster();
    return config;
  }
  for (const path of paths.split(delimiter).filter(Boolean)) {
    const file = new KubeConfig();
    file.loadFromFile(path);
    // The client overlooks `tokenFile`, which kubectl honours.
    const raw = loadYaml<{ users?: Array<{ name: string; user?: { tokenFile?: string } }> }>(
      readFileSync(path, 'utf8'),
    );
    file.users = file.users.map((user) => {
      // As for kubectl, a plugin's path is relative to the file, and a bare name is looked for in PATH.
      if (user.exec?.command?.includes('/'))
        return { ...user, exec: { ...user.exec, command: resolve(dirname(path), user.exec.command) } };
      const tokenFile = raw.users?.find(({ name }) => name === user.name)?.user?.tokenFile;
      return tokenFile
        ? { ...user, token: readFileSync(resolve(dirname(path), tokenFile), 'utf8').trim() }
        : user;
    });
    // As for kubectl, the first file to define something wins.
    config.loadFromOptions({
      clusters: [...config.clusters, ...file.clusters],
      contexts: [...config.contexts, ...file.contexts],
      users: [...config.users, ...file.users],
      currentContext: config.currentContext || file.currentContext,
    });
  }
  return config;
}
